//! What the network is told about a position. Every feature is 0 or 1, and follows from the raw
//! board by matrix products and element-wise operations, as the exported graph needs.

use crate::game::{MAX_CHILDREN, Position, Side};

// Where each group starts. The first four have one feature for each point.
const TIGERS: usize = 0;
const CHILDREN: usize = 25;
const THREATENED: usize = 50;
const TIGER_ROOM: usize = 75;
/// For heights 2 to 5 in turn, the homes that hold at least that many.
const STACKS: usize = 100;
const TIGERS_TO_MOVE: usize = 120;
/// One feature for each number of children, from 0.
const CHILD_COUNT: usize = 121;

pub const FEATURES: usize = CHILD_COUNT + MAX_CHILDREN as usize + 1;

/// Visits the index of each feature that is 1.
#[inline(always)]
pub fn for_each_active(position: &Position, mut visit: impl FnMut(usize)) {
    let at = |start: usize, points: u32| u128::from(points) << start;
    let stacks = (0..4).fold(0, |all, level| all | position.homes_with(level + 2) << (5 * level));
    let active = at(TIGERS, position.tigers())
        | at(CHILDREN, position.children())
        | at(THREATENED, position.threatened())
        | at(TIGER_ROOM, position.tiger_room())
        | at(STACKS, stacks)
        | at(TIGERS_TO_MOVE, (position.to_move() == Side::Tigers).into());
    for (start, mut word) in [(0, active as u64), (64, (active >> 64) as u64)] {
        while word != 0 {
            visit(start + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
    visit(CHILD_COUNT + usize::from(position.child_count()));
}

/// One row of features for each position.
pub fn dense(positions: &[Position]) -> Vec<f32> {
    let mut rows = vec![0.0; positions.len() * FEATURES];
    for (position, row) in positions.iter().zip(rows.chunks_exact_mut(FEATURES)) {
        for_each_active(position, |feature| row[feature] = 1.0);
    }
    rows
}
