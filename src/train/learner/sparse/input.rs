//! The input layer. Few features are 1, so its product is a sum of a few of the weight's rows, and its
//! gradient is added to those same rows.

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::CheckpointStrategy;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops};
use burn::backend::flex::FlexTensor;
use burn::backend::tensor::FloatTensor;
use burn::backend::{Autodiff, Backend, Dispatch, Flex, TensorMetadata, backend_extension};
use burn::tensor::Tensor;
use multiversion::multiversion;

use super::{add_scaled, flex_matrix, is_on_the_cpu};
use crate::engine::net::Activation;
use crate::engine::net::features::FeatureList;
use crate::tensors::{activated, one_hot, to_tensor};

/// This many numbers of a row stay in registers while the rows are visited.
const STRIP: usize = 64;

/// `activation(features × weight + bias)`, with a row for each position.
pub fn input_layer(
    active: Vec<FeatureList>,
    weight: Tensor<2>,
    bias: Tensor<2>,
    activation: Activation,
) -> Tensor<2> {
    if !is_on_the_cpu(&weight) {
        return dense(&active, weight, bias, activation);
    }
    let (weight, bias) = (weight.into_dispatch(), bias.into_dispatch());
    Tensor::from_dispatch(<Dispatch as InputLayer>::input_layer(weight, bias, active, activation))
}

pub(super) fn dense(
    active: &[FeatureList],
    weight: Tensor<2>,
    bias: Tensor<2>,
    activation: Activation,
) -> Tensor<2> {
    let features = to_tensor(one_hot(active, weight.dims()[0]), &weight.device());
    activated(features.matmul(weight) + bias, activation)
}

#[backend_extension(Autodiff, Flex)]
trait InputLayer: Backend {
    fn input_layer(
        weight: FloatTensor<Self>,
        bias: FloatTensor<Self>,
        active: Vec<FeatureList>,
        activation: Activation,
    ) -> FloatTensor<Self>;
}

impl InputLayer for Flex {
    fn input_layer(
        weight: FlexTensor,
        bias: FlexTensor,
        active: Vec<FeatureList>,
        activation: Activation,
    ) -> FlexTensor {
        forward(&weight, &bias, &active, activation)
    }
}

impl<C: CheckpointStrategy> InputLayer for Autodiff<Flex, C> {
    fn input_layer(
        weight: FloatTensor<Self>,
        bias: FloatTensor<Self>,
        active: Vec<FeatureList>,
        activation: Activation,
    ) -> FloatTensor<Self> {
        let (parents, features) = ([weight.node(), bias.node()], weight.shape()[0]);
        let outputs =
            forward(&weight.into_primitive(), &bias.into_primitive(), &active, activation);
        let step = InputBackward { active, activation, features, outputs: outputs.clone() };
        step.prepare::<C>(parents).compute_bound().stateless(outputs)
    }
}

fn forward(
    weight: &FlexTensor,
    bias: &FlexTensor,
    active: &[FeatureList],
    activation: Activation,
) -> FlexTensor {
    let (weight, bias, width) = (weight.to_contiguous(), bias.to_contiguous(), bias.shape()[1]);
    flex_matrix(sum_rows(weight.storage(), &bias.storage()[..width], active, activation), width)
}

#[derive(Debug)]
struct InputBackward {
    active: Vec<FeatureList>,
    activation: Activation,
    features: usize,
    outputs: FlexTensor,
}

impl Backward<Flex, 2> for InputBackward {
    type State = ();

    fn backward(self, ops: Ops<(), 2>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let of_outputs = gradients.consume::<Flex>(&ops.node).to_contiguous();
        let width = of_outputs.shape()[1];
        let found = pass_back(&self, of_outputs.storage(), width);
        for (parent, gradient) in ops.parents.into_iter().zip(found) {
            if let Some(parent) = parent {
                gradients.register::<Flex>(parent.id, flex_matrix(gradient, width));
            }
        }
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn sum_rows(
    weight: &[f32],
    bias: &[f32],
    active: &[FeatureList],
    activation: Activation,
) -> Vec<f32> {
    let (width, (strips, rest)) = (bias.len(), bias.as_chunks::<STRIP>());
    let mut sums = vec![0.0; active.len() * width];
    for (features, row) in active.iter().zip(sums.chunks_exact_mut(width)) {
        let starts =
            |column: usize| features.iter().map(move |&row| usize::from(row) * width + column);
        let (whole, last) = row.as_chunks_mut::<STRIP>();
        for (index, (sums, &(mut strip))) in whole.iter_mut().zip(strips).enumerate() {
            for start in starts(index * STRIP) {
                let terms = &weight[start..][..STRIP];
                strip = std::array::from_fn(|unit| strip[unit] + terms[unit]);
            }
            *sums = strip;
        }
        if !rest.is_empty() {
            last.copy_from_slice(rest);
            starts(width - rest.len()).for_each(|start| add_scaled(last, &weight[start..], 1.0));
        }
        activation.apply(row);
    }
    sums
}

/// The gradients of the weight and of the bias.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn pass_back(step: &InputBackward, of_outputs: &[f32], width: usize) -> [Vec<f32>; 2] {
    let [mut of_weight, mut of_bias, mut of_sums] =
        [step.features, 1, 1].map(|rows| vec![0.0; rows * width]);
    let rows =
        of_outputs.chunks_exact(width).zip(step.outputs.storage::<f32>().chunks_exact(width));
    for (features, (of_outputs, outputs)) in step.active.iter().zip(rows) {
        of_sums.copy_from_slice(of_outputs);
        step.activation.pass_back(&mut of_sums, outputs);
        add_scaled(&mut of_bias, &of_sums, 1.0);
        let starts =
            |column: usize| features.iter().map(move |&row| usize::from(row) * width + column);
        let (strips, rest) = of_sums.as_chunks::<STRIP>();
        for (index, &strip) in strips.iter().enumerate() {
            for start in starts(index * STRIP) {
                add_scaled(&mut of_weight[start..][..STRIP], &strip, 1.0);
            }
        }
        if !rest.is_empty() {
            starts(width - rest.len())
                .for_each(|start| add_scaled(&mut of_weight[start..], rest, 1.0));
        }
    }
    [of_weight, of_bias]
}
