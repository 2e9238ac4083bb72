//! What one step of each layer's integer weights is worth.

use super::panels::PANEL;
use crate::engine::net::features::MOST_ACTIVE;
use crate::engine::net::{Layer, Matrix, Weights};

pub struct Scales {
    pub input: f32,
    /// The value heads' weights have 16 bits, as the input layer's do.
    pub heads: f32,
    /// For each later layer, for each of its outputs, in whole panels.
    pub dense: Vec<Vec<f32>>,
}

impl Scales {
    pub fn of(weights: &Weights) -> Self {
        let layers = weights.layers();
        Self {
            input: input_scale(&layers[0]),
            heads: heads_scale(weights.value_layer().weight),
            dense: layers[1..].iter().map(|layer| dense_scales(layer.weight)).collect(),
        }
    }
}

/// No sum of active rows can overflow if the sum of the largest magnitudes does not.
fn input_scale(&Layer { weight, bias, .. }: &Layer<'_>) -> f32 {
    let by_unit = weight.transposed();
    let reach = |unit: usize| {
        let mut sizes: Vec<f32> = by_unit.row(unit).iter().map(|value| value.abs()).collect();
        let (largest, ..) = sizes.select_nth_unstable_by(MOST_ACTIVE, |a, b| b.total_cmp(a));
        // Whole numbers add up the same in any order.
        let thousandths: u64 =
            largest.iter().map(|size| u64::from((1e3 * size).ceil() as u32)).sum();
        thousandths as f32 / 1e3 + bias.values[unit].abs()
    };
    (0..weight.columns).map(reach).fold(1e-20, f32::max) / 32_600.0
}

fn heads_scale(weight: &Matrix) -> f32 {
    weight.values.iter().map(|value| value.abs()).fold(1e-20, f32::max) / 32_600.0
}

/// Without VNNI each two products are added in 16 bits, which holds 255 × 128. So two weights of
/// one sign may add up to 127, and one more by rounding.
fn dense_scales(weight: &Matrix) -> Vec<f32> {
    let pair_reach = |row, column| {
        let [a, b] = [row, row + 1].map(|row| entry(weight, row, column));
        (a + b).abs().max(a.abs()).max(b.abs())
    };
    let scale = |column| {
        (0..weight.rows).step_by(2).map(|row| pair_reach(row, column)).fold(1e-20, f32::max) / 127.0
    };
    (0..weight.columns.next_multiple_of(PANEL)).map(scale).collect()
}

/// An entry, or the zero that pads a matrix to whole panels.
pub fn entry(matrix: &Matrix, row: usize, column: usize) -> f32 {
    let inside = row < matrix.rows && column < matrix.columns;
    if inside { matrix.values[row * matrix.columns + column] } else { 0.0 }
}

/// Unlike `f32::round`, this needs no call into the maths library.
pub fn nearest(value: f32) -> i32 {
    (value + 0.5_f32.copysign(value)) as i32
}

impl Weights {
    /// With each later layer's weights on the steps of one byte, so that a search runs this very network.
    /// Policy layers learn large weights that nearly cancel, and rounding them moves a probability by up to a fifth.
    pub fn on_byte_steps(mut self) -> Self {
        let dense = self.shape.layers().len() - 1;
        for [weight, _] in self.matrices.as_chunks_mut().0.iter_mut().skip(1).take(dense) {
            let (scales, mut by_output) = (dense_scales(weight), weight.transposed());
            for (weights, scale) in by_output.values.chunks_mut(weight.rows).zip(scales) {
                weights.chunks_mut(2).for_each(|pair| round_pair(pair, scale));
            }
            *weight = by_output.transposed();
        }
        self
    }
}

/// Their sum is rounded too, so that the pair which sets the scale goes on setting the same one.
fn round_pair(pair: &mut [f32], scale: f32) {
    let (sum, place) = (
        nearest(pair.iter().sum::<f32>() / scale),
        usize::from(pair[pair.len() - 1].abs() > pair[0].abs()),
    );
    let larger = nearest(pair[place] / scale);
    pair.fill((sum - larger).clamp(-127, 127) as f32 * scale);
    pair[place] = larger as f32 * scale;
}
