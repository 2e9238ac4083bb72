//! Rounds weights to integers, with scales at which no sum can overflow.

use bytemuck::{Pod, Zeroable, cast_slice_mut, zeroed_vec};

use crate::engine::game::board::POINTS;
use crate::engine::net::features::{RULES, STAGE, THREATENED};
use crate::engine::net::math::ROUNDER;
use crate::engine::net::{Activation, Features, Layer, LayerShape, Layers, Weights};

/// The greatest size of an activation, with room for the rounding of each term.
pub const FULL_SCALE: f32 = 32_600.0;
const MOST_TIGERS: f32 = 3.0;

/// As many units as one AVX2 register holds.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Vector(pub [i16; 16]);

/// As many units as stay in registers while rows are added to them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Strip(pub [i16; Strip::UNITS]);

impl Strip {
    pub const UNITS: usize = 128;
}

pub struct Packed {
    pub input: InputLayer,
    pub trunk: Vec<Dense>,
    pub policy_hidden: Vec<Dense>,
    pub policy: Dense,
    pub value: Dense,
}

pub struct InputLayer {
    pub features: Features,
    pub activation: Activation,
    /// In each row.
    pub strips: usize,
    /// A row for each feature.
    pub rows: Vec<Strip>,
    pub bias: Vec<Strip>,
    /// What an integer of 1 stands for.
    pub step: f32,
}

pub struct Dense {
    pub shape: LayerShape,
    /// In each row.
    pub vectors: usize,
    /// A row for each output, and an even number of them.
    pub rows: Vec<Vector>,
    /// For each row, what an integer of 1 stands for, and the bias.
    pub steps_and_biases: Vec<[f32; 2]>,
}

impl Packed {
    pub fn new(weights: &Weights) -> Self {
        let Layers { input, trunk, policy_hidden, policy, value } = weights.layers();
        Self {
            input: InputLayer::new(&input, weights.shape.features, weights.shape.activation),
            trunk: trunk.iter().map(Dense::new).collect(),
            policy_hidden: policy_hidden.iter().map(Dense::new).collect(),
            policy: Dense::new(&policy),
            value: Dense::new(&value),
        }
    }
}

impl InputLayer {
    fn new(layer: &Layer<'_>, features: Features, activation: Activation) -> Self {
        // A power of two leaves the weights of a model that was saved on a grid exact.
        let step = libm::exp2f(libm::ceilf(libm::log2f(greatest_sum(layer) / FULL_SCALE)));
        let strips = layer.shape.outputs.div_ceil(Strip::UNITS);
        let [rows, bias] = [layer.weight, layer.bias].map(|matrix| {
            let mut rows: Vec<Strip> = zeroed_vec(matrix.rows * strips);
            for (index, row) in rows.chunks_exact_mut(strips).enumerate() {
                round(matrix.row(index), step, cast_slice_mut(row));
            }
            rows
        });
        Self { features, activation, strips, rows, bias, step }
    }
}

/// A bound on the size of any unit's sum, and at least 1. A position has a bucket for each tiger, one
/// stage, and perhaps any of the other features.
fn greatest_sum(&Layer { weight, bias, .. }: &Layer<'_>) -> f32 {
    let reach = |rows: std::ops::Range<usize>| {
        let (mut above, mut below) = (vec![0.0_f32; weight.columns], vec![0.0_f32; weight.columns]);
        for row in rows {
            for ((above, below), &term) in above.iter_mut().zip(&mut below).zip(weight.row(row)) {
                (*above, *below) = (*above + term.max(0.0), *below - term.min(0.0));
            }
        }
        Vec::from_iter(above.into_iter().zip(below).map(|(above, below)| above.max(below)))
    };
    let larger = |a: Vec<f32>, b: Vec<f32>| a.into_iter().zip(b).map(|(a, b)| a.max(b)).collect();
    let buckets = (0..THREATENED).step_by(POINTS).map(|first| reach(first..first + POINTS));
    let stages = (STAGE..RULES).map(|row| reach(row..row + 1));
    let [bucket, stage] =
        [buckets.reduce(larger), stages.reduce(larger)].map(Option::unwrap_or_default);
    let (board, rest) = (reach(THREATENED..STAGE), reach(RULES..weight.rows));
    let sum = |unit: usize| {
        MOST_TIGERS * bucket[unit]
            + stage[unit]
            + board[unit]
            + rest[unit]
            + bias.values[unit].abs()
    };
    (0..weight.columns).map(sum).fold(1.0, f32::max)
}

impl Dense {
    fn new(Layer { shape, weight, bias }: &Layer<'_>) -> Self {
        let (vectors, outputs) = (shape.inputs.div_ceil(16), shape.outputs.next_multiple_of(2));
        let (mut rows, mut steps_and_biases) =
            (zeroed_vec(outputs * vectors), vec![[0.0; 2]; outputs]);
        for (output, row) in rows.chunks_exact_mut(vectors).take(shape.outputs).enumerate() {
            // The sizes of a row's integers add up to less than 2¹⁶, so its sum fits 32 bits.
            let sizes = weight.row(output).iter().map(|weight| weight.abs());
            let (total, most) =
                sizes.fold((0.0, 1e-20_f32), |(total, most), size| (total + size, most.max(size)));
            let step = (total / 64_000.0).max(most / FULL_SCALE);
            round(weight.row(output), step, cast_slice_mut::<Vector, _>(row));
            steps_and_biases[output] = [step, bias.values[output]];
        }
        Self { shape: shape.clone(), vectors, rows, steps_and_biases }
    }
}

/// Writes each number as the nearest multiple of `step`.
#[inline(always)]
pub fn round(numbers: &[f32], step: f32, integers: &mut [i16]) {
    let factor = step.recip();
    for (integer, number) in integers.iter_mut().zip(numbers) {
        *integer = (number * factor + ROUNDER).to_bits() as i16;
    }
}
