//! Gradient steps, by burn's autodiff and AdamW.

mod device;
mod loss;
mod module;
mod optimiser;
mod sparse;
#[cfg(test)]
mod tests;

use burn::tensor::Tensor;
pub use loss::Losses;
use module::{Gradients, PolicyValueNet};
use optimiser::{Moments, flushed};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Config;
use super::buffer::Example;
use super::config::DeviceKind;
use crate::arena::backend::tensors::to_tensor;
use crate::engine::game::Rules;
use crate::engine::net::{Shape, Weights};
use crate::{Error, Result, Stop};

/// On the CPU a batch is split into shards of this size, whatever the number of threads, and their
/// gradients are added in order. So the sum has the same bits on any machine of one kind.
pub const CPU_SHARD: usize = 1024;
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
        let moments = module::with_heads_turned(weights.matrices.clone(), &weights.shape);
        Self { moments: moments.iter().map(Moments::new).collect(), weights, steps: 0 }
    }

    /// Whether it has taken a step itself, beside any that it was told of.
    pub fn has_learned(&self) -> bool {
        self.moments.iter().any(Moments::has_stepped)
    }

    pub fn is_sound(&self) -> bool {
        let has_its_moments = || {
            let matrices =
                module::with_heads_turned(self.weights.matrices.clone(), &self.weights.shape);
            self.moments.len() == matrices.len()
                && self.moments.iter().zip(&matrices).all(|(moments, matrix)| moments.fits(matrix))
        };
        self.weights.is_sound() && has_its_moments()
    }

    /// Takes a step for each batch of the examples. After an error the learner is not to be used again.
    pub fn learn(
        &mut self,
        examples: &[Example<'_>],
        learning_rate: f64,
        config: &Config,
        stop: &Stop,
    ) -> Result<Losses> {
        let (device, Weights { shape, matrices, .. }) =
            (config.learner.device.open()?, &mut self.weights);
        let turned = module::with_heads_turned(std::mem::take(matrices), shape);
        let mut tensors = Vec::from_iter(turned.into_iter().map(|each| to_tensor(each, &device)));
        let mut moments = Vec::from_iter(self.moments.drain(..).map(|each| each.onto(&device)));
        let mut total = Losses::default();
        for batch in examples.chunks(config.learner.batch_size) {
            stop.check()?;
            let size =
                if config.learner.device == DeviceKind::Cpu { CPU_SHARD } else { batch.len() };
            let shards = batch.par_chunks(size).with_max_len(1);
            let shards: Vec<_> = shards
                .map(|shard| gradients(shape, &tensors, shard, batch.len(), &config.rules))
                .collect();
            let mut parts = vec![Vec::new(); tensors.len()];
            for (gradients, losses) in shards {
                parts
                    .iter_mut()
                    .zip(gradients)
                    .for_each(|(parts, gradient)| parts.extend(gradient));
                total += losses;
            }
            let step = |((tensor, parts), moments): ((_, Vec<_>), &mut Moments<_>)| match parts
                .into_iter()
                .reduce(Tensor::add)
            {
                Some(gradient) => moments.step(tensor, gradient, learning_rate),
                None => tensor,
            };
            tensors = tensors.into_iter().zip(parts).zip(&mut moments).map(step).collect();
            self.steps += 1;
        }
        *matrices = module::with_heads_turned(tensors.into_iter().map(flushed).collect(), shape);
        self.moments = moments.into_iter().map(Moments::stored).collect();
        let is_sane = total.policy + total.value <= BLOWN_UP * total.values as f64;
        if !is_sane || !self.weights.is_finite() {
            return Err(Error::Failure(format!(
                "the loss became enormous or NaN by training step {}; earlier checkpoints are intact. \
                 Start a new run with a lower learner.learning_rate, and train.start_from to keep the weights",
                self.steps
            )));
        }
        Ok(total)
    }
}

/// A shard's part of the gradient of a batch of this size, and the sums of its losses.
fn gradients(
    shape: &Shape,
    tensors: &[Tensor<2>],
    shard: &[Example<'_>],
    batch: usize,
    rules: &Rules,
) -> (Gradients, Losses) {
    let network = PolicyValueNet::tracking(shape, tensors);
    let (total, losses) = loss::loss(&network, shard, rules);
    (network.gradients(&(total / batch as f32)), losses)
}
