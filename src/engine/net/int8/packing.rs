//! Rounds weights to integers, laid out in the order that the forward pass reads them.

use std::array::from_fn;

use bytemuck::pod_collect_to_vec;

use super::panels::{Floats, PANEL, Quads, Words};
use super::scales::{Scales, entry, nearest};
use super::value_heads::ValueHeads;
use crate::engine::net::{Activation, Features, Layer, Matrix, Meaning, Weights};

/// How the 4 × 64 weights of one [`Quads`] lie in memory.
#[derive(Clone, Copy)]
pub enum Order {
    /// Each output's four weights together, for instructions that add up four products.
    ByOutput,
    /// Each input's 64 weights together.
    ByInput,
}

pub struct Layers {
    /// The widest layer's outputs, in panels.
    pub panels: usize,
    pub input: InputLayer,
    /// Every layer after the first.
    pub dense: Vec<Dense>,
    /// How many of those belong to the trunk.
    pub in_trunk: usize,
    pub value_heads: ValueHeads,
    pub meaning: Meaning,
}

pub struct InputLayer {
    pub features: Features,
    pub panels: usize,
    /// For each panel: a row for each feature, and last the bias.
    pub rows: Vec<Words>,
    pub scale: f32,
    pub activation: Option<Activation>,
}

pub struct Dense {
    pub is_residual: bool,
    pub activation: Option<Activation>,
    /// For each panel of outputs, for each quad of inputs.
    pub weights: Vec<Quads>,
    pub scales: Vec<Floats>,
    pub biases: Vec<Floats>,
    /// Where inputs can be negative: each output's sum if every input were 1.
    pub weight_sums: Option<Vec<Floats>>,
}

impl Layers {
    pub fn pack(weights: &Weights, scales: &Scales, order: Order) -> Self {
        let layers = weights.layers();
        let widest = layers.iter().map(|layer| layer.shape.outputs).max().unwrap_or_default();
        let dense = layers.windows(2).zip(&scales.dense).map(|(pair, scales)| {
            let is_signed = pair[0].shape.activation.is_none_or(Activation::can_be_negative);
            Dense::pack(&pair[1], scales, is_signed, order)
        });
        Self {
            panels: widest.div_ceil(PANEL),
            input: InputLayer::pack(&layers[0], scales.input, weights.shape.features),
            dense: dense.collect(),
            in_trunk: weights.shape.trunk_depth() - 1,
            value_heads: ValueHeads::pack(&weights.value_layer(), scales.heads),
            meaning: weights.meaning,
        }
    }
}

impl InputLayer {
    fn pack(
        &Layer { ref shape, weight, bias }: &Layer<'_>,
        scale: f32,
        features: Features,
    ) -> Self {
        let words = |matrix: &Matrix, row: usize, first: usize| {
            let mut words = Words([0; PANEL]);
            let pairs = words.0.iter_mut().zip(&matrix.row(row)[first..]);
            pairs.for_each(|(word, weight)| *word = nearest(weight / scale) as i16);
            words
        };
        let panel = |first: usize| {
            let rows = (0..weight.rows).map(move |row| words(weight, row, first));
            rows.chain([words(bias, 0, first)])
        };
        let rows = (0..weight.columns).step_by(PANEL).flat_map(panel).collect();
        Self {
            features,
            panels: weight.columns.div_ceil(PANEL),
            rows,
            scale,
            activation: shape.activation,
        }
    }
}

impl Dense {
    pub const fn input_panels(&self) -> usize {
        self.weights.len() / self.scales.len() / (PANEL / 4)
    }

    fn pack(
        &Layer { ref shape, weight, bias }: &Layer<'_>,
        scales: &[f32],
        is_signed: bool,
        order: Order,
    ) -> Self {
        let [inputs, outputs] = [weight.rows, weight.columns].map(|n| n.next_multiple_of(PANEL));
        let biases: Vec<f32> = (0..outputs).map(|column| entry(bias, 0, column)).collect();
        let rounded = |row, column| nearest(entry(weight, row, column) / scales[column]);
        let weight_sum = |column: usize| {
            (0..inputs).map(|row| rounded(row, column)).sum::<i32>() as f32 * scales[column]
        };
        let weight_sums = || pod_collect_to_vec(&Vec::from_iter((0..outputs).map(weight_sum)));
        Self {
            is_residual: shape.is_residual,
            activation: shape.activation,
            weight_sums: is_signed.then(weight_sums),
            weights: quads(inputs, outputs, order, &rounded),
            scales: pod_collect_to_vec(scales),
            biases: pod_collect_to_vec(&biases),
        }
    }
}

/// For each panel of outputs, for each quad of inputs. `entry` takes a row and a column.
fn quads(
    inputs: usize,
    outputs: usize,
    order: Order,
    entry: &impl Fn(usize, usize) -> i32,
) -> Vec<Quads> {
    let quad = |row: usize, column: usize| {
        let weight = |place: usize| match order {
            Order::ByOutput => entry(row + place % 4, column + place / 4),
            Order::ByInput => entry(row + place / PANEL, column + place % PANEL),
        };
        Quads(from_fn(|four| from_fn(|one| weight(4 * four + one) as i8)))
    };
    let panel = |column| (0..inputs).step_by(4).map(move |row| quad(row, column));
    (0..outputs).step_by(PANEL).flat_map(panel).collect()
}
