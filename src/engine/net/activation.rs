//! What a hidden unit makes of its sum.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Activation {
    #[default]
    Relu,
    /// A ReLU that keeps [`Self::LEAKY_SLOPE`] of a negative sum, so that no unit can die.
    Leaky,
    /// The sum, clipped to 0..1 and then squared.
    Squared,
}

impl Activation {
    pub const NAMES: [(&str, Self); 3] =
        [("relu", Self::Relu), ("leaky", Self::Leaky), ("squared", Self::Squared)];
    pub const LEAKY_SLOPE: f32 = 0.1;

    pub const fn can_be_negative(self) -> bool {
        matches!(self, Self::Leaky)
    }

    /// Replaces each sum with its activation. The choice is made outside the loops, so that they
    /// become vector code.
    #[inline(always)]
    pub fn apply(self, sums: &mut [f32]) {
        let sums = sums.iter_mut();
        match self {
            Self::Relu => sums.for_each(|sum| *sum = sum.max(0.0)),
            Self::Leaky => sums.for_each(|sum| *sum = sum.max(Self::LEAKY_SLOPE * *sum)),
            Self::Squared => sums.for_each(|sum| {
                let clipped = sum.clamp(0.0, 1.0);
                *sum = clipped * clipped;
            }),
        }
    }
}
