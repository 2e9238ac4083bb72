//! The weights that a run takes over from its parent.

use crate::engine::game::MAX_CHILDREN;
use crate::engine::net::features::{COUNTS, STACKS, STAGE, STAGES, VALUE_HEADS};
use crate::engine::net::{Model, Weights};

/// More children than the parent ever met are at first judged as the most that it did, and higher stacks
/// as its highest.
pub fn weights_of(parent: &Model) -> Weights {
    let mut weights = parent.weights.clone();
    let varied = |option: &str| parent.varied.iter().any(|each| each == option);
    let [input, .., heads, heads_bias] = &mut weights.matrices[..] else { return weights };
    if varied("children") {
        return weights;
    }
    let most = usize::from(parent.trained_for.children);
    let outputs = 2 * VALUE_HEADS / STAGES;
    for parity in [0, COUNTS] {
        for stage in parity + most + 1..=parity + usize::from(MAX_CHILDREN) {
            let known = parity + most;
            copy_block(&mut input.values, input.columns, STAGE + known, STAGE + stage);
            copy_block(&mut heads.values, outputs * heads.columns, known, stage);
            copy_block(&mut heads_bias.values, outputs, known, stage);
        }
    }
    if !varied("home_capacity") {
        let unmet = STACKS + 5 * (usize::from(parent.trained_for.home_capacity()) - 1)..STAGE;
        unmet.for_each(|stack| input.row_mut(stack).fill(0.0));
    }
    weights
}

fn copy_block(values: &mut [f32], size: usize, from: usize, to: usize) {
    values.copy_within(size * from..size * (from + 1), size * to);
}
