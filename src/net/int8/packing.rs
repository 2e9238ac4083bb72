//! Rounds weights to integers, laid out in the order that the forward pass reads them.

use std::array::from_fn;

use bytemuck::pod_collect_to_vec;

use super::{Floats, PANEL, Quads, Words};
use crate::net::features::FEATURES;
use crate::net::{Matrix, Weights};

pub struct Layers {
    /// The width, in panels.
    pub panels: usize,
    pub input: InputLayer,
    pub blocks: Vec<[Dense; 2]>,
    pub output: Dense,
}

pub struct InputLayer {
    /// For each panel: a row for each feature, and last the bias.
    pub rows: Vec<[Words; FEATURES + 1]>,
    pub scale: f32,
}

pub struct Dense {
    /// For each panel of outputs, for each quad of inputs.
    pub weights: Vec<Quads>,
    pub scales: Vec<Floats>,
    pub biases: Vec<Floats>,
}

impl Layers {
    pub fn pack(weights: &Weights) -> Self {
        let (layers, last) = (weights.layers(), weights.layers().len() - 1);
        let blocks = layers[1..last].as_chunks().0.iter();
        Self {
            panels: weights.shape.width.div_ceil(PANEL),
            input: InputLayer::pack(&layers[0]),
            blocks: blocks.map(|pair| pair.each_ref().map(Dense::pack)).collect(),
            output: Dense::pack(&layers[last]),
        }
    }
}

impl InputLayer {
    fn pack([weight, bias]: &[Matrix; 2]) -> Self {
        let entry = |row, column| match row {
            FEATURES => entry(bias, 0, column),
            _ => entry(weight, row, column),
        };
        // No sum of rows can overflow if the sum of all their magnitudes does not.
        let reach = |column| (0..=FEATURES).map(|row| entry(row, column).abs()).sum();
        let scale = (0..weight.columns).map(reach).fold(f32::MIN_POSITIVE, f32::max) / 32_600.0;
        let panel = |first: usize| {
            from_fn(|row| Words(from_fn(|unit| (entry(row, first + unit) / scale).round() as i16)))
        };
        Self { rows: (0..weight.columns).step_by(PANEL).map(panel).collect(), scale }
    }
}

impl Dense {
    fn pack([weight, bias]: &[Matrix; 2]) -> Self {
        let [inputs, outputs] = [weight.rows, weight.columns].map(|n| n.next_multiple_of(PANEL));
        // Without VNNI each two products are added in 16 bits, which holds 255 × 128. So two
        // weights of one sign may add up to 127, and one more by rounding.
        let pair_reach = |row, column| {
            let [a, b] = [row, row + 1].map(|row| entry(weight, row, column));
            (a + b).abs().max(a.abs()).max(b.abs())
        };
        let scale = |column| {
            (0..inputs).step_by(2).map(|row| pair_reach(row, column)).fold(1e-20, f32::max) / 127.0
        };
        let scales: Vec<f32> = (0..outputs).map(scale).collect();
        let biases: Vec<f32> = (0..outputs).map(|column| entry(bias, 0, column)).collect();
        let rounded =
            |row, column: usize| (entry(weight, row, column) / scales[column]).round() as i8;
        let quad = |row: usize, column: usize| {
            Quads(from_fn(|unit| from_fn(|input| rounded(row + input, column + unit))))
        };
        let panel = |column| (0..inputs).step_by(4).map(move |row| quad(row, column));
        Self {
            weights: (0..outputs).step_by(PANEL).flat_map(panel).collect(),
            scales: pod_collect_to_vec(&scales),
            biases: pod_collect_to_vec(&biases),
        }
    }
}

/// An entry, or the zero that pads a matrix to whole panels.
fn entry(matrix: &Matrix, row: usize, column: usize) -> f32 {
    let inside = row < matrix.rows && column < matrix.columns;
    if inside { matrix.values[row * matrix.columns + column] } else { 0.0 }
}
