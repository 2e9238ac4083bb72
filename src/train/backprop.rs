//! The network's forward and backward pass over a shard of a batch.
//!
//! burn multiplies the blocks' matrices, which is nearly all of the arithmetic. The first and last
//! layers are sparse, since few features are 1 and few moves are legal, so they add up rows
//! instead. What lies between two products is done in one loop.

use burn::tensor::Tensor;
use multiversion::multiversion;

use super::Config;
use super::loss::{Losses, Target};
use super::replay::Example;
use crate::arena::buffer::{Buffer, tensor};
use crate::engine::net::features::Active;
use crate::engine::net::{Layer, Matrix, OUTPUTS, Role, Weights};

/// The weights of one step, in the forms that its shards read.
pub struct Prepared<'a> {
    weights: &'a Weights,
    input: Layer<'a>,
    blocks: Vec<(Layer<'a>, Tensor<2>)>,
    /// A row for each output.
    output_rows: Matrix,
    output_bias: &'a Matrix,
}

/// A shard's part of the batch's gradient.
pub struct ShardGradient {
    /// In the order of the weights' matrices. In place of the input layer's large and mostly zero
    /// matrix stands the gradient of that layer's sums, a row for each example. The output layer's
    /// has a row for each output.
    matrices: Vec<Buffer>,
    /// For each example, the features that were 1.
    active: Vec<Active>,
    pub losses: Losses,
}

impl<'a> Prepared<'a> {
    pub fn new(weights: &'a Weights) -> Self {
        let layers: Vec<Layer<'a>> = weights.layers().collect();
        let (input, output) = (layers[0], layers[layers.len() - 1]);
        let blocks = layers[1..layers.len() - 1].iter().map(|&layer| (layer, tensor(layer.weight)));
        let (output_rows, output_bias) = (output.weight.transposed(), output.bias);
        Self { weights, input, blocks: blocks.collect(), output_rows, output_bias }
    }

    pub fn gradient(&self, shard: &[Example<'_>], config: &Config) -> ShardGradient {
        let features = self.weights.shape.features;
        let active: Vec<Active> =
            shard.iter().map(|each| features.active(&each.position())).collect();

        let (mut activations, inputs) = self.forward(&active);

        // `slopes` is always the gradient of `activations`, from the last layer down.
        let (mut slopes, [output_rows, output_bias], losses) =
            through_outputs(self, shard, &activations, config);
        let mut matrices = vec![output_bias.into(), output_rows.into()];
        let (mut skipping, mut skipped) = (None, None);
        for ((layer, weight), input) in self.blocks.iter().zip(inputs).rev() {
            matrices.push(through_relu(&mut slopes, skipped.take().as_ref(), &activations));
            let (input, of_sums) = (input.into_tensor(), slopes.into_tensor());
            matrices.push(input.clone().transpose().matmul(of_sums.clone()).into());
            slopes = of_sums.clone().matmul(weight.clone().transpose()).into();
            activations = input.into();
            // The skip connection joins again below the block's first layer.
            match layer.role {
                Role::BlockSecond => skipping = Some(of_sums.into()),
                _ => skipped = skipping.take(),
            }
        }
        matrices.push(through_relu(&mut slopes, skipped.as_ref(), &activations));
        matrices.push(slopes);
        matrices.reverse();
        ShardGradient { matrices, active, losses }
    }

    /// The trunk after the last block, and the input of each of the blocks' layers.
    fn forward(&self, active: &[Active]) -> (Buffer, Vec<Buffer>) {
        let (mut activations, mut inputs) = (embed(self.input, active), Vec::new());
        for (layer, weight) in &self.blocks {
            let input = activations.into_tensor();
            activations = input.clone().matmul(weight.clone()).into();
            let skip = inputs.last().filter(|_| layer.role == Role::BlockSecond);
            activate(&mut activations, layer.bias, skip);
            inputs.push(input.into());
        }
        (activations, inputs)
    }
}

/// The whole batch's gradient of one matrix, whose weights are given for their size.
#[multiversion(targets("x86_64+avx2"))]
pub fn total(shards: &[ShardGradient], index: usize, weights: &Matrix) -> Matrix {
    let is_output = shards.first().is_some_and(|shard| index + 2 == shard.matrices.len());
    let Matrix { rows, columns, .. } = *weights;
    let mut total =
        if is_output { Matrix::zeros(columns, rows) } else { Matrix::zeros(rows, columns) };
    for ShardGradient { matrices, active, .. } in shards {
        if index > 0 {
            add(&mut total.values, matrices[index].values());
            continue;
        }
        for (features, slopes) in active.iter().zip(matrices[0].rows()) {
            for &feature in features {
                add(total.row_mut(feature.into()), slopes);
            }
        }
    }
    if is_output { total.transposed() } else { total }
}

#[multiversion(targets("x86_64+avx2"))]
fn embed(layer: Layer<'_>, active: &[Active]) -> Buffer {
    /// This many sums stay in registers while the rows are added.
    const STRIP: usize = 64;
    let mut trunk = Matrix::zeros(active.len(), layer.weight.columns);
    for (example, features) in active.iter().enumerate() {
        let rows = || features.iter().map(|&feature| layer.weight.row(feature.into()));
        let (strips, rest) = trunk.row_mut(example).as_chunks_mut::<STRIP>();
        let done = strips.len();
        for (index, strip) in strips.iter_mut().enumerate() {
            let mut sums = [0.0; STRIP];
            for row in rows() {
                add(&mut sums, &row.as_chunks::<STRIP>().0[index]);
            }
            *strip = sums;
        }
        if !rest.is_empty() {
            rows().for_each(|row| add(rest, &row[done * STRIP..]));
        }
    }
    let mut trunk = trunk.into();
    activate(&mut trunk, layer.bias, None);
    trunk
}

/// Turns a layer's products into its activations.
#[multiversion(targets("x86_64+avx2"))]
fn activate(sums: &mut Buffer, bias: &Matrix, skip: Option<&Buffer>) {
    let mut skips = skip.into_iter().flat_map(Buffer::rows);
    for row in sums.rows_mut() {
        if let Some(skip) = skips.next() {
            add(row, skip);
        }
        for (sum, bias) in row.iter_mut().zip(&bias.values) {
            *sum = if *sum + bias > 0.0 { *sum + bias } else { 0.0 };
        }
    }
}

/// Runs the output layer both ways, for the outputs that have a target. Returns the gradient of
/// the trunk, those of the layer's rows and bias, and the losses.
#[multiversion(targets("x86_64+avx2"))]
fn through_outputs(
    network: &Prepared<'_>,
    shard: &[Example<'_>],
    trunk: &Buffer,
    config: &Config,
) -> (Buffer, [Matrix; 2], Losses) {
    let mut of_trunk = Matrix::zeros(shard.len(), trunk.columns());
    let (mut of_rows, mut of_bias) =
        (Matrix::zeros(OUTPUTS, trunk.columns()), Matrix::zeros(1, OUTPUTS));
    let (mut outputs, mut slopes, mut losses) = ([0.0; OUTPUTS], [0.0; OUTPUTS], Losses::default());
    for (index, (example, activations)) in shard.iter().zip(trunk.rows()).enumerate() {
        let target = Target::of(example, &config.rules);
        let wanted = target.outputs();
        for &output in &wanted {
            let bias = network.output_bias.values[output];
            outputs[output] = dot(activations, network.output_rows.row(output)) + bias;
        }
        losses =
            losses + target.losses(&outputs, network.weights.head, &config.learner, &mut slopes);
        for &output in &wanted {
            let slope = slopes[output] / config.learner.batch as f32;
            add_scaled(of_trunk.row_mut(index), network.output_rows.row(output), slope);
            add_scaled(of_rows.row_mut(output), activations, slope);
            of_bias.values[output] += slope;
        }
    }
    (of_trunk.into(), [of_rows, of_bias], losses)
}

/// Turns the gradient of a layer's activations, with any that skipped the block above, into that
/// of its sums. Returns the gradient of its bias.
#[multiversion(targets("x86_64+avx2"))]
fn through_relu(slopes: &mut Buffer, skipped: Option<&Buffer>, activations: &Buffer) -> Buffer {
    let mut of_bias = Matrix::zeros(1, slopes.columns());
    let mut skips = skipped.into_iter().flat_map(Buffer::rows);
    for (row, activations) in slopes.rows_mut().zip(activations.rows()) {
        if let Some(skip) = skips.next() {
            add(row, skip);
        }
        for (slope, &activation) in row.iter_mut().zip(activations) {
            *slope = if activation > 0.0 { *slope } else { 0.0 };
        }
        add(&mut of_bias.values, row);
    }
    of_bias.into()
}

#[inline(always)]
fn add(sums: &mut [f32], terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}

#[inline(always)]
fn add_scaled(sums: &mut [f32], terms: &[f32], scale: f32) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += scale * term;
    }
}

/// Separate sums let the compiler vectorise without changing the order of any.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a_strips, a_rest), (b_strips, b_rest)) = (a.as_chunks::<32>(), b.as_chunks::<32>());
    let mut sums = [0.0; 32];
    for (a, b) in a_strips.iter().zip(b_strips) {
        for lane in 0..32 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let eight: [f32; 8] =
        std::array::from_fn(|n| (sums[n] + sums[n + 8]) + (sums[n + 16] + sums[n + 24]));
    eight.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}
