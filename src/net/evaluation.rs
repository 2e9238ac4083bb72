//! What the network says about a position.

use bytemuck::{Pod, Zeroable};

use crate::game::{ACTIONS, Move, Value};

/// A logit for each action, then one each for a tigers' win, a draw and a children's win.
pub const OUTPUTS: usize = ACTIONS + 3;
/// Far beyond any logit of a sane network.
const LOGIT_LIMIT: f32 = 1e4;

#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Evaluation(pub [f32; OUTPUTS]);

impl Evaluation {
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

    /// The chances of a tigers' win, a draw and a children's win.
    #[inline]
    fn chances(&self) -> [f32; 3] {
        let logits = [0, 1, 2].map(|result| finite(self.0[ACTIONS + result]));
        let highest = logits[0].max(logits[1]).max(logits[2]);
        let weights = logits.map(|logit| exp(logit - highest));
        let total = weights[0] + weights[1] + weights[2];
        weights.map(|weight| weight / total)
    }

    #[inline]
    pub fn value(&self) -> Value {
        let [tigers, _, children] = self.chances();
        Value(children - tigers)
    }
}

#[inline]
fn finite(logit: f32) -> f32 {
    // NaN fails the comparison.
    if logit > -LOGIT_LIMIT { logit.min(LOGIT_LIMIT) } else { -LOGIT_LIMIT }
}

/// eˣ for a softmax, where x ≤ 0. It is never below e⁻⁴⁰, so that products of two stay normal
/// numbers; it inlines; and unlike the system's, it gives the same bits on every machine.
#[inline]
pub fn exp(x: f32) -> f32 {
    // Adding this leaves the nearest integer in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let x = if x > -40.0 { x } else { -40.0 };
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let square = r * r;
    let series = (1.0 + r) + square * ((0.5 + r / 6.0) + square * (1.0 / 24.0 + r * (1.0 / 120.0)));
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}
