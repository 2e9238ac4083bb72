//! What the network says about a position.

use bytemuck::{Pod, Zeroable};

use super::math::{exp, finite};
use crate::engine::game::{ACTIONS, Move, Value};

/// A logit for each action, and then the value. It fills whole vectors, so that a pass can write
/// the policy straight into it.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Prediction(pub [f32; ACTIONS.next_multiple_of(64)]);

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
    pub const BLANK: Self = Self([0.0; _]);

    /// There must be a logit for each action.
    pub fn new(logits: &[f32], value: f32) -> Self {
        let mut prediction = Self::zeroed();
        prediction.0[..ACTIONS].copy_from_slice(logits);
        prediction.set_value(Value(finite(value).clamp(-1.0, 1.0)));
        prediction
    }

    /// Always finite, whatever the network gave.
    #[inline]
    pub fn logit(&self, legal: Move) -> f32 {
        finite(self.0[legal.action()])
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
        Value(self.0[ACTIONS])
    }

    #[inline]
    pub const fn set_value(&mut self, value: Value) {
        self.0[ACTIONS] = value.0;
    }
}
