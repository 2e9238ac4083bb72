//! What the network says about a position.

use bytemuck::{Pod, Zeroable};

use serde::{Deserialize, Serialize};

use crate::engine::game::{ACTIONS, Move, Value};

/// A logit for each action, then three outputs for the [`ValueHead`].
pub const OUTPUTS: usize = ACTIONS + 3;
/// The output for the practical value.
pub const PRACTICAL: usize = ACTIONS + 1;
/// Far beyond any logit of a sane network.
const LOGIT_LIMIT: f32 = 1e4;

/// How the last three outputs make the one number that is the value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ValueHead {
    /// The third share of their softmax, less the first. Version 1 models name none, and have this.
    #[default]
    SoftmaxDifference,
    /// The tanh of the first. The other two are padding.
    Tanh,
    /// As the first kind, with 0 for the second output, which a softmax can spare. The tanh of that
    /// output is the practical value: how games go on from here when the children are fallible.
    WithPractical,
}

impl ValueHead {
    /// The value, and its derivative by each of the three outputs.
    #[inline]
    pub fn value_and_slopes(self, outputs: [f32; 3]) -> (f32, [f32; 3]) {
        let [first, second, third] = outputs.map(finite);
        match self {
            Self::Tanh => {
                let value = tanh(first);
                (value, [1.0 - value * value, 0.0, 0.0])
            }
            Self::SoftmaxDifference | Self::WithPractical => {
                let has_second = f32::from(self == Self::SoftmaxDifference);
                let second = has_second * second;
                let highest = first.max(second).max(third);
                let weights = [first, second, third].map(|output| exp(output - highest));
                let total = weights[0] + weights[1] + weights[2];
                let [low, middle, high] = weights.map(|weight| weight / total);
                let value = high - low;
                (value, [low * (-1.0 - value), -has_second * middle * value, high * (1.0 - value)])
            }
        }
    }
}

/// A logit for each action, the value, the practical value, and 1 if there is one. It is as large
/// as the outputs, so that a pass can write them here and [`Self::finish`] them in place.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Prediction(pub [f32; OUTPUTS]);

impl Prediction {
    /// There must be a logit for each action.
    pub fn new(logits: &[f32], value: f32) -> Self {
        let mut prediction = Self::zeroed();
        prediction.0[..ACTIONS].copy_from_slice(logits);
        prediction.0[ACTIONS] = finite(value).clamp(-1.0, 1.0);
        prediction
    }

    pub fn from_outputs(outputs: &[f32], head: ValueHead) -> Self {
        let mut prediction = Self::zeroed();
        prediction.0.copy_from_slice(outputs);
        prediction.finish(head);
        prediction
    }

    /// Replaces the value head's outputs with the values.
    #[inline]
    pub fn finish(&mut self, head: ValueHead) {
        self.0[ACTIONS] = head.value_and_slopes([0, 1, 2].map(|n| self.0[ACTIONS + n])).0;
        let practical = (head == ValueHead::WithPractical).then(|| Value(tanh(self.0[PRACTICAL])));
        self.set_practical(practical);
    }

    #[inline]
    pub fn set_practical(&mut self, practical: Option<Value>) {
        self.0[PRACTICAL] = practical.unwrap_or_default().0;
        self.0[PRACTICAL + 1] = f32::from(practical.is_some());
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

    /// Only a network that has learned it has one.
    #[inline]
    pub fn practical(&self) -> Option<Value> {
        (self.0[PRACTICAL + 1] > 0.0).then_some(Value(self.0[PRACTICAL]))
    }
}

#[inline]
pub fn tanh(output: f32) -> f32 {
    let small = exp(-2.0 * finite(output).abs());
    ((1.0 - small) / (1.0 + small)).copysign(output)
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
