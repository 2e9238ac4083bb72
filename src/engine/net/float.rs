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
}

struct FloatEvaluator {
    weights: Arc<Weights>,
    predictions: Vec<Prediction>,
}

impl Evaluator for FloatEvaluator {
    fn evaluate(&mut self, positions: &[Position]) -> &[Prediction] {
        let (Weights { shape, heads, .. }, layers) = (&*self.weights, self.weights.layers());
        let predict =
            |at| Prediction::from_outputs(&forward(&layers, &shape.features.active(at)), *heads);
        self.predictions = positions.iter().map(predict).collect();
        &self.predictions
    }
}

fn forward(layers: &[Layer<'_>], active: &[u16]) -> Vec<f32> {
    let (mut earlier, mut inputs) = (Vec::new(), vec![0.0; layers[0].shape.inputs]);
    active.iter().for_each(|&feature| inputs[usize::from(feature)] = 1.0);
    for Layer { shape, weight, bias } in layers {
        let mut sums = bias.values.clone();
        for (row, &input) in inputs.iter().enumerate().filter(|&(_, &input)| input != 0.0) {
            add_scaled(&mut sums, weight.row(row), input);
        }
        if shape.is_residual {
            add_scaled(&mut sums, &earlier, 1.0);
        }
        if let Some(activation) = shape.activation {
            activation.apply(&mut sums);
        }
        (earlier, inputs) = (inputs, sums);
    }
    inputs
}

fn add_scaled(sums: &mut [f32], terms: &[f32], scale: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += scale * term);
}
