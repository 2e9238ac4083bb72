//! The network in burn: the reference for the engine's own passes.

use burn::tensor::Tensor;
use burn::tensor::activation::relu;

use crate::arena::buffer::{matrix, tensor};
use crate::engine::game::Position;
use crate::engine::net::{
    Evaluator, Features, Matrix, Network, OUTPUTS, Prediction, Role, ValueHead, Weights,
};

#[derive(Clone)]
pub struct BurnNetwork {
    features: Features,
    head: ValueHead,
    /// Each layer's role, weight and bias.
    layers: Vec<(Role, Tensor<2>, Tensor<2>)>,
    predictions: Vec<Prediction>,
}

impl BurnNetwork {
    pub fn new(weights: &Weights) -> Self {
        let layers =
            weights.layers().map(|layer| (layer.role, tensor(layer.weight), tensor(layer.bias)));
        let (features, head) = (weights.shape.features, weights.head);
        Self { features, head, layers: layers.collect(), predictions: Vec::new() }
    }

    /// One row of [`OUTPUTS`] for each position.
    pub fn forward(&self, positions: &[Position]) -> Matrix {
        let mut features = Matrix::zeros(positions.len(), self.features.count());
        for (row, position) in positions.iter().enumerate() {
            for feature in self.features.active(position) {
                features.row_mut(row)[usize::from(feature)] = 1.0;
            }
        }
        let mut trunk = tensor(&features);
        let mut hidden = trunk.clone();
        for (role, weight, bias) in self.layers.iter().cloned() {
            let apply = |input: &Tensor<2>| input.clone().matmul(weight) + bias;
            match role {
                Role::Input => trunk = relu(apply(&trunk)),
                Role::BlockFirst => hidden = relu(apply(&trunk)),
                Role::BlockSecond => trunk = relu(apply(&hidden) + trunk),
                Role::Output => trunk = apply(&trunk),
            }
        }
        matrix(trunk)
    }
}

impl Network for BurnNetwork {
    fn evaluator(&self) -> Box<dyn Evaluator> {
        Box::new(self.clone())
    }
}

impl Evaluator for BurnNetwork {
    fn evaluate(&mut self, positions: &[Position]) -> &[Prediction] {
        if positions.is_empty() {
            return &[];
        }
        let outputs = self.forward(positions);
        let rows = outputs.values.chunks_exact(OUTPUTS);
        self.predictions = rows.map(|row| Prediction::from_outputs(row, self.head)).collect();
        &self.predictions
    }
}
