//! Gradient steps, by burn's autodiff and AdamW.

mod device;
mod loss;
mod module;
mod optimiser;
mod replay_buffer;
mod sparse;
#[cfg(test)]
mod tests;

use burn::tensor::Tensor;
pub use loss::Losses;
use module::{Gradients, PolicyValueNet};
use optimiser::{Moments, flushed};
use rayon::prelude::*;
pub use replay_buffer::ReplayBuffer;
use serde::{Deserialize, Serialize};

use super::Config;
use super::config::{CPU_SHARD, DeviceKind};
use super::sample::Sample;
use crate::engine::error::failure;
use crate::engine::net::{Shape, Weights};
use crate::tensors::to_tensor;
use crate::{Result, Stop};

/// A network that guesses has a mean loss of about 3.
const BLOWN_UP: f64 = 1e4;

/// The weights, and all that is needed to go on improving them. It belongs to no device.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Learner {
    pub weights: Weights,
    pub steps: u64,
    moments: Vec<Moments>,
}

impl Learner {
    pub fn new(weights: Weights) -> Self {
        Self { moments: weights.matrices.iter().map(Moments::new).collect(), weights, steps: 0 }
    }

    pub fn is_sound(&self) -> bool {
        let Self { weights, moments, .. } = self;
        weights.is_sound()
            && moments.len() == weights.matrices.len()
            && moments.iter().zip(&weights.matrices).all(|(moments, matrix)| moments.fits(matrix))
    }

    /// Takes a step for each batch of the samples. After an error the learner is not to be used again.
    pub fn learn(
        &mut self,
        samples: &[&Sample],
        learning_rate: f64,
        config: &Config,
        stop: &Stop,
    ) -> Result<Losses> {
        let (device, Weights { shape, matrices, .. }) =
            (config.learner.device.open()?, &mut self.weights);
        let mut tensors = Vec::from_iter(matrices.drain(..).map(|each| to_tensor(each, &device)));
        let mut moments = Vec::from_iter(self.moments.drain(..).map(|each| each.onto(&device)));
        let mut total = Losses::default();
        for batch in samples.chunks(config.learner.batch_size) {
            stop.check()?;
            let size =
                if config.learner.device == DeviceKind::Cpu { CPU_SHARD } else { batch.len() };
            let shards = batch.par_chunks(size).with_max_len(1);
            let shards: Vec<_> = shards
                .map(|shard| gradients(shape, &tensors, shard, batch.len(), config))
                .collect();
            let mut parts = vec![Vec::new(); tensors.len()];
            for (gradients, losses) in shards {
                parts
                    .iter_mut()
                    .zip(gradients)
                    .for_each(|(parts, gradient)| parts.extend(gradient));
                total += losses;
            }
            for ((tensor, parts), moments) in tensors.iter_mut().zip(parts).zip(&mut moments) {
                if let Some(gradient) = parts.into_iter().reduce(Tensor::add) {
                    tensor.inplace(|weights| {
                        moments.step(weights, gradient, learning_rate, &config.learner)
                    });
                }
            }
            self.steps += 1;
        }
        *matrices = tensors.into_iter().map(flushed).collect();
        self.moments = moments.into_iter().map(Moments::stored).collect();
        let is_sane = total.policy + total.value <= BLOWN_UP * total.values as f64;
        if !is_sane || !self.weights.is_finite() {
            return Err(failure!(
                "the loss became enormous or NaN by training step {}; earlier checkpoints are intact. \
                 Start a new run with a lower learner.learning_rate, and train.start_from to keep the weights",
                self.steps
            ));
        }
        Ok(total)
    }
}

/// A shard's part of the gradient of a batch of this size, and the sums of its losses.
fn gradients(
    shape: &Shape,
    tensors: &[Tensor<2>],
    shard: &[&Sample],
    batch: usize,
    config: &Config,
) -> (Gradients, Losses) {
    let network = PolicyValueNet::tracking(shape, tensors);
    let (total, losses) = loss::loss(&network, shard, config);
    (network.gradients(&(total / batch as f32)), losses)
}
