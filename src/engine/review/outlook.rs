//! The result that a search's value stands for.
//!
//! Values are discounted, so a sure but distant win is near 0, and the size of a fall says little:
//! from 0.6 to 0.3 is still a win, while from 0.1 to 0.02 is a win thrown away.

use crate::engine::game::Side;

/// Just above the shipped two-tiger model's values for most draws. Its longest wins are little
/// higher, and would hover about a higher line.
const CHILDREN_WIN: f32 = 0.03;
/// The tigers' wins are short, and so far from 0.
const TIGERS_WIN: f32 = -0.4;
/// A value that hovers about one of those lines crosses it by less.
const LEAST_LOSS: f32 = 0.01;

/// The side that wins, if either does.
pub fn outlook(value: f32) -> Option<Side> {
    if value > CHILDREN_WIN {
        Some(Side::Children)
    } else {
        (value < TIGERS_WIN).then_some(Side::Tigers)
    }
}

/// Whether a move that cost its side `loss` changed the result.
pub fn has_turned(value_before: f32, value: f32, loss: f32) -> bool {
    loss > LEAST_LOSS && outlook(value_before) != outlook(value)
}
