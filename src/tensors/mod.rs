//! The engine's matrices and layers in burn's terms.

mod reference;

use burn::tensor::activation::relu;
use burn::tensor::{Device, Tensor, TensorData};

pub use self::reference::ReferenceNetwork;
use crate::engine::net::features::FeatureList;
use crate::engine::net::{Activation, LayerShape, Matrix};

pub fn to_tensor(Matrix { rows, columns, values }: Matrix, device: &Device) -> Tensor<2> {
    Tensor::from_data(TensorData::new(values, [rows, columns]), device)
}

pub fn to_matrix(tensor: Tensor<2>) -> Matrix {
    let ([rows, columns], data) = (tensor.dims(), tensor.into_data());
    Matrix { rows, columns, values: data.as_slice().expect("our tensors are float32").to_vec() }
}

/// A row for each position, with a 1 for each active feature.
pub fn one_hot(active: &[FeatureList], features: usize) -> Matrix {
    let mut matrix = Matrix::zeros(active.len(), features);
    for (row, active) in active.iter().enumerate() {
        active.iter().for_each(|&feature| matrix.row_mut(row)[usize::from(feature)] = 1.0);
    }
    matrix
}

/// A layer's outputs, from its sums and the input of the layer before.
pub fn finish_layer(layer: &LayerShape, sums: Tensor<2>, skip: Option<Tensor<2>>) -> Tensor<2> {
    let sums = match skip {
        Some(skip) if layer.is_residual => sums + skip,
        _ => sums,
    };
    match layer.activation {
        None => sums,
        Some(activation) => activated(sums, activation),
    }
}

pub fn activated(sums: Tensor<2>, activation: Activation) -> Tensor<2> {
    match activation {
        Activation::Relu => relu(sums),
        // burn's own leaky ReLU and clamp go by masks, which take several times as long on the CPU.
        Activation::Leaky => {
            relu(sums.clone()) * (1.0 - Activation::LEAKY_SLOPE) + sums * Activation::LEAKY_SLOPE
        }
        Activation::Squared => (relu(sums.clone()) - relu(sums - 1.0)).square(),
    }
}
