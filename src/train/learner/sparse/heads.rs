//! A last layer, of which a position needs only some outputs: its own value head's, or those of its
//! legal moves.

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::CheckpointStrategy;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops};
use burn::backend::flex::FlexTensor;
use burn::backend::tensor::FloatTensor;
use burn::backend::{Autodiff, Backend, Dispatch, Flex, TensorMetadata, backend_extension};
use burn::tensor::{Tensor, TensorData};
use multiversion::multiversion;

use super::{add_scaled, flex_matrix, is_on_the_cpu};
use crate::engine::net::dot;

/// This pads a row of chosen outputs, and gives a logit that has no share of a softmax.
pub const NO_OUTPUT: u16 = u16::MAX;
const NO_SHARE: f32 = -1e4;

/// Each row of `inputs` has an equal share of the `chosen` outputs. `weight` has a row for each output.
pub fn chosen_outputs(
    inputs: Tensor<2>,
    weight: Tensor<2>,
    bias: Tensor<2>,
    chosen: Vec<u16>,
) -> Tensor<2> {
    if !is_on_the_cpu(&weight) {
        return dense(inputs, weight, bias, chosen);
    }
    let [inputs, weight, bias] = [inputs, weight, bias].map(Tensor::into_dispatch);
    Tensor::from_dispatch(<Dispatch as ChosenOutputs>::chosen_outputs(inputs, weight, bias, chosen))
}

pub(super) fn dense(
    inputs: Tensor<2>,
    weight: Tensor<2>,
    bias: Tensor<2>,
    chosen: Vec<u16>,
) -> Tensor<2> {
    let size = [inputs.dims()[0], chosen.len() / inputs.dims()[0]];
    let (device, padding) = (inputs.device(), weight.dims()[0] as i32);
    let columns = chosen.into_iter().map(|output| i32::from(output).min(padding));
    let columns = Tensor::from_data(TensorData::new(Vec::from_iter(columns), size), &device);
    let all = vec![
        inputs.matmul(weight.transpose()) + bias,
        Tensor::full([size[0], 1], NO_SHARE, &device),
    ];
    Tensor::cat(all, 1).gather(1, columns)
}

#[backend_extension(Autodiff, Flex)]
trait ChosenOutputs: Backend {
    fn chosen_outputs(
        inputs: FloatTensor<Self>,
        weight: FloatTensor<Self>,
        bias: FloatTensor<Self>,
        chosen: Vec<u16>,
    ) -> FloatTensor<Self>;
}

impl ChosenOutputs for Flex {
    fn chosen_outputs(
        inputs: FlexTensor,
        weight: FlexTensor,
        bias: FlexTensor,
        chosen: Vec<u16>,
    ) -> FlexTensor {
        forward(&Product::new(&inputs, &weight, chosen), &bias.to_contiguous())
    }
}

impl<C: CheckpointStrategy> ChosenOutputs for Autodiff<Flex, C> {
    fn chosen_outputs(
        inputs: FloatTensor<Self>,
        weight: FloatTensor<Self>,
        bias: FloatTensor<Self>,
        chosen: Vec<u16>,
    ) -> FloatTensor<Self> {
        let parents = [inputs.node(), weight.node(), bias.node()];
        let product = Product::new(&inputs.into_primitive(), &weight.into_primitive(), chosen);
        let outputs = forward(&product, &bias.into_primitive().to_contiguous());
        product.prepare::<C>(parents).compute_bound().stateless(outputs)
    }
}

#[derive(Debug)]
struct Product {
    inputs: FlexTensor,
    weight: FlexTensor,
    chosen: Vec<u16>,
    width: usize,
    /// The outputs that are chosen for each row.
    count: usize,
}

impl Product {
    fn new(inputs: &FlexTensor, weight: &FlexTensor, chosen: Vec<u16>) -> Self {
        let (count, width) = (chosen.len() / inputs.shape()[0], inputs.shape()[1]);
        Self {
            inputs: inputs.to_contiguous(),
            weight: weight.to_contiguous(),
            chosen,
            width,
            count,
        }
    }

    /// Each row of inputs, with its chosen outputs up to any padding.
    #[inline(always)]
    fn rows(&self) -> impl Iterator<Item = (&[f32], impl Iterator<Item = usize>)> {
        let chosen = self.chosen.chunks_exact(self.count).map(|row| {
            row.iter().take_while(|&&output| output != NO_OUTPUT).map(|&output| usize::from(output))
        });
        self.inputs.storage().chunks_exact(self.width).zip(chosen)
    }
}

impl Backward<Flex, 3> for Product {
    type State = ();

    fn backward(self, ops: Ops<(), 3>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let of_outputs = gradients.consume::<Flex>(&ops.node).to_contiguous();
        let columns = [self.width, self.width, self.weight.shape()[0]];
        let found = pass_back(&self, of_outputs.storage()).into_iter().zip(columns);
        for (parent, (gradient, columns)) in ops.parents.into_iter().zip(found) {
            if let Some(parent) = parent {
                gradients.register::<Flex>(parent.id, flex_matrix(gradient, columns));
            }
        }
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn forward(product: &Product, bias: &FlexTensor) -> FlexTensor {
    let (weight, bias, width) =
        (product.weight.storage::<f32>(), bias.storage::<f32>(), product.width);
    let mut outputs = vec![NO_SHARE; product.chosen.len()];
    for ((inputs, chosen), row) in product.rows().zip(outputs.chunks_exact_mut(product.count)) {
        for (output, logit) in chosen.zip(row) {
            *logit = dot(inputs, &weight[output * width..][..width]) + bias[output];
        }
    }
    flex_matrix(outputs, product.count)
}

/// The gradients of the inputs, the weight and the bias.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn pass_back(product: &Product, of_outputs: &[f32]) -> [Vec<f32>; 3] {
    let (weight, width, all) =
        (product.weight.storage::<f32>(), product.width, product.weight.shape()[0]);
    let sizes = [product.inputs.shape()[0] * width, all * width, all];
    let [mut of_inputs, mut of_weight, mut of_bias] = sizes.map(|size| vec![0.0; size]);
    let gradients = of_inputs.chunks_exact_mut(width).zip(of_outputs.chunks_exact(product.count));
    for ((inputs, chosen), (of_inputs, of_outputs)) in product.rows().zip(gradients) {
        for (output, &term) in chosen.zip(of_outputs) {
            add_scaled(of_inputs, &weight[output * width..][..width], term);
            add_scaled(&mut of_weight[output * width..][..width], inputs, term);
            of_bias[output] += term;
        }
    }
    [of_inputs, of_weight, of_bias]
}
