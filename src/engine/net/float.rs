//! The forward pass in plain float32, a position at a time.

use std::sync::Arc;

use super::features::value_head;
use super::{Evaluator, Layer, Network, Prediction, ValueScale, Weights, dot, value_of};
use crate::engine::game::{ACTIONS, Position, Rules};

#[derive(Clone)]
pub struct FloatNetwork {
    weights: Arc<Weights>,
    predictions: Vec<Prediction>,
}

impl FloatNetwork {
    pub fn new(weights: &Weights) -> Self {
        Self { weights: Arc::new(weights.clone()), predictions: Vec::new() }
    }
}

impl Network for FloatNetwork {
    fn evaluator(&self) -> Box<dyn Evaluator> {
        Box::new(self.clone())
    }

    fn value_scale(&self) -> ValueScale {
        self.weights.scale
    }

    fn is_cheap(&self) -> bool {
        self.weights.shape.is_cheap()
    }
}

impl Evaluator for FloatNetwork {
    fn evaluate(&mut self, positions: &[Position], rules: &Rules) -> &[Prediction] {
        let (shape, layers) = (&self.weights.shape, self.weights.layers());
        let predict = |position| {
            let mut first = layers.input.bias.values.clone();
            for feature in shape.features.active(position, rules) {
                let row = layers.input.weight.row(feature.into());
                first.iter_mut().zip(row).for_each(|(sum, term)| *sum += term);
            }
            shape.activation.apply(&mut first);
            let trunk = forward(&layers.trunk, first);
            let head = 2 * value_head(position);
            let value = value_of([head, head + 1].map(|row| output(&layers.value, row, &trunk)));
            let (last, side) = (forward(&layers.policy_hidden, trunk), position.to_move() as usize);
            let logit = |action| output(&layers.policy, ACTIONS * side + action, &last);
            Prediction::of_shown(logit, value, shape.features.mirrors(position))
        };
        self.predictions = positions.iter().map(predict).collect();
        &self.predictions
    }
}

fn forward(layers: &[Layer<'_>], mut latest: Vec<f32>) -> Vec<f32> {
    let mut earlier = Vec::new();
    for layer in layers {
        let mut sums =
            Vec::from_iter((0..layer.shape.outputs).map(|row| output(layer, row, &latest)));
        layer.shape.finish(&mut sums, &earlier);
        (earlier, latest) = (latest, sums);
    }
    latest
}

fn output(layer: &Layer<'_>, row: usize, inputs: &[f32]) -> f32 {
    dot(layer.weight.row(row), inputs) + layer.bias.values[row]
}
