//! What the network says about a position.

use super::math::{exp, finite};
use crate::engine::game::{ACTIONS, Move, Value};

/// A logit for each action, and the value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Prediction {
    pub logits: [f32; ACTIONS],
    value: Value,
}

/// The children's share of a softmax, less the tigers'. It is over a value head's two logits, of a
/// win for each of those sides, and a draw's 0.
#[inline(always)]
pub fn value_of(win_logits: [f32; 2]) -> Value {
    let (tigers, children) = (finite(win_logits[0]), finite(win_logits[1]));
    let highest = tigers.max(0.0).max(children);
    let [tigers, draw, children] =
        [exp(tigers - highest), exp(0.0 - highest), exp(children - highest)];
    let total = tigers + draw + children;
    Value(children / total - tigers / total)
}

impl Prediction {
    /// Every move is alike, and neither side is ahead.
    pub const BLANK: Self = Self { logits: [0.0; _], value: Value::DRAW };

    /// There must be a logit for each action.
    pub fn new(logits: &[f32], value: f32) -> Self {
        Self::of_shown(|action| logits[action], Value(finite(value).clamp(-1.0, 1.0)), false)
    }

    /// From the logits of a network that may have been shown the position's mirror image.
    #[inline(always)]
    pub fn of_shown(logit: impl Fn(usize) -> f32, value: Value, is_mirrored: bool) -> Self {
        let shown = |action| if is_mirrored { Move::mirrored_action(action) } else { action };
        Self { logits: std::array::from_fn(|action| logit(shown(action))), value }
    }

    /// Always finite, whatever the network gave.
    #[inline]
    pub fn logit(&self, legal: Move) -> f32 {
        finite(self.logits[legal.action()])
    }

    /// The first of the moves with the highest logit. There must be one.
    pub fn likeliest(&self, moves: &[Move]) -> Move {
        moves
            .iter()
            .copied()
            .fold(moves[0], |a, b| if self.logit(b) > self.logit(a) { b } else { a })
    }

    #[inline]
    pub const fn value(&self) -> Value {
        self.value
    }
}
