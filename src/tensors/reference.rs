//! The network as burn's dense tensors. It shares no arithmetic with the engine's own passes or the
//! learner's sparse layer, so it is the reference for all of them.

use burn::tensor::{Device, Tensor};

use super::{finish_layer, one_hot, to_matrix, to_tensor};
use crate::engine::game::{ACTIONS, Position, Rules};
use crate::engine::net::features::value_head;
use crate::engine::net::{
    Evaluator, Layer, Matrix, Network, Prediction, ValueScale, Weights, value_of,
};

#[derive(Clone)]
pub struct ReferenceNetwork {
    weights: Weights,
    predictions: Vec<Prediction>,
}

impl ReferenceNetwork {
    pub fn new(weights: &Weights) -> Self {
        Self { weights: weights.clone(), predictions: Vec::new() }
    }

    /// The outputs of the policy, and of the value layer.
    fn forward(&self, positions: &[Position], rules: &Rules) -> [Matrix; 2] {
        let (features, layers) = (self.weights.shape.features, self.weights.layers());
        let active: Vec<_> = positions.iter().map(|at| features.active(at, rules)).collect();
        let sums = tensor(&one_hot(&active, features.count())).matmul(tensor(layers.input.weight));
        let first = finish_layer(&layers.input.shape, sums + tensor(layers.input.bias), None);
        let trunk = chain(first, &layers.trunk);
        let last = chain(trunk.clone(), &layers.policy_hidden);
        [chain(last, &[layers.policy]), chain(trunk, &[layers.value])].map(to_matrix)
    }
}

fn tensor(matrix: &Matrix) -> Tensor<2> {
    to_tensor(matrix.clone(), &Device::flex())
}

fn chain(mut latest: Tensor<2>, layers: &[Layer<'_>]) -> Tensor<2> {
    let mut earlier = None;
    for Layer { shape, weight, bias } in layers {
        let sums = latest.clone().matmul(tensor(weight).transpose()) + tensor(bias);
        (latest, earlier) = (finish_layer(shape, sums, earlier), Some(latest));
    }
    latest
}

impl Network for ReferenceNetwork {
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

impl Evaluator for ReferenceNetwork {
    fn evaluate(&mut self, positions: &[Position], rules: &Rules) -> &[Prediction] {
        if positions.is_empty() {
            return &[];
        }
        let [policies, heads] = self.forward(positions, rules);
        let predict = |(row, at): (usize, &Position)| {
            let value = value_of(heads.row(row).as_chunks().0[value_head(at)]);
            let logits = &policies.row(row)[ACTIONS * at.to_move() as usize..];
            let is_mirrored = self.weights.shape.features.mirrors(at);
            Prediction::of_shown(|action| logits[action], value, is_mirrored)
        };
        self.predictions = positions.iter().enumerate().map(predict).collect();
        &self.predictions
    }
}
