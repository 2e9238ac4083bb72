//! The network in burn: what is trained, and the reference for every faster path.

use burn::tensor::activation::relu;
use burn::tensor::{Device, Tensor, TensorData};

use super::features::{self, FEATURES};
use super::{Evaluation, Matrix, OUTPUTS, Weights};
use crate::game::Position;

#[derive(Debug, Clone)]
pub struct Network {
    /// In the order of [`Shape::matrices`](super::Shape::matrices).
    pub parameters: Vec<Tensor<2>>,
}

impl Network {
    pub fn new(weights: &Weights) -> Self {
        Self { parameters: weights.matrices.iter().cloned().map(tensor).collect() }
    }

    /// A copy whose forward pass records what the gradients need.
    pub fn tracked(&self) -> Self {
        let track = |parameter: &Tensor<2>| parameter.clone().autodiff().require_grad();
        Self { parameters: self.parameters.iter().map(track).collect() }
    }

    /// One row of [`OUTPUTS`] for each position.
    pub fn forward(&self, positions: &[Position]) -> Tensor<2> {
        let layers = self.parameters.as_chunks::<2>().0;
        let apply = |layer: usize, input: Tensor<2>| {
            let [weight, bias] = layers[layer].clone();
            input.matmul(weight) + bias
        };
        let features = TensorData::new(features::dense(positions), [positions.len(), FEATURES]);
        let mut trunk = relu(apply(0, Tensor::from_data(features, &self.parameters[0].device())));
        let last = layers.len() - 1;
        for first in (1..last).step_by(2) {
            let hidden = relu(apply(first, trunk.clone()));
            trunk = relu(apply(first + 1, hidden) + trunk);
        }
        apply(last, trunk)
    }
}

pub fn tensor(matrix: Matrix) -> Tensor<2> {
    Tensor::from_data(
        TensorData::new(matrix.values, [matrix.rows, matrix.columns]),
        &Device::flex(),
    )
}

pub fn matrix(tensor: Tensor<2>) -> Matrix {
    let [rows, columns] = tensor.dims();
    let values = tensor.try_into_vec_as().expect("a CPU tensor of f32 can be read");
    Matrix { rows, columns, values }
}

/// The rows of a forward pass.
pub fn evaluations(outputs: Tensor<2>) -> Vec<Evaluation> {
    matrix(outputs).values.as_chunks::<OUTPUTS>().0.iter().copied().map(Evaluation).collect()
}
