//! burn's AdamW, with a state for each matrix that a checkpoint can hold.

use burn::optim::{AdamWConfig, AdamWState, AdaptiveMomentumState, Optimizer};
use burn::tensor::{Device, Tensor};
use serde::{Deserialize, Serialize};

use crate::engine::net::Matrix;
use crate::tensors::{to_matrix, to_tensor};
use crate::train::config::LearnerSettings;

/// What AdamW remembers about one matrix. They are matrices between rounds, and tensors during one.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Moments<T = Matrix> {
    steps: u32,
    /// The means of the gradient and of its square; none only in the middle of a step.
    means: Option<[T; 2]>,
}

impl Moments {
    pub fn new(weights: &Matrix) -> Self {
        Self {
            steps: 0,
            means: Some([(); 2].map(|()| Matrix::zeros(weights.rows, weights.columns))),
        }
    }

    pub fn fits(&self, weights: &Matrix) -> bool {
        let fit = |means: &[Matrix; 2]| {
            means.iter().all(|mean| mean.has_size(weights.rows, weights.columns))
        };
        self.means.as_ref().is_some_and(fit)
    }

    pub fn onto(self, device: &Device) -> Moments<Tensor<2>> {
        Moments {
            steps: self.steps,
            means: self.means.map(|both| both.map(|each| to_tensor(each, device))),
        }
    }
}

impl Moments<Tensor<2>> {
    pub fn stored(self) -> Moments {
        Moments { steps: self.steps, means: self.means.map(|both| both.map(flushed)) }
    }

    /// The weights after one step.
    pub fn step(
        &mut self,
        weights: Tensor<2>,
        gradient: Tensor<2>,
        learning_rate: f64,
        settings: &LearnerSettings,
    ) -> Tensor<2> {
        let LearnerSettings { beta1, beta2, epsilon, weight_decay, warmup, .. } = *settings;
        let config = AdamWConfig::new().with_beta_1(beta1).with_beta_2(beta2).with_epsilon(epsilon);
        let optimiser = config.with_weight_decay(weight_decay).build();
        // burn counts in 31 bits, and long before that the count makes no difference.
        let time = self.steps.min(1 << 30) as usize;
        let state = self.means.take().map(|[moment_1, moment_2]| AdamWState {
            momentum: AdaptiveMomentumState { time, moment_1, moment_2, max_moment_2: None },
        });
        self.steps = self.steps.saturating_add(1);
        // New moments make every step as long as the rate allows, so the rate begins low.
        let rate = learning_rate * (f64::from(self.steps) / f64::from(warmup)).min(1.0);
        let (weights, state) = optimiser.step(rate, weights, gradient, state);
        self.means = state.map(|AdamWState { momentum }| [momentum.moment_1, momentum.moment_2]);
        weights
    }
}

/// What belongs to a feature or a unit that is never active decays for ever, and many processors
/// are very slow on subnormal numbers.
pub fn flushed(tensor: Tensor<2>) -> Matrix {
    let mut matrix = to_matrix(tensor);
    for value in &mut matrix.values {
        *value = if value.abs() < 1e-24 { 0.0 } else { *value };
    }
    matrix
}
