//! How numbers pass to burn and back.

use std::slice::{ChunksExact, ChunksExactMut};

use burn::tensor::{Device, Tensor, TensorData};

use crate::engine::net::Matrix;

/// A row-major matrix in burn's own storage. A tensor is copied only if it has a clone elsewhere.
pub struct Buffer(TensorData);

impl Buffer {
    pub fn columns(&self) -> usize {
        self.0.shape()[1]
    }

    pub fn values(&self) -> &[f32] {
        self.0.as_slice().expect("a CPU tensor of f32 can be read")
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        self.0.as_mut_slice().expect("a CPU tensor of f32 can be written")
    }

    pub fn rows(&self) -> ChunksExact<'_, f32> {
        self.values().chunks_exact(self.columns())
    }

    pub fn rows_mut(&mut self) -> ChunksExactMut<'_, f32> {
        let columns = self.columns();
        self.values_mut().chunks_exact_mut(columns)
    }

    pub fn into_tensor(self) -> Tensor<2> {
        Tensor::from_data(self.0, &Device::flex())
    }
}

impl From<Matrix> for Buffer {
    fn from(Matrix { rows, columns, values }: Matrix) -> Self {
        Self(TensorData::new(values, [rows, columns]))
    }
}

impl From<Tensor<2>> for Buffer {
    fn from(tensor: Tensor<2>) -> Self {
        Self(tensor.into_data())
    }
}

/// A copy, for a matrix that is still needed.
pub fn tensor(matrix: &Matrix) -> Tensor<2> {
    Buffer::from(matrix.clone()).into_tensor()
}

pub fn matrix(tensor: Tensor<2>) -> Matrix {
    let [rows, columns] = tensor.dims();
    Matrix { rows, columns, values: Buffer::from(tensor).values().to_vec() }
}
