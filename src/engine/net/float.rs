//! The forward pass in plain float32, a position at a time.

use std::sync::Arc;

use super::features::phase;
use super::{Evaluator, Layer, Meaning, Network, Prediction, Weights, value_of};
use crate::engine::game::{Position, Rules};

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

    fn meaning(&self) -> Meaning {
        self.0.meaning
    }
}

struct FloatEvaluator {
    weights: Arc<Weights>,
    predictions: Vec<Prediction>,
}

impl Evaluator for FloatEvaluator {
    fn evaluate(&mut self, positions: &[Position], rules: &Rules) -> &[Prediction] {
        let shape = &self.weights.shape;
        let (layers, value_layer) = (self.weights.layers(), self.weights.value_layer());
        let (trunk_layers, later_layers) = layers.split_at(shape.trunk_depth());
        let predict = |at| {
            let mut features = vec![0.0; shape.features.count()];
            shape
                .features
                .active(at, rules)
                .iter()
                .for_each(|&feature| features[usize::from(feature)] = 1.0);
            let trunk = forward(trunk_layers, features);
            let win_logits = [0, 1].map(|side| one_sum(&value_layer, &trunk, 2 * phase(at) + side));
            Prediction::new(&forward(later_layers, trunk), value_of(win_logits).0)
        };
        self.predictions = positions.iter().map(predict).collect();
        &self.predictions
    }
}

fn forward(layers: &[Layer<'_>], mut latest: Vec<f32>) -> Vec<f32> {
    let mut earlier = Vec::new();
    for layer in layers {
        let mut sums = sums(layer, &latest);
        if layer.shape.is_residual {
            add_scaled(&mut sums, &earlier, 1.0);
        }
        if let Some(activation) = layer.shape.activation {
            activation.apply(&mut sums);
        }
        (earlier, latest) = (latest, sums);
    }
    latest
}

fn sums(layer: &Layer<'_>, inputs: &[f32]) -> Vec<f32> {
    let mut sums = layer.bias.values.clone();
    for (row, &input) in inputs.iter().enumerate().filter(|&(_, &input)| input != 0.0) {
        add_scaled(&mut sums, layer.weight.row(row), input);
    }
    sums
}

fn one_sum(layer: &Layer<'_>, inputs: &[f32], output: usize) -> f32 {
    let products =
        inputs.iter().enumerate().map(|(row, input)| input * layer.weight.row(row)[output]);
    products.fold(layer.bias.values[output], |sum, product| sum + product)
}

fn add_scaled(sums: &mut [f32], terms: &[f32], scale: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += scale * term);
}
