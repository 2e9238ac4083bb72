//! Gradient steps on samples from the replay window, by burn's autodiff.

mod device;
mod loss;
mod module;
mod optimiser;
mod sparse;
mod targets;
#[cfg(test)]
mod tests;

use burn::tensor::Tensor;
use module::{Gradients, PolicyValueNet};
pub use optimiser::Moments;
use optimiser::{Step, flushed};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use targets::{Shard, Targets};

use super::Config;
use super::replay::{Replay, ValueSample};
use super::settings::{LearnerSettings, OptimiserKind};
use crate::arena::backend::tensors::to_tensor;
use crate::engine::net::Weights;
use crate::engine::random::{Purpose, Random, stream};
use crate::{Error, Result, Stop};

/// The weights, and all that is needed to go on improving them. It belongs to no device.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Learner {
    pub weights: Weights,
    pub steps: u64,
    pub(super) moments: Vec<Moments>,
    pub(super) random: Random,
}

/// The cross-entropies that are reported.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Losses {
    pub policy: f64,
    pub value: f64,
}

impl Learner {
    pub fn new(weights: Weights, config: &Config) -> Self {
        let inner_layers = 1..weights.shape.layers().len() - 1;
        let moments = weights.matrices.as_chunks().0.iter().enumerate().flat_map(
            |(layer, [weight, bias])| {
                let takes_muon = inner_layers.contains(&layer)
                    && config.learner.optimiser == OptimiserKind::Muon;
                let of_weight = if takes_muon { Moments::muon } else { Moments::adamw };
                [of_weight(weight), Moments::adamw(bias)]
            },
        );
        let (moments, random) = (moments.collect(), stream(config.train.seed, Purpose::Learner, 0));
        Self { weights, steps: 0, moments, random }
    }

    pub fn is_sound(&self) -> bool {
        let mut pairs = self.moments.iter().zip(&self.weights.matrices);
        self.weights.is_sound()
            && self.moments.len() == self.weights.matrices.len()
            && pairs.all(|(moments, matrix)| moments.fits(matrix))
    }

    /// Takes an iteration's steps, and returns their mean losses. The steps share out `one_ply`, so
    /// that each of those is learned from once. After an error the learner is not to be used again.
    pub fn learn(
        &mut self,
        replay: &Replay,
        mut one_ply: Vec<ValueSample>,
        config: &Config,
        planned_steps: u64,
        stop: &Stop,
    ) -> Result<Losses> {
        let (settings, device) = (&config.learner, config.learner.device.open()?);
        let mut tensors: Vec<_> =
            self.weights.matrices.drain(..).map(|each| to_tensor(each, &device)).collect();
        let mut moments: Vec<_> = self.moments.drain(..).map(|each| each.onto(&device)).collect();
        let (mut total, mut scored, steps) = (Losses::default(), 0, config.steps_per_iteration());
        one_ply.shuffle(&mut self.random);
        for step in 0..steps {
            stop.check()?;
            let searched: Vec<_> = (0..settings.batch)
                .map(|_| replay.draw(settings.mirror, &mut self.random))
                .collect();
            scored += searched.iter().filter(|example| !example.sample.is_practical()).count();
            let fresh = &one_ply[step * one_ply.len() / steps..(step + 1) * one_ply.len() / steps];
            let (size, batch) = (settings.shard_size(), searched.len() + fresh.len());
            let shards = searched.par_chunks(size).map(Shard::Searched);
            // These are cheaper, so a shard takes more of them.
            let shards =
                shards.chain(fresh.par_chunks(4 * size).map(Shard::ValuesOnly)).with_max_len(1);
            let (gradients, losses): (Vec<_>, Vec<_>) = shards
                .map(|shard| gradients(&self.weights, &tensors, shard, batch, config))
                .unzip();
            for Losses { policy, value } in losses {
                (total.policy, total.value) = (total.policy + policy, total.value + value);
            }
            if !(total.policy + total.value).is_finite() {
                return Err(self.diverged());
            }
            let learning_rate = settings.learning_rate_at(self.steps, planned_steps);
            tensors = self.step(tensors, gradients, &mut moments, learning_rate, settings);
        }
        self.weights.matrices = tensors.into_iter().map(flushed).collect();
        self.moments = moments.into_iter().map(Moments::stored).collect();
        if !self.weights.is_finite() {
            return Err(self.diverged());
        }
        let [policies, values] = [scored, scored + one_ply.len()].map(|count| count.max(1) as f64);
        Ok(Losses { policy: total.policy / policies, value: total.value / values })
    }

    /// Adds up the shards' gradients in order, and updates each tensor.
    fn step(
        &mut self,
        tensors: Vec<Tensor<2>>,
        shards: Vec<Gradients>,
        moments: &mut [Moments<Tensor<2>>],
        learning_rate: f64,
        &LearnerSettings { muon_every, weight_decay, .. }: &LearnerSettings,
    ) -> Vec<Tensor<2>> {
        let mut parts = vec![Vec::new(); tensors.len()];
        for shard in shards {
            parts.iter_mut().zip(shard).for_each(|(parts, gradient)| parts.extend(gradient));
        }
        let each = tensors.into_par_iter().zip(parts).zip(moments).enumerate().with_max_len(1);
        let updated = each.map(|(index, ((tensor, parts), moments))| {
            let Some(gradient) = parts.into_iter().reduce(Tensor::add) else { return tensor };
            // The layers take turns, so that every step has about the same work.
            let is_due = (self.steps + index as u64 / 2).is_multiple_of(muon_every.into());
            let muon_stride = if is_due { muon_every } else { 0 };
            moments.step(tensor, gradient, Step { learning_rate, weight_decay, muon_stride })
        });
        let updated = updated.collect();
        self.steps += 1;
        updated
    }

    fn diverged(&self) -> Error {
        Error::Failure(format!(
            "the loss became NaN or infinite at training step {}; earlier checkpoints are intact. \
             Start a new run with a lower learner.learning_rate, and train.start_from to keep the weights",
            self.steps + 1
        ))
    }
}

/// A shard's part of the gradient of a batch of this size, and the sums of its losses. `tensors` are
/// the matrices of `weights`, as they are now.
fn gradients(
    weights: &Weights,
    tensors: &[Tensor<2>],
    shard: Shard<'_>,
    batch: usize,
    config: &Config,
) -> (Gradients, Losses) {
    let network = PolicyValueNet::tracking(&weights.shape, tensors);
    let targets = Targets::new(shard, &config.rules, &tensors[0].device().autodiff());
    let loss = loss::loss(&network, weights, &targets, &config.learner);
    let gradients = network.gradients(&(loss.total / batch as f32));
    let number = |sum: Tensor<1>| f64::from(sum.into_scalar::<f32>());
    (gradients, Losses { policy: loss.policy.map_or(0.0, number), value: number(loss.value) })
}
