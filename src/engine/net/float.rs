//! The forward pass in plain float32, a position at a time.

use std::sync::Arc;

use super::{Evaluator, Layer, Network, Prediction, Weights};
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

    fn discount(&self) -> f32 {
        self.0.discount
    }
}

struct FloatEvaluator {
    weights: Arc<Weights>,
    predictions: Vec<Prediction>,
}

impl Evaluator for FloatEvaluator {
    fn evaluate(&mut self, positions: &[Position]) -> &[Prediction] {
        let shape = &self.weights.shape;
        let (layers, value_layer) = (self.weights.layers(), self.weights.value_layer());
        let (trunk_layers, later_layers) = layers.split_at(shape.trunk_depth());
        let predict = |at| {
            let mut features = vec![0.0; shape.features.count()];
            shape
                .features
                .active(at)
                .iter()
                .for_each(|&feature| features[usize::from(feature)] = 1.0);
            let trunk = forward(trunk_layers, features);
            let value_heads = sums(&value_layer, &trunk);
            Prediction::from_heads(&forward(later_layers, trunk), &value_heads, at)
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

fn add_scaled(sums: &mut [f32], terms: &[f32], scale: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += scale * term);
}
