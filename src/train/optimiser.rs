//! AdamW and Muon, with one state for each matrix.

use multiversion::multiversion;
use serde::{Deserialize, Serialize};

use super::backprop::dot;
use crate::arena::buffer::{matrix, tensor};
use crate::engine::net::Matrix;

const ADAM_BETAS: [f32; 2] = [0.9, 0.99];
const ADAM_EPSILON: f32 = 1e-7;
const MUON_MOMENTUM: f32 = 0.95;
/// The coefficients of three Newton-Schulz steps. Each is the odd quintic nearest to 1 over the
/// range that the one before leaves, so singular values from 0.01 to 1 end within 0.28 of 1.
const NEWTON_SCHULZ: [[f32; 3]; 3] =
    [[8.0172, -22.941, 16.6113], [3.6119, -2.6521, 0.5123], [2.661, -1.9451, 0.4357]];

/// What the optimiser remembers about one matrix: AdamW's two moments, or Muon's one velocity.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Optimiser {
    steps: u32,
    moments: Vec<Matrix>,
}

/// How far one step goes.
#[derive(Clone, Copy)]
pub struct Step {
    pub rate: f32,
    pub weight_decay: f32,
    /// How many steps Muon's update stands for; 0 if it only gathers velocity this time.
    pub muon_stride: u32,
}

impl Optimiser {
    pub fn adamw(weights: &Matrix) -> Self {
        Self { steps: 0, moments: vec![Matrix::zeros(weights.rows, weights.columns); 2] }
    }

    /// For a square matrix.
    pub fn muon(weights: &Matrix) -> Self {
        Self { steps: 0, moments: vec![Matrix::zeros(weights.rows, weights.columns)] }
    }

    pub fn fits(&self, weights: &Matrix) -> bool {
        (1..=2).contains(&self.moments.len())
            && self.moments.iter().all(|moment| moment.has_size(weights.rows, weights.columns))
    }

    pub fn step(&mut self, weights: &mut Matrix, gradient: Matrix, step: Step) {
        self.steps = self.steps.saturating_add(1);
        match &mut self.moments[..] {
            [first, second] => adamw(weights, &gradient, [first, second], self.steps, step),
            moments => muon(weights, gradient, &mut moments[0], step),
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn adamw(
    weights: &mut Matrix,
    gradient: &Matrix,
    moments: [&mut Matrix; 2],
    steps: u32,
    step: Step,
) {
    let [first, second] = moments;
    let [first_fix, second_fix] =
        ADAM_BETAS.map(|beta| 1.0 / (1.0 - libm::powf(beta, steps as f32)));
    let kept = 1.0 - step.rate * step.weight_decay;
    let moments = first.values.iter_mut().zip(&mut second.values);
    for ((weight, &slope), (first, second)) in
        weights.values.iter_mut().zip(&gradient.values).zip(moments)
    {
        *first = flushed(ADAM_BETAS[0] * *first + (1.0 - ADAM_BETAS[0]) * slope);
        *second = flushed(ADAM_BETAS[1] * *second + (1.0 - ADAM_BETAS[1]) * slope * slope);
        let update = *first * first_fix / ((*second * second_fix).sqrt() + ADAM_EPSILON);
        *weight = flushed(*weight * kept - step.rate * update);
    }
}

/// What belongs to a feature or a unit that is never active decays for ever, and many processors
/// are very slow on subnormal numbers.
#[inline(always)]
fn flushed(value: f32) -> f32 {
    if value.abs() < 1e-24 { 0.0 } else { value }
}

/// Making the velocity orthogonal costs more than the rest of a step, and the velocity changes
/// slowly. So it is done only every few steps, and the update is that many times as long.
fn muon(weights: &mut Matrix, mut gradient: Matrix, velocity: &mut Matrix, step: Step) {
    for (velocity, slope) in velocity.values.iter_mut().zip(&mut gradient.values) {
        *velocity = flushed(MUON_MOMENTUM * *velocity + *slope);
        // Nesterov's look ahead.
        *slope += MUON_MOMENTUM * *velocity;
    }
    if step.muon_stride == 0 {
        return;
    }
    let rate = step.rate * step.muon_stride as f32;
    // This gives the update about the size of AdamW's, so that one rate serves both.
    let (kept, scale) = (1.0 - rate * step.weight_decay, 0.2 * (weights.rows as f32).sqrt());
    for (weight, update) in weights.values.iter_mut().zip(orthogonalised(gradient).values) {
        *weight = flushed(*weight * kept - rate * scale * update);
    }
}

/// Pushes every singular value towards 1.
pub fn orthogonalised(mut x: Matrix) -> Matrix {
    let norm = dot(&x.values, &x.values).sqrt().max(1e-7);
    x.values.iter_mut().for_each(|value| *value /= norm);
    for [a, b, c] in NEWTON_SCHULZ {
        // x ← (a + b × G + c × G²) × x, where G = x × xᵀ.
        let current = tensor(&x);
        let gram = current.clone().matmul(current.clone().transpose());
        let mut factor = matrix(gram.clone().matmul(gram.clone()));
        for (squared, gram) in factor.values.iter_mut().zip(matrix(gram).values) {
            *squared = b * gram + c * *squared;
        }
        factor.values.iter_mut().step_by(x.rows + 1).for_each(|diagonal| *diagonal += a);
        x = matrix(tensor(&factor).matmul(current));
    }
    x
}
