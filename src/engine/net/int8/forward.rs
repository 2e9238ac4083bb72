//! The forward pass, but for its integer products. It is plain loops, which are inlined into a
//! function for each set of instructions and become vector code there.

use std::array::from_fn;

use arrayvec::ArrayVec;
use bytemuck::{Zeroable, cast_slice_mut, zeroed_vec};

use super::packing::{Dense, Layers};
use super::panels::{Bytes, CHUNK, Floats, PANEL, Quads, Sums, Words};
use crate::engine::game::{MAX_MOVES, Position, Rules, Value};
use crate::engine::net::features::Changes;
use crate::engine::net::{LANES, Prediction, value_of};

/// Positions to evaluate.
pub struct Pass<'a> {
    pub layers: &'a Layers,
    pub scratch: &'a mut Scratch,
    pub positions: &'a [Position],
    pub rules: &'a Rules,
    pub wanted: Wanted<'a>,
}

pub enum Wanted<'a> {
    /// For up to [`CHUNK`] positions.
    Predictions(&'a mut [Prediction]),
    /// The values of a position's successors, from value heads that take the first layer.
    /// Only the trainer asks for them, and the engine for the web is smaller without.
    #[cfg(feature = "train")]
    ValuesAfter(&'a Position, &'a mut [Value]),
}

/// A row of panels for each position.
pub struct Scratch {
    /// Layers write to these in turn, so a residual layer finds its skip where it is to write.
    activations: [Vec<Floats>; 2],
    first_sums: Vec<Words>,
    inputs: Inputs,
}

/// A layer's inputs as bytes.
struct Inputs {
    panels: usize,
    bytes: Vec<Bytes>,
    /// For each position, what a byte of 0 stands for, and what each step above that adds.
    ranges: Vec<(f32, f32)>,
    sums: [Sums; CHUNK],
}

impl Scratch {
    pub fn new(panels: usize) -> Self {
        let size = CHUNK * panels;
        let inputs = Inputs {
            panels,
            bytes: zeroed_vec(size),
            ranges: Vec::new(),
            sums: Zeroable::zeroed(),
        };
        Self {
            activations: [zeroed_vec(size), zeroed_vec(size)],
            first_sums: zeroed_vec(panels),
            inputs,
        }
    }
}

impl Pass<'_> {
    /// `multiply` takes [`CHUNK`] rows of inputs, how many are in use, and the weights of one panel
    /// of outputs. It gives the sums for each row.
    #[inline(always)]
    pub fn run(self, multiply: impl Multiply) {
        let Self { layers, scratch, positions, rules, wanted } = self;
        match wanted {
            Wanted::Predictions(said) => scratch.predict(layers, positions, rules, multiply, said),
            #[cfg(feature = "train")]
            Wanted::ValuesAfter(parent, values) => {
                scratch.values(layers, parent, positions, rules, values)
            }
        }
    }
}

impl Scratch {
    #[inline(always)]
    fn predict(
        &mut self,
        layers: &Layers,
        positions: &[Position],
        rules: &Rules,
        multiply: impl Multiply,
        predictions: &mut [Prediction],
    ) {
        let Self { activations: [latest, earlier], first_sums, inputs } = self;
        let Layers { input, dense, in_trunk, value_heads, .. } = layers;
        let (count, mut panels) = (positions.len(), input.panels);
        for (position, row) in positions.iter().zip(latest.chunks_exact_mut(panels)) {
            input.sum(&input.features.active(position, rules), first_sums);
            input.activate(first_sums, &[], row);
        }
        let mut win_logits = ArrayVec::<_, CHUNK>::new();
        for (index, layer) in dense.iter().enumerate() {
            if index == *in_trunk {
                for (position, trunk) in positions.iter().zip(latest.chunks_exact(panels)) {
                    win_logits.push(value_heads.logits(position, trunk));
                }
            }
            let written = if index + 1 == dense.len() {
                cast_slice_mut(predictions)
            } else {
                &mut earlier[..]
            };
            inputs.apply(layer, &latest[..count * panels], multiply, written);
            std::mem::swap(latest, earlier);
            panels = layer.scales.len();
        }
        for (prediction, logits) in predictions.iter_mut().zip(win_logits) {
            prediction.set_value(value_of(logits));
        }
    }

    #[inline(always)]
    fn values(
        &mut self,
        layers: &Layers,
        parent: &Position,
        successors: &[Position],
        rules: &Rules,
        values: &mut [Value],
    ) {
        let Layers { input, value_heads, .. } = layers;
        let trunk = &mut self.activations[0][..input.panels];
        // A step passes the turn, and keeps the parity.
        let passed = parent.with_to_move(parent.to_move().opponent());
        let shared = input.features.of(&passed, parent.is_odd(), rules);
        input.sum(&shared.active(), &mut self.first_sums);
        let mut changes = Changes::new();
        let mut logits = [[0.0; MAX_MOVES.next_multiple_of(LANES)]; 2];
        for (place, position) in successors.iter().enumerate() {
            let own = input.features.of(position, position.is_odd(), rules);
            changes.clear();
            own.for_each_change(&shared, |change| changes.push(change));
            input.activate(&self.first_sums, &changes, trunk);
            [logits[0][place], logits[1][place]] = value_heads.logits(position, trunk);
        }
        // Many softmaxes at once become vector code.
        let [tigers, children] = logits.each_ref().map(|all| all.as_chunks::<LANES>().0);
        for (values, (tigers, children)) in
            values.chunks_mut(LANES).zip(tigers.iter().zip(children))
        {
            let mut all = [Value::DRAW; LANES];
            for lane in 0..LANES {
                all[lane] = value_of([tigers[lane], children[lane]]);
            }
            values.copy_from_slice(&all[..values.len()]);
        }
    }
}

pub trait Multiply: Fn(&[Bytes], usize, &[Quads], &mut [Sums; CHUNK]) + Copy {}
impl<F: Fn(&[Bytes], usize, &[Quads], &mut [Sums; CHUNK]) + Copy> Multiply for F {}

impl Inputs {
    /// Scales each position's activations so that the largest is 255, and the least or zero is 0.
    #[inline(always)]
    fn quantise(&mut self, activations: &[Floats], layer: &Dense) {
        // Adding this leaves the nearest integer in the low bits.
        const ROUNDER: f32 = 8_388_608.0;
        let (panels, is_signed) = (layer.input_panels(), layer.weight_sums.is_some());
        let rows = activations.chunks_exact(panels);
        self.panels = panels;
        self.ranges.clear();
        for row in rows.clone() {
            // Floats of one sign order by size as their bits do, and integers may be compared in any
            // order. Read as signed the positive ones come last, and as unsigned the negative ones.
            let bits: &[i32] = bytemuck::cast_slice(row);
            let most = bits.iter().copied().fold(1e-10_f32.to_bits() as i32, i32::max);
            let least =
                || bits.iter().map(|&bits| bits as u32).fold((-0.0_f32).to_bits(), u32::max);
            let least = if is_signed { f32::from_bits(least()) } else { 0.0 };
            self.ranges.push((least, (f32::from_bits(most as u32) - least) / 255.0));
        }
        let written = self.bytes.chunks_exact_mut(panels);
        for ((row, bytes), (least, step)) in rows.zip(written).zip(&self.ranges) {
            let factor = step.recip();
            for (floats, bytes) in row.iter().zip(bytes) {
                *bytes = Bytes(floats.0.map(|x| ((x - least) * factor + ROUNDER).to_bits() as u8));
            }
        }
    }

    /// For a residual layer, `outputs` must hold the skip.
    #[inline(always)]
    fn apply(
        &mut self,
        layer: &Dense,
        inputs: &[Floats],
        multiply: impl Multiply,
        outputs: &mut [Floats],
    ) {
        self.quantise(inputs, layer);
        let count = self.ranges.len();
        let outputs = &mut outputs[..count * layer.scales.len()];
        let quads = self.panels * PANEL / 4;
        for panel in 0..layer.scales.len() {
            let weights = &layer.weights[panel * quads..][..quads];
            multiply(&self.bytes[..CHUNK * self.panels], count, weights, &mut self.sums);
            let (scales, biases) = (layer.scales[panel].0, layer.biases[panel].0);
            let rows = outputs.chunks_exact_mut(layer.scales.len());
            for ((row, (least, step)), sums) in rows.zip(&self.ranges).zip(&self.sums) {
                let mut new: [f32; PANEL] =
                    from_fn(|unit| sums.0[unit] as f32 * step * scales[unit] + biases[unit]);
                if let Some(weight_sums) = &layer.weight_sums {
                    new = from_fn(|unit| new[unit] + least * weight_sums[panel].0[unit]);
                }
                if layer.is_residual {
                    new = from_fn(|unit| new[unit] + row[panel].0[unit]);
                }
                row[panel].0 = new;
            }
        }
        if let Some(activation) = layer.activation {
            activation.apply(cast_slice_mut(outputs));
        }
    }
}
