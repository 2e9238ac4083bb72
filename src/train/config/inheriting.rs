//! The weights that a run takes over from its parent.

use crate::engine::game::MAX_CHILDREN;
use crate::engine::net::features::{CHILD_COUNT, ODD_CHILD_COUNT, PHASES, STACKS, TIGERS_TO_MOVE};
use crate::engine::net::{Features, Model, Weights};

/// They see the rules, which have no effect yet. More children than the parent ever met are at first
/// judged as the most that it did, and higher stacks as its highest.
pub fn weights_of(parent: &Model) -> Weights {
    let mut weights = parent.weights.with_features(Features::Rules);
    if parent.varied.iter().any(|option| option == "children") {
        return weights;
    }
    let (most, capacity) =
        (usize::from(parent.trained_for.children), usize::from(parent.trained_for.home_capacity()));
    let [input, .., heads, heads_bias] = &mut weights.matrices[..] else { return weights };
    let outputs_a_count = 2 * PHASES / (usize::from(MAX_CHILDREN) + 1);
    for count in most + 1..=usize::from(MAX_CHILDREN) {
        for first in [CHILD_COUNT, ODD_CHILD_COUNT] {
            let known = input.row(first + most).to_vec();
            input.row_mut(first + count).copy_from_slice(&known);
        }
        for row in heads.values.chunks_exact_mut(2 * PHASES).chain([&mut heads_bias.values[..]]) {
            row.copy_within(
                outputs_a_count * most..outputs_a_count * (most + 1),
                outputs_a_count * count,
            );
        }
    }
    if parent.varied.iter().all(|option| option != "home_capacity") {
        (STACKS + 5 * (capacity - 1)..TIGERS_TO_MOVE)
            .for_each(|stack| input.row_mut(stack).fill(0.0));
    }
    weights
}
