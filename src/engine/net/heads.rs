//! What the last layer's outputs mean: the policy, the value, and perhaps a practical value.

use serde::{Deserialize, Serialize};

use super::math::{exp, finite, tanh};
use crate::engine::game::ACTIONS;

/// A logit for each action, then three outputs for the [`Heads`].
pub const OUTPUTS: usize = ACTIONS + 3;
/// The output whose tanh is the practical value.
pub const PRACTICAL: usize = ACTIONS + 1;

/// The outputs that a value head's two logits take the place of.
pub const WIN_LOGITS: [usize; 2] = [ACTIONS, ACTIONS + 2];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heads {
    pub value: ValueHead,
    /// The practical value is how games go on from here when the children are fallible.
    pub has_practical: bool,
}

/// How the last three outputs make the one number that is the value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ValueHead {
    /// The third share of their softmax, less the first. It leaves no room for a practical value.
    SoftmaxDifference,
    /// The tanh of the first.
    Tanh,
    /// As the first kind, with 0 in place of the second output, which a softmax can spare.
    WinLoss,
}

impl ValueHead {
    #[inline]
    pub fn value(self, outputs: [f32; 3]) -> f32 {
        let [first, second, third] = outputs.map(finite);
        let second = match self {
            Self::Tanh => return tanh(first),
            Self::SoftmaxDifference => second,
            Self::WinLoss => 0.0,
        };
        let highest = first.max(second).max(third);
        let weights = [first, second, third].map(|output| exp(output - highest));
        let total = weights[0] + weights[1] + weights[2];
        weights[2] / total - weights[0] / total
    }
}

/// The heads as formats before version 3 name them. Version 1 names none, and has the first.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EarlierHeads {
    #[default]
    SoftmaxDifference,
    Tanh,
    WithPractical,
}

impl From<EarlierHeads> for Heads {
    fn from(earlier: EarlierHeads) -> Self {
        let (value, has_practical) = match earlier {
            EarlierHeads::SoftmaxDifference => (ValueHead::SoftmaxDifference, false),
            EarlierHeads::Tanh => (ValueHead::Tanh, false),
            EarlierHeads::WithPractical => (ValueHead::WinLoss, true),
        };
        Self { value, has_practical }
    }
}
