//! The forward pass in plain float32, a position at a time.

use std::sync::Arc;

use super::{Evaluator, Layer, Network, Prediction, Role, Weights};
use crate::engine::game::Position;

pub struct FloatNetwork(Arc<Weights>);

impl FloatNetwork {
    pub fn new(weights: &Weights) -> Self {
        Self(Arc::new(weights.clone()))
    }
}

impl Network for FloatNetwork {
    fn evaluator(&self) -> Box<dyn Evaluator> {
        Box::new(FloatEvaluator { weights: self.0.clone(), predictions: Vec::new() })
    }
}

struct FloatEvaluator {
    weights: Arc<Weights>,
    predictions: Vec<Prediction>,
}

impl Evaluator for FloatEvaluator {
    fn evaluate(&mut self, positions: &[Position]) -> &[Prediction] {
        self.predictions = positions.iter().map(|at| forward(&self.weights, at)).collect();
        &self.predictions
    }
}

fn forward(weights: &Weights, position: &Position) -> Prediction {
    let (mut trunk, mut hidden) = (Vec::new(), Vec::new());
    for layer in weights.layers() {
        match layer.role {
            Role::Input => {
                let active = weights.shape.features.active(position);
                trunk = relu(apply(layer, active.iter().map(|&feature| (feature.into(), 1.0))));
            }
            Role::BlockFirst => hidden = relu(apply(layer, nonzero(&trunk))),
            Role::BlockSecond => {
                let change = apply(layer, nonzero(&hidden));
                trunk = relu(change.iter().zip(&trunk).map(|(a, b)| a + b).collect());
            }
            Role::Output => trunk = apply(layer, nonzero(&trunk)),
        }
    }
    Prediction::from_outputs(&trunk, weights.head)
}

/// A layer's outputs, for the inputs that are not zero.
fn apply(layer: Layer<'_>, inputs: impl Iterator<Item = (usize, f32)>) -> Vec<f32> {
    let mut sums = layer.bias.values.clone();
    for (row, input) in inputs {
        sums.iter_mut().zip(layer.weight.row(row)).for_each(|(sum, weight)| *sum += input * weight);
    }
    sums
}

fn nonzero(values: &[f32]) -> impl Iterator<Item = (usize, f32)> {
    values.iter().copied().enumerate().filter(|&(_, value)| value != 0.0)
}

fn relu(values: Vec<f32>) -> Vec<f32> {
    values.into_iter().map(|value| value.max(0.0)).collect()
}
