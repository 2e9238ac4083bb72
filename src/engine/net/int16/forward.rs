//! The forward pass, from the input layer's sums to the value and the policy.

use std::array::from_fn;

use bytemuck::{cast_slice, cast_slice_mut, zeroed_vec};

use super::accumulator::{Accumulator, Changes};
use super::packing::{Dense, FULL_SCALE, InputLayer, Packed, Strip, Vector, round};
use crate::engine::game::{ACTIONS, MAX_MOVES, Position, Rules, Side, Value};
use crate::engine::net::features::{Planes, bits};
use crate::engine::net::{Activation, Prediction, value_of};

/// So many softmaxes at once become vector code.
const LANES: usize = 8;

/// Takes inputs and two rows of weights, one after the other, and gives the two dot products.
pub trait Dots: Fn(&[Vector], &[Vector]) -> [i32; 2] + Copy {}
impl<F: Fn(&[Vector], &[Vector]) -> [i32; 2] + Copy> Dots for F {}

/// Positions to evaluate.
pub struct Pass<'a> {
    pub packed: &'a Packed,
    pub scratch: &'a mut Scratch,
    pub positions: &'a [Position],
    pub rules: &'a Rules,
    pub wanted: Wanted<'a>,
}

pub enum Wanted<'a> {
    Predictions(&'a mut Vec<Prediction>),
    /// The positions are this one's successors, and only their values are wanted.
    ValuesAfter(&'a Position, &'a mut [Value]),
}

pub struct Scratch {
    accumulator: Accumulator,
    changes: Changes,
    units: Units,
}

/// The outputs of the latest layer.
struct Units {
    integers: Vec<Strip>,
    /// What an integer of 1 stands for.
    step: f32,
    /// A hidden layer's sums, its inputs, and the inputs of the layer before.
    floats: [Vec<f32>; 3],
}

impl Scratch {
    pub fn new(Packed { input, trunk, policy_hidden, .. }: &Packed) -> Self {
        let hidden = trunk.iter().chain(policy_hidden);
        let strips = hidden.map(|layer| layer.shape.outputs.div_ceil(Strip::UNITS));
        let integers = zeroed_vec(strips.fold(input.strips, usize::max));
        let units = Units { integers, step: 0.0, floats: Default::default() };
        Self { accumulator: Accumulator::new(input), changes: Changes::default(), units }
    }
}

impl Pass<'_> {
    #[inline(always)]
    pub fn run(self, dots: impl Dots) {
        let Self { packed, scratch, positions, rules, wanted } = self;
        match wanted {
            Wanted::Predictions(predictions) => {
                for position in positions {
                    predictions.push(scratch.predict(packed, position, rules, dots));
                }
            }
            Wanted::ValuesAfter(parent, values) => {
                let logits = scratch.logits_after(packed, parent, positions, rules, dots);
                let [tigers, children] = logits.each_ref().map(|all| all.as_chunks::<LANES>().0);
                for ((values, tigers), children) in
                    values.chunks_mut(LANES).zip(tigers).zip(children)
                {
                    let mut all = [Value::DRAW; LANES];
                    for lane in 0..LANES {
                        all[lane] = value_of([tigers[lane], children[lane]]);
                    }
                    values.copy_from_slice(&all[..values.len()]);
                }
            }
        }
    }
}

impl Scratch {
    #[inline(always)]
    fn predict(
        &mut self,
        packed: &Packed,
        position: &Position,
        rules: &Rules,
        dots: impl Dots,
    ) -> Prediction {
        let (input, Self { accumulator, changes, units }) = (&packed.input, self);
        let (planes, is_mirrored) =
            (Planes::new(&input.features.shown(position)), input.features.mirrors(position));
        accumulator.move_to(input, &input.features.of(&planes, rules), is_mirrored, changes);
        changes.clear();
        units.activate(input, &accumulator.sums, changes);
        units.pass_through(&packed.trunk, dots);
        let value = value_of(units.outputs(&packed.value, planes.value_head(), dots));
        units.pass_through(&packed.policy_hidden, dots);
        let (first, mut logits) =
            (ACTIONS * position.to_move() as usize, [[0.0; 2]; ACTIONS.div_ceil(2)]);
        for (pair, logits) in logits.iter_mut().enumerate() {
            *logits = units.outputs(&packed.policy, first / 2 + pair, dots);
        }
        Prediction::of_shown(|action| logits.as_flattened()[first % 2 + action], value, is_mirrored)
    }

    /// For each successor in turn, the logits of a win for the tigers, and those of a win for the children.
    #[inline(always)]
    fn logits_after(
        &mut self,
        packed: &Packed,
        parent: &Position,
        successors: &[Position],
        rules: &Rules,
        dots: impl Dots,
    ) -> [[f32; MAX_MOVES.next_multiple_of(LANES)]; 2] {
        let (input, Self { accumulator, changes, units }) = (&packed.input, self);
        // A child's move leaves the buckets as they are, so all of them start from the parent's sums.
        let shared = (parent.to_move() == Side::Children).then(|| {
            let planes = Planes { tigers_to_move: 1, ..Planes::new(&input.features.shown(parent)) };
            input.features.of(&planes, rules)
        });
        if let Some(shared) = &shared {
            accumulator.move_to(input, shared, input.features.mirrors(parent), changes);
        }
        let mut logits = [[0.0; _]; 2];
        for (place, position) in successors.iter().enumerate() {
            let planes = Planes::new(&input.features.shown(position));
            let own = input.features.of(&planes, rules);
            if let Some(shared) = &shared {
                changes.clear();
                for bucket in bits(shared.buckets) {
                    changes.note_children(bucket, shared.children, own.children);
                }
                changes.note_singles(shared, &own);
            } else {
                accumulator.move_to(input, &own, input.features.mirrors(position), changes);
                changes.clear();
            }
            units.activate(input, &accumulator.sums, changes);
            units.pass_through(&packed.trunk, dots);
            [logits[0][place], logits[1][place]] =
                units.outputs(&packed.value, planes.value_head(), dots);
        }
        logits
    }
}

impl Units {
    /// Becomes the input layer's outputs, once some of the features behind `sums` have changed.
    #[cfg_attr(target_arch = "wasm32", inline(never))]
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn activate(&mut self, layer: &InputLayer, sums: &[Strip], changes: &Changes) {
        self.step = layer.step;
        for (strip, (Strip(units), &sums)) in self.integers.iter_mut().zip(sums).enumerate() {
            let Strip(sums) = changes.applied(layer, strip, sums);
            if layer.activation == Activation::Relu {
                *units = from_fn(|unit| sums[unit].max(0));
            } else {
                *units = sums;
            }
        }
        if layer.activation != Activation::Relu {
            for Strip(units) in &mut self.integers[..layer.strips] {
                let mut floats: [f32; Strip::UNITS] =
                    from_fn(|unit| f32::from(units[unit]) * layer.step);
                layer.activation.apply(&mut floats);
                round(&floats, layer.step, units);
            }
        }
    }

    /// Outputs 2 × `pair` and the next, before any activation.
    #[inline(always)]
    fn outputs(&self, layer: &Dense, pair: usize, dots: impl Dots) -> [f32; 2] {
        let inputs = &cast_slice(&self.integers)[..layer.vectors];
        let sums = dots(inputs, &layer.rows[2 * pair * layer.vectors..][..2 * layer.vectors]);
        from_fn(|place| {
            let [step, bias] = layer.steps_and_biases[2 * pair + place];
            sums[place] as f32 * (step * self.step) + bias
        })
    }

    /// Each hidden layer's outputs are scaled for this position alone, so that the largest is full scale.
    #[cfg_attr(target_arch = "wasm32", inline(never))]
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn pass_through(&mut self, layers: &[Dense], dots: impl Dots) {
        let Some(first) = layers.first() else { return };
        let [mut sums, mut latest, mut earlier] = std::mem::take(&mut self.floats);
        latest.clear();
        if layers.get(1).is_some_and(|second| second.shape.is_residual) {
            let inputs: &[i16] = &cast_slice(&self.integers)[..first.shape.inputs];
            latest.extend(inputs.iter().map(|&unit| f32::from(unit) * self.step));
        }
        for layer in layers {
            sums.resize(layer.steps_and_biases.len(), 0.0);
            for (pair, sums) in sums.as_chunks_mut().0.iter_mut().enumerate() {
                *sums = self.outputs(layer, pair, dots);
            }
            layer.shape.finish(&mut sums, &earlier);
            // Sizes order as their bits do, and integers may be compared in any order.
            let largest = sums.iter().map(|sum| sum.abs().to_bits()).fold(0, u32::max);
            self.step = f32::from_bits(largest).max(1e-10) / FULL_SCALE;
            round(&sums, self.step, cast_slice_mut(&mut self.integers));
            (earlier, latest, sums) = (latest, sums, earlier);
        }
        self.floats = [sums, latest, earlier];
    }
}
