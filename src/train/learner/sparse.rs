//! The first layer as one custom operation, and the only derivative that is written by hand.
//!
//! Few features are 1, so the product is a sum of a few of the weight's rows, and its gradient is
//! added to those same rows.

use std::sync::Arc;

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::CheckpointStrategy;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops};
use burn::backend::flex::FlexTensor;
use burn::backend::ops::FloatTensorOps;
use burn::backend::tensor::FloatTensor;
use burn::backend::{Autodiff, Backend, Dispatch, Flex, TensorMetadata, backend_extension};
use burn::tensor::{Device, Tensor, TensorData};
use multiversion::multiversion;

use crate::arena::backend::tensors::{one_hot, to_tensor};
use crate::engine::net::features::Active;

/// This many numbers of a row stay in registers while the rows are visited.
const STRIP: usize = 64;

/// `features × weight + bias`, with a row for each position.
pub fn sparse_linear(active: Arc<Vec<Active>>, weight: Tensor<2>, bias: Tensor<2>) -> Tensor<2> {
    let device = weight.device();
    if device.clone().without_autodiff() != Device::flex() {
        // A GPU has products to spare, and autodiff knows this one.
        return to_tensor(one_hot(&active, weight.dims()[0]), &device).matmul(weight) + bias;
    }
    let (weight, bias) = (weight.into_dispatch(), bias.into_dispatch());
    Tensor::from_dispatch(<Dispatch as SparseLinear>::sparse_linear(weight, bias, active))
}

#[backend_extension(Autodiff, Flex)]
trait SparseLinear: Backend {
    fn sparse_linear(
        weight: FloatTensor<Self>,
        bias: FloatTensor<Self>,
        active: Arc<Vec<Active>>,
    ) -> FloatTensor<Self>;
}

impl SparseLinear for Flex {
    fn sparse_linear(weight: FlexTensor, bias: FlexTensor, active: Arc<Vec<Active>>) -> FlexTensor {
        let (weight, bias, width) = (weight.to_contiguous(), bias.to_contiguous(), bias.shape()[1]);
        let sums = sum_rows(weight.storage(), &bias.storage()[..width], &active);
        FlexTensor::from_data(TensorData::new(sums, [active.len(), width]))
    }
}

impl<C: CheckpointStrategy> SparseLinear for Autodiff<Flex, C> {
    fn sparse_linear(
        weight: FloatTensor<Self>,
        bias: FloatTensor<Self>,
        active: Arc<Vec<Active>>,
    ) -> FloatTensor<Self> {
        let step = SparseBackward { active: active.clone(), features: weight.shape()[0] };
        let tracked = step.prepare::<C>([weight.node(), bias.node()]).compute_bound();
        tracked.stateless(Flex::sparse_linear(
            weight.into_primitive(),
            bias.into_primitive(),
            active,
        ))
    }
}

#[derive(Debug)]
struct SparseBackward {
    active: Arc<Vec<Active>>,
    features: usize,
}

impl Backward<Flex, 2> for SparseBackward {
    type State = ();

    fn backward(self, ops: Ops<(), 2>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let of_sums = gradients.consume::<Flex>(&ops.node).to_contiguous();
        let ([weight, bias], width) = (ops.parents, of_sums.shape()[1]);
        if let Some(weight) = weight {
            let mut rows = vec![0.0; self.features * width];
            add_to_rows(&mut rows, of_sums.storage(), width, &self.active);
            let rows = FlexTensor::from_data(TensorData::new(rows, [self.features, width]));
            gradients.register::<Flex>(weight.id, rows);
        }
        if let Some(bias) = bias {
            gradients.register::<Flex>(bias.id, Flex::float_sum_dim(of_sums, 0));
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn sum_rows(weight: &[f32], bias: &[f32], active: &[Active]) -> Vec<f32> {
    let (width, (strips, rest)) = (bias.len(), bias.as_chunks::<STRIP>());
    let mut sums = Vec::with_capacity(active.len() * width);
    for features in active {
        let starts =
            |column: usize| features.iter().map(move |&row| usize::from(row) * width + column);
        for (index, strip) in strips.iter().enumerate() {
            let mut strip = *strip;
            for start in starts(index * STRIP) {
                add(&mut strip, &weight[start..][..STRIP]);
            }
            sums.extend(strip);
        }
        if !rest.is_empty() {
            let done = sums.len();
            sums.extend(rest);
            starts(width - rest.len()).for_each(|start| add(&mut sums[done..], &weight[start..]));
        }
    }
    sums
}

#[multiversion(targets("x86_64+avx2"))]
fn add_to_rows(rows: &mut [f32], terms: &[f32], width: usize, active: &[Active]) {
    for (features, terms) in active.iter().zip(terms.chunks_exact(width)) {
        let starts =
            |column: usize| features.iter().map(move |&row| usize::from(row) * width + column);
        let (strips, rest) = terms.as_chunks::<STRIP>();
        for (index, &strip) in strips.iter().enumerate() {
            for start in starts(index * STRIP) {
                add(&mut rows[start..][..STRIP], &strip);
            }
        }
        if !rest.is_empty() {
            starts(width - rest.len()).for_each(|start| add(&mut rows[start..], rest));
        }
    }
}

#[inline(always)]
fn add(sums: &mut [f32], terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}
