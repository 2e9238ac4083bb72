//! The two layers in which a position touches few of the weights, as custom operations. Theirs are
//! the only derivatives that are written by hand. A GPU has products to spare, and takes the dense ones.

mod heads;
mod input;
#[cfg(test)]
mod tests;

use burn::backend::flex::FlexTensor;
use burn::tensor::{Device, Tensor, TensorData};
pub use heads::{NO_OUTPUT, chosen_outputs};
pub use input::input_layer;

fn is_on_the_cpu(tensor: &Tensor<2>) -> bool {
    tensor.device().without_autodiff() == Device::flex()
}

fn flex_matrix(values: Vec<f32>, columns: usize) -> FlexTensor {
    let rows = values.len() / columns;
    FlexTensor::from_data(TensorData::new(values, [rows, columns]))
}

#[inline(always)]
fn add_scaled(sums: &mut [f32], terms: &[f32], scale: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += scale * term);
}
