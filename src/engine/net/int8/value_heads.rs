//! The value heads. They are cheap and must be exact, so they run in float32. Their weights are
//! rounded to 16 bits, as a page holds them.

use std::array::from_fn;

use super::panels::{Floats, PANEL};
use super::scales::{self, nearest};
use crate::engine::game::Position;
use crate::engine::net::features::phase;
use crate::engine::net::{LANES, Layer, total};

pub struct ValueHeads(Vec<Head>);

struct Head {
    /// For each panel of inputs, the weights of each logit.
    weights: Vec<[Floats; 2]>,
    biases: [f32; 2],
}

impl ValueHeads {
    pub fn pack(&Layer { weight, bias, .. }: &Layer<'_>, scale: f32) -> Self {
        let entry = |row: usize, column: usize| {
            nearest(scales::entry(weight, row, column) / scale) as f32 * scale
        };
        let head = |first: usize| {
            let columns = [first, first + 1];
            let panel = |row: usize| {
                columns.map(|column| Floats(from_fn(|unit| entry(row + unit, column))))
            };
            let weights = (0..weight.rows).step_by(PANEL).map(panel).collect();
            Head { weights, biases: columns.map(|column| bias.values[column]) }
        };
        Self((0..weight.columns).step_by(2).map(head).collect())
    }

    /// Of a win for the tigers, and for the children.
    #[inline(always)]
    pub fn logits(&self, position: &Position, trunk: &[Floats]) -> [f32; 2] {
        let Head { weights, biases } = &self.0[phase(position)];
        let (mut first, mut second) = ([0.0; LANES], [0.0; LANES]);
        for (inputs, [of_first, of_second]) in trunk.iter().zip(weights) {
            add_products(&mut first, inputs, of_first);
            add_products(&mut second, inputs, of_second);
        }
        [total(first) + biases[0], total(second) + biases[1]]
    }
}

#[inline(always)]
fn add_products(sums: &mut [f32; LANES], Floats(a): &Floats, Floats(b): &Floats) {
    for (lane, sum) in sums.iter_mut().enumerate() {
        let product = |part: usize| a[LANES * part + lane] * b[LANES * part + lane];
        *sum += (product(0) + product(1)) + (product(2) + product(3));
    }
}
