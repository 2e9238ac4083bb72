//! The forward pass, but for its integer products. It is plain loops, which are inlined into a
//! function for each set of instructions and become vector code there.

use bytemuck::{Zeroable, zeroed_vec};

use super::packing::{Dense, InputLayer, Layers};
use super::panels::{Bytes, CHUNK, Floats, PANEL, Quads, Sums};
use crate::engine::game::Position;
use crate::engine::net::Role;

/// Up to [`CHUNK`] positions to evaluate.
pub struct Pass<'a> {
    pub layers: &'a Layers,
    pub scratch: &'a mut Scratch,
    pub positions: &'a [Position],
    pub outputs: &'a mut [Floats],
}

/// A row of panels for each position.
pub struct Scratch {
    trunk: Vec<Floats>,
    hidden: Vec<Floats>,
    inputs: Inputs,
}

/// A layer's inputs as bytes.
struct Inputs {
    panels: usize,
    bytes: Vec<Bytes>,
    /// For each position, what a byte of 1 stands for.
    steps: Vec<f32>,
    sums: [Sums; CHUNK],
}

impl Scratch {
    pub fn new(panels: usize) -> Self {
        let size = CHUNK * panels;
        let inputs =
            Inputs { panels, bytes: zeroed_vec(size), steps: Vec::new(), sums: Zeroable::zeroed() };
        Self { trunk: zeroed_vec(size), hidden: zeroed_vec(size), inputs }
    }
}

impl Pass<'_> {
    /// `multiply` takes [`CHUNK`] rows of inputs, how many are in use, and the weights of one panel
    /// of outputs. It gives the sums for each row.
    #[inline(always)]
    pub fn run(self, multiply: impl Multiply) {
        let Scratch { trunk, hidden, inputs } = self.scratch;
        let used = self.positions.len() * inputs.panels;
        let (trunk, hidden) = (&mut trunk[..used], &mut hidden[..used]);
        for (position, row) in self.positions.iter().zip(trunk.chunks_exact_mut(inputs.panels)) {
            embed(&self.layers.input, position, row);
        }
        for layer in &self.layers.dense {
            inputs.quantise(if layer.role == Role::BlockSecond { hidden } else { trunk });
            match layer.role {
                Role::Input | Role::BlockFirst => {
                    inputs.apply(layer, multiply, hidden, |sum, _| relu(sum))
                }
                Role::BlockSecond => {
                    inputs.apply(layer, multiply, trunk, |sum, skip| relu(sum + skip))
                }
                Role::Output => inputs.apply(layer, multiply, self.outputs, |sum, _| sum),
            }
        }
    }
}

pub trait Multiply: Fn(&[Bytes], usize, &[Quads], &mut [Sums; CHUNK]) + Copy {}
impl<F: Fn(&[Bytes], usize, &[Quads], &mut [Sums; CHUNK]) + Copy> Multiply for F {}

#[inline(always)]
fn relu(x: f32) -> f32 {
    if x > 0.0 { x } else { 0.0 }
}

#[inline(always)]
fn embed(layer: &InputLayer, position: &Position, row: &mut [Floats]) {
    let active = layer.features.active(position);
    for (weights, floats) in layer.rows.chunks_exact(layer.features.count() + 1).zip(row) {
        let mut sums = weights[layer.features.count()].0;
        for &feature in &active {
            let added = &weights[usize::from(feature)].0;
            sums = std::array::from_fn(|unit| sums[unit].wrapping_add(added[unit]));
        }
        *floats = Floats(sums.map(|sum| f32::from(sum.max(0)) * layer.scale));
    }
}

impl Inputs {
    /// Scales each position's activations so that the largest is 255.
    #[inline(always)]
    fn quantise(&mut self, activations: &[Floats]) {
        // Adding this leaves the nearest integer in the low bits.
        const ROUNDER: f32 = 8_388_608.0;
        let rows = activations.chunks_exact(self.panels);
        self.steps.clear();
        for row in rows.clone() {
            // Floats that are not negative order as their bits do, and integers may be compared in any order.
            let bits: &[i32] = bytemuck::cast_slice(row);
            let most = bits.iter().copied().fold(1e-10_f32.to_bits() as i32, i32::max);
            self.steps.push(f32::from_bits(most as u32) / 255.0);
        }
        for ((row, bytes), step) in
            rows.zip(self.bytes.chunks_exact_mut(self.panels)).zip(&self.steps)
        {
            let factor = step.recip();
            for (floats, bytes) in row.iter().zip(bytes) {
                *bytes = Bytes(floats.0.map(|x| (x * factor + ROUNDER).to_bits() as u8));
            }
        }
    }

    /// `finish` takes each new sum and the output's old value.
    #[inline(always)]
    fn apply(
        &mut self,
        layer: &Dense,
        multiply: impl Multiply,
        outputs: &mut [Floats],
        finish: impl Fn(f32, f32) -> f32,
    ) {
        let panels = layer.weights.chunks_exact(self.panels * PANEL / 4);
        for (panel, weights) in panels.enumerate() {
            multiply(&self.bytes, self.steps.len(), weights, &mut self.sums);
            let (scales, biases) = (layer.scales[panel].0, layer.biases[panel].0);
            let rows = outputs.chunks_exact_mut(layer.scales.len());
            for ((row, sums), step) in rows.zip(&self.sums).zip(&self.steps) {
                let old = row[panel].0;
                row[panel].0 = std::array::from_fn(|unit| {
                    let sum = sums.0[unit] as f32 * step * scales[unit] + biases[unit];
                    finish(sum, old[unit])
                });
            }
        }
    }
}
