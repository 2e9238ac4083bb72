//! Gradient steps on samples from the replay window.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Config;
use super::backprop::{self, Prepared, ShardGradient};
use super::loss::Losses;
use super::optimiser::{Optimiser, Step};
use super::replay::Replay;
use super::settings::{LearnerSettings, OptimiserKind, SHARD};
use crate::engine::net::{Role, Weights};
use crate::engine::random::{Purpose, Random, stream};
use crate::{Error, Result, Stop};

/// The weights, and all that is needed to go on improving them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Learner {
    pub weights: Weights,
    pub steps: u64,
    pub(super) optimisers: Vec<Optimiser>,
    pub(super) random: Random,
}

impl Learner {
    pub fn new(weights: Weights, config: &Config) -> Self {
        let optimisers = weights.layers().flat_map(|layer| {
            let of_weight = match (config.learner.optimiser, layer.role) {
                (OptimiserKind::Muon, Role::BlockFirst | Role::BlockSecond) => {
                    Optimiser::muon(layer.weight)
                }
                _ => Optimiser::adamw(layer.weight),
            };
            [of_weight, Optimiser::adamw(layer.bias)]
        });
        let (optimisers, random) =
            (optimisers.collect(), stream(config.train.seed, Purpose::Learner, 0));
        Self { weights, steps: 0, optimisers, random }
    }

    pub fn is_sound(&self) -> bool {
        let mut pairs = self.optimisers.iter().zip(&self.weights.matrices);
        self.weights.is_sound()
            && self.optimisers.len() == self.weights.matrices.len()
            && pairs.all(|(optimiser, matrix)| optimiser.fits(matrix))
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
        let (mut total, mut scored) = (Losses::default(), 0);
        for _ in 0..steps {
            stop.check()?;
            let batch: Vec<_> = (0..settings.batch)
                .map(|_| replay.draw(settings.mirror, &mut self.random))
                .collect();
            scored += batch.iter().filter(|example| !example.sample.is_practical()).count();
            let network = Prepared::new(&self.weights);
            let shards: Vec<ShardGradient> =
                batch.par_chunks(SHARD).map(|shard| network.gradient(shard, config)).collect();
            drop(network);
            total = shards.iter().fold(total, |total, shard| total + shard.losses);
            if !(total.policy + total.value).is_finite() {
                return Err(self.diverged());
            }
            self.step(&shards, settings.rate_at(self.steps, planned_steps) as f32, settings);
        }
        if !self.weights.is_finite() {
            return Err(self.diverged());
        }
        let examples = scored.max(1) as f64;
        Ok(Losses { policy: total.policy / examples, value: total.value / examples })
    }

    fn step(&mut self, shards: &[ShardGradient], rate: f32, settings: &LearnerSettings) {
        let (every, steps) = (settings.muon_every, self.steps);
        let matrices = self.weights.matrices.par_iter_mut().zip(&mut self.optimisers).enumerate();
        matrices.with_max_len(1).for_each(|(index, (weights, optimiser))| {
            // The layers take turns, so that every step has about the same work.
            let is_due = (steps + index as u64 / 2).is_multiple_of(every.into());
            let muon_stride = if is_due { every } else { 0 };
            let gradient = backprop::total(shards, index, weights);
            optimiser.step(
                weights,
                gradient,
                Step { rate, weight_decay: settings.weight_decay, muon_stride },
            );
        });
        self.steps += 1;
    }

    fn diverged(&self) -> Error {
        Error::Failure(format!(
            "the loss became NaN or infinite at training step {}; earlier checkpoints are intact. \
             Start a new run with a lower learner.learning_rate, and train.start_from to keep the weights",
            self.steps + 1
        ))
    }
}
