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
use module::PolicyValueNet;
pub use optimiser::Moments;
use optimiser::{Step, flushed};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use targets::Targets;

use super::Config;
use super::replay::{Example, Replay};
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
        let layers = weights.layers();
        let moments = layers.iter().enumerate().flat_map(|(index, layer)| {
            let is_inner = index > 0 && index + 1 < layers.len();
            let takes_muon = is_inner && config.learner.optimiser == OptimiserKind::Muon;
            let of_weight = if takes_muon { Moments::muon } else { Moments::adamw };
            [of_weight(layer.weight), Moments::adamw(layer.bias)]
        });
        let (moments, random) = (moments.collect(), stream(config.train.seed, Purpose::Learner, 0));
        Self { weights, steps: 0, moments, random }
    }

    pub fn is_sound(&self) -> bool {
        let mut pairs = self.moments.iter().zip(&self.weights.matrices);
        self.weights.is_sound()
            && self.moments.len() == self.weights.matrices.len()
            && pairs.all(|(moments, matrix)| moments.fits(matrix))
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
        let (settings, device) = (&config.learner, config.learner.device.open()?);
        let mut tensors: Vec<_> =
            self.weights.matrices.drain(..).map(|each| to_tensor(each, &device)).collect();
        let mut moments: Vec<_> = self.moments.drain(..).map(|each| each.onto(&device)).collect();
        let (mut total, mut scored) = (Losses::default(), 0);
        for _ in 0..config.steps_per_iteration() {
            stop.check()?;
            let batch: Vec<_> = (0..settings.batch)
                .map(|_| replay.draw(settings.mirror, &mut self.random))
                .collect();
            scored += batch.iter().filter(|example| !example.sample.is_practical()).count();
            let shards = batch.par_chunks(settings.shard_size());
            let (gradients, losses): (Vec<_>, Vec<_>) =
                shards.map(|shard| gradients(&self.weights, &tensors, shard, config)).unzip();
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
        let examples = scored.max(1) as f64;
        Ok(Losses { policy: total.policy / examples, value: total.value / examples })
    }

    /// Adds up the shards' gradients in order, and updates each tensor.
    fn step(
        &mut self,
        tensors: Vec<Tensor<2>>,
        shards: Vec<Vec<Tensor<2>>>,
        moments: &mut [Moments<Tensor<2>>],
        learning_rate: f64,
        &LearnerSettings { muon_every, weight_decay, .. }: &LearnerSettings,
    ) -> Vec<Tensor<2>> {
        let mut parts = vec![Vec::new(); tensors.len()];
        for shard in shards {
            parts.iter_mut().zip(shard).for_each(|(parts, gradient)| parts.push(gradient));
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

/// A shard's part of the batch's gradient, and the sums of its losses. `tensors` are the weights.
fn gradients(
    Weights { shape, heads, .. }: &Weights,
    tensors: &[Tensor<2>],
    shard: &[Example<'_>],
    config: &Config,
) -> (Vec<Tensor<2>>, Losses) {
    let network = PolicyValueNet::tracking(shape, tensors);
    let active = shard.iter().map(|example| shape.features.active(&example.position()));
    let outputs = network.forward(active.collect());
    let targets = Targets::new(shard, &config.rules, &outputs.device());
    let loss = loss::loss(outputs, targets, *heads, &config.learner);
    let gradients = network.gradients(&(loss.total / config.learner.batch as f32));
    let [policy, value] = [loss.policy, loss.value].map(|sum| sum.into_scalar::<f32>().into());
    (gradients, Losses { policy, value })
}
