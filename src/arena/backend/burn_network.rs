//! The network as burn's dense tensors. It shares no arithmetic with the engine's own passes or the
//! learner's sparse layer, so it is the reference for all of them.

use burn::tensor::{Device, Tensor};

use super::tensors::{finish_layer, one_hot, to_matrix, to_tensor};
use crate::engine::game::{Position, Rules};
use crate::engine::net::features::phase;
use crate::engine::net::{Evaluator, Matrix, Meaning, Network, Prediction, Weights, value_of};

#[derive(Clone)]
pub struct BurnNetwork {
    weights: Weights,
    tensors: Vec<Tensor<2>>,
    predictions: Vec<Prediction>,
}

impl BurnNetwork {
    pub fn new(weights: &Weights) -> Self {
        let tensors = weights.matrices.iter().map(|each| to_tensor(each.clone(), &Device::flex()));
        Self { weights: weights.clone(), tensors: tensors.collect(), predictions: Vec::new() }
    }

    /// The outputs of the policy, and of the value layer.
    fn forward(&self, positions: &[Position], rules: &Rules) -> (Matrix, Matrix) {
        let shape = &self.weights.shape;
        let active: Vec<_> = positions.iter().map(|at| shape.features.active(at, rules)).collect();
        let mut latest = to_tensor(one_hot(&active, shape.features.count()), &Device::flex());
        let (mut earlier, mut trunk) = (latest.clone(), latest.clone());
        for (index, (layer, [weight, bias])) in
            shape.layers().iter().zip(self.tensors.as_chunks().0).enumerate()
        {
            if index == shape.trunk_depth() {
                trunk = latest.clone();
            }
            let sums = latest.clone().matmul(weight.clone()) + bias.clone();
            (latest, earlier) = (finish_layer(layer, sums, Some(earlier)), latest);
        }
        let [weight, bias] = [2, 1].map(|back| self.tensors[self.tensors.len() - back].clone());
        let of_heads = to_matrix(trunk.matmul(weight) + bias);
        (to_matrix(latest), of_heads)
    }
}

impl Network for BurnNetwork {
    fn evaluator(&self) -> Box<dyn Evaluator> {
        Box::new(self.clone())
    }

    fn meaning(&self) -> Meaning {
        self.weights.meaning
    }
}

impl Evaluator for BurnNetwork {
    fn evaluate(&mut self, positions: &[Position], rules: &Rules) -> &[Prediction] {
        if positions.is_empty() {
            return &[];
        }
        let (outputs, of_heads) = self.forward(positions, rules);
        let predict = |(row, at)| {
            let value = value_of(of_heads.row(row).as_chunks().0[phase(at)]);
            Prediction::new(outputs.row(row), value.0)
        };
        self.predictions = positions.iter().enumerate().map(predict).collect();
        &self.predictions
    }
}
