//! Gradient steps on samples from the replay window.

use std::mem;

use burn::tensor::Tensor;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Config;
use super::loss::{Losses, losses};
use super::optimiser::{Method, Optimiser};
use super::replay::{Example, Replay};
use crate::game::Position;
use crate::net::network::{Network, evaluations, matrix, tensor};
use crate::net::{Matrix, OUTPUTS, Weights};
use crate::random::{Purpose, Random, stream};
use crate::settings::{Flag, OneOf, section};
use crate::{Error, Result, Stop};

/// A batch is split into shards of this size, whatever the number of threads, and their gradients
/// are added in order: the sum has the same bits on any machine of one kind.
const SHARD: usize = 256;

section! {
    LearnerSettings in "learner" {
        batch: usize = 1024, 1..=65_536;
        /// How often each position is trained on, on average.
        reuse: f32 = 1.5, 0.001..=1000.0;
        window: usize = 200_000, 1..=1_000_000_000;
        mirror: bool = true, Flag;
        optimiser: Method = Method::Muon, OneOf(&[("adamw", Method::AdamW), ("muon", Method::Muon)]);
        learning_rate: f32 = 0.006, 1e-9..=1e9;
        final_learning_rate: f32 = 0.0001, 0.0..=1e9;
        warmup_steps: u64 = 100, 0..=1_000_000_000;
        weight_decay: f32 = 0.05, 0.0..=10.0;
        /// The value loss's weight beside the policy's.
        value_weight: f32 = 4.0, 0.0..=1000.0;
    }
}

impl LearnerSettings {
    pub const fn shards(&self) -> usize {
        self.batch.div_ceil(SHARD)
    }

    /// A straight line down to the final rate at step `planned`, scaled down while warming up.
    pub fn rate_at(&self, step: u64, planned: u64) -> f64 {
        let progress = (step as f64 / planned.max(1) as f64).min(1.0);
        let (first, last) = (f64::from(self.learning_rate), f64::from(self.final_learning_rate));
        let warmth = ((step + 1) as f64 / self.warmup_steps.max(1) as f64).min(1.0);
        warmth * (first + progress * (last - first))
    }
}

/// The weights, and all that is needed to go on improving them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Learner {
    pub weights: Weights,
    pub steps: u64,
    optimisers: Vec<Optimiser>,
    random: Random,
}

impl Learner {
    pub fn new(weights: Weights, config: &Config) -> Self {
        let optimiser = |(name, rows, columns): (String, _, _)| {
            Optimiser::new(config.learner.optimiser, &name, rows, columns)
        };
        let optimisers = weights.shape.matrices().map(optimiser).collect();
        Self {
            weights,
            steps: 0,
            optimisers,
            random: stream(config.train.seed, Purpose::Learner, 0),
        }
    }

    pub fn is_whole(&self) -> bool {
        let mut pairs = self.optimisers.iter().zip(&self.weights.matrices);
        self.optimisers.len() == self.weights.matrices.len()
            && pairs.all(|(optimiser, matrix)| optimiser.fits(matrix.rows, matrix.columns))
    }

    /// Takes an iteration's steps, and returns their mean losses. After an error the learner is
    /// not to be used again.
    pub fn learn(
        &mut self,
        replay: &Replay,
        config: &Config,
        planned_steps: u64,
        stop: &Stop,
    ) -> Result<Losses> {
        let (settings, steps) = (&config.learner, config.steps_per_iteration());
        let mut network = Network::new(&self.weights);
        let mut total = Losses::default();
        for _ in 0..steps {
            stop.check()?;
            let batch: Vec<_> = (0..settings.batch)
                .map(|_| replay.draw(settings.mirror, &mut self.random))
                .collect();
            let shards = batch.par_chunks(SHARD).map(|shard| gradients(&network, shard, config));
            let (gradients, losses): (Vec<_>, Vec<_>) = shards.unzip();
            total = losses.into_iter().fold(total, |total, shard| total + shard);
            if !(total.policy + total.value).is_finite() {
                return Err(self.diverged());
            }
            network = self.step(
                network,
                gradients,
                settings.rate_at(self.steps, planned_steps),
                settings,
            );
        }
        self.weights.matrices = network.parameters.into_iter().map(matrix).collect();
        if !self.weights.is_finite() {
            return Err(self.diverged());
        }
        let examples = (steps * settings.batch) as f64;
        Ok(Losses { policy: total.policy / examples, value: total.value / examples })
    }

    fn step(
        &mut self,
        network: Network,
        shards: Vec<Vec<Tensor<2>>>,
        rate: f64,
        settings: &LearnerSettings,
    ) -> Network {
        let mut by_matrix = vec![Vec::new(); network.parameters.len()];
        for shard in shards {
            by_matrix.iter_mut().zip(shard).for_each(|(parts, gradient)| parts.push(gradient));
        }
        let work = (network.parameters, by_matrix, mem::take(&mut self.optimisers)).into_par_iter();
        let stepped = work.with_max_len(1).map(|(parameter, parts, optimiser)| {
            let gradient = parts.into_iter().reduce(Tensor::add).expect("a batch has a shard");
            optimiser.step(parameter, gradient, rate, settings.weight_decay)
        });
        let (parameters, optimisers) = stepped.unzip();
        (self.optimisers, self.steps) = (optimisers, self.steps + 1);
        Network { parameters }
    }

    fn diverged(&self) -> Error {
        Error::Failure(format!(
            "the loss became NaN or infinite at training step {}; earlier checkpoints are intact. \
             Start a new run with a lower learner.learning_rate, and train.start_from to keep the weights",
            self.steps + 1
        ))
    }
}

/// A shard's part of the batch's gradient, for each matrix, and the sum of its losses.
fn gradients(
    network: &Network,
    shard: &[Example<'_>],
    config: &Config,
) -> (Vec<Tensor<2>>, Losses) {
    let network = network.tracked();
    let outputs = network.forward(&shard.iter().map(Example::position).collect::<Vec<Position>>());
    let weights =
        [1.0, config.learner.value_weight].map(|weight| weight / config.learner.batch as f32);
    let mut slopes = Matrix::zeros(shard.len(), OUTPUTS);
    let mut total = Losses::default();
    let rows =
        evaluations(outputs.clone().inner()).into_iter().zip(slopes.values.as_chunks_mut().0);
    for (example, (evaluation, slope)) in shard.iter().zip(rows) {
        total = total + losses(example, &config.rules, &evaluation.0, weights, slope);
    }
    let mut found = (outputs * tensor(slopes).autodiff()).sum().backward();
    let gradient =
        |parameter: &Tensor<2>| parameter.grad_remove(&mut found).expect("every parameter is used");
    (network.parameters.iter().map(gradient).collect(), total)
}
