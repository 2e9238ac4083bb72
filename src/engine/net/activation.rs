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
    pub const LEAKY_SLOPE: f32 = 0.1;

    pub const fn name(self) -> &'static str {
        ["relu", "leaky", "squared"][self as usize]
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

    /// Turns the gradient of the `outputs` into that of the sums that gave them.
    #[inline(always)]
    pub fn pass_back(self, gradient: &mut [f32], outputs: &[f32]) {
        let pairs = gradient.iter_mut().zip(outputs);
        match self {
            Self::Relu => pairs.for_each(|(term, &output)| *term *= f32::from(output > 0.0)),
            Self::Leaky => pairs.for_each(|(term, &output)| {
                *term *= if output > 0.0 { 1.0 } else { Self::LEAKY_SLOPE };
            }),
            Self::Squared => pairs.for_each(|(term, &output)| {
                *term *= if output < 1.0 { 2.0 * output.sqrt() } else { 0.0 };
            }),
        }
    }
}
