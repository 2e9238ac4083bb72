//! burn's AdamW and Muon, with a state for each matrix that a checkpoint can hold.

use burn::optim::decay::WeightDecayConfig;
use burn::optim::momentum::MomentumConfig;
use burn::optim::{
    AdamWConfig, AdamWState, AdaptiveMomentumState, AdjustLrFn, MuonConfig, Optimizer,
};
use burn::tensor::{Device, Tensor};
use serde::{Deserialize, Serialize};

use crate::arena::backend::tensors::{to_matrix, to_tensor};
use crate::engine::net::Matrix;

const MUON_MOMENTUM: f32 = 0.95;

/// What the optimiser remembers about one matrix: AdamW's two moments, or Muon's one velocity. They
/// are matrices between iterations, and tensors during one.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Moments<T = Matrix> {
    steps: u32,
    moments: Vec<T>,
}

/// How far one step goes.
#[derive(Clone, Copy)]
pub struct Step {
    pub learning_rate: f64,
    pub weight_decay: f32,
    /// How many steps Muon's update stands for; 0 if it only gathers velocity this time.
    pub muon_stride: u32,
}

impl Moments {
    pub fn adamw(weights: &Matrix) -> Self {
        Self { steps: 0, moments: vec![Matrix::zeros(weights.rows, weights.columns); 2] }
    }

    pub fn muon(weights: &Matrix) -> Self {
        Self { steps: 0, moments: vec![Matrix::zeros(weights.rows, weights.columns)] }
    }

    pub fn fits(&self, weights: &Matrix) -> bool {
        (1..=2).contains(&self.moments.len())
            && self.moments.iter().all(|moment| moment.has_size(weights.rows, weights.columns))
    }

    pub fn onto(self, device: &Device) -> Moments<Tensor<2>> {
        let moments = self.moments.into_iter().map(|moment| to_tensor(moment, device));
        Moments { steps: self.steps, moments: moments.collect() }
    }
}

impl Moments<Tensor<2>> {
    pub fn stored(self) -> Moments {
        Moments { steps: self.steps, moments: self.moments.into_iter().map(flushed).collect() }
    }

    /// The weights after one step.
    pub fn step(&mut self, weights: Tensor<2>, gradient: Tensor<2>, step: Step) -> Tensor<2> {
        let (weights, moments) = match <[_; 2]>::try_from(std::mem::take(&mut self.moments)) {
            Ok(moments) => adamw(weights, gradient, moments, self.steps, step),
            Err(mut velocity) => muon(weights, gradient, velocity.swap_remove(0), step),
        };
        *self = Self { steps: self.steps.saturating_add(1), moments };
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

fn adamw(
    weights: Tensor<2>,
    gradient: Tensor<2>,
    [moment_1, moment_2]: [Tensor<2>; 2],
    steps: u32,
    step: Step,
) -> (Tensor<2>, Vec<Tensor<2>>) {
    let config = AdamWConfig::new().with_beta_2(0.99).with_epsilon(1e-7);
    let optimiser = config.with_weight_decay(step.weight_decay).build();
    // burn counts in 31 bits, and long before that the count makes no difference.
    let time = steps.min(1 << 30) as usize;
    let momentum = AdaptiveMomentumState { time, moment_1, moment_2, max_moment_2: None };
    let (weights, state) =
        optimiser.step(step.learning_rate, weights, gradient, Some(AdamWState { momentum }));
    let moments =
        state.into_iter().flat_map(|state| [state.momentum.moment_1, state.momentum.moment_2]);
    (weights, moments.collect())
}

/// Making the velocity orthogonal costs more than the rest of a step, and the velocity changes
/// slowly. So it gathers here, and burn's Muon takes it every few steps, for that many times as far.
fn muon(
    weights: Tensor<2>,
    gradient: Tensor<2>,
    velocity: Tensor<2>,
    step: Step,
) -> (Tensor<2>, Vec<Tensor<2>>) {
    let velocity = velocity * MUON_MOMENTUM + gradient.clone();
    if step.muon_stride == 0 {
        return (weights, vec![velocity]);
    }
    let optimiser = MuonConfig::new()
        .with_momentum(MomentumConfig { momentum: 0.0, dampening: 0.0, nesterov: false })
        .with_ns_steps(3)
        // This gives the update about the size of AdamW's, so that one learning rate serves both.
        .with_adjust_lr_fn(AdjustLrFn::MatchRmsAdamW)
        .with_weight_decay(Some(WeightDecayConfig::new(step.weight_decay)))
        .build();
    let nesterov = gradient + velocity.clone() * MUON_MOMENTUM;
    let learning_rate = step.learning_rate * f64::from(step.muon_stride);
    (optimiser.step(learning_rate, weights, nesterov, None).0, vec![velocity])
}
