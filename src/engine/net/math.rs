//! Functions that give the same bits on every machine, and a finite result for any input.

use arrayvec::ArrayVec;

use crate::engine::game::MAX_MOVES;

/// Far beyond any logit of a sane network.
const LOGIT_LIMIT: f32 = 1e4;

#[inline(always)]
pub fn finite(logit: f32) -> f32 {
    // NaN fails the comparison.
    if logit > -LOGIT_LIMIT { logit.min(LOGIT_LIMIT) } else { -LOGIT_LIMIT }
}

/// Adding this leaves the nearest integer in the low bits.
pub const ROUNDER: f32 = 12_582_912.0;

/// eˣ for a softmax, where x ≤ 0. It is never below e⁻⁴⁰, so that products of two stay normal
/// numbers; it inlines; and unlike the system's, it gives the same bits on every machine.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    let x = if x > -40.0 { x } else { -40.0 };
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let square = r * r;
    let series = (1.0 + r) + square * ((0.5 + r / 6.0) + square * (1.0 / 24.0 + r * (1.0 / 120.0)));
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}

/// The softmax of a logit for each move.
#[inline]
pub fn softmax(logits: impl Iterator<Item = f32>) -> ArrayVec<f32, MAX_MOVES> {
    let mut shares: ArrayVec<f32, MAX_MOVES> = logits.collect();
    let highest = shares.iter().fold(f32::MIN, |a, &b| if b > a { b } else { a });
    shares.iter_mut().for_each(|share| *share = exp(*share - highest));
    let scale = shares.iter().sum::<f32>().recip();
    shares.iter_mut().for_each(|share| *share *= scale);
    shares
}

/// A dot product keeps so many separate sums, which lets the compiler vectorise without changing the
/// order of any.
const LANES: usize = 16;

#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, rest_of_a), (b, rest_of_b)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    total(sums) + rest_of_a.iter().zip(rest_of_b).map(|(a, b)| a * b).sum::<f32>()
}

/// Inlined, this would lead the compiler to split the loop before it into pairs of lanes.
#[inline(never)]
fn total(sums: [f32; LANES]) -> f32 {
    let four: [f32; 4] =
        std::array::from_fn(|n| (sums[n] + sums[n + 8]) + (sums[n + 4] + sums[n + 12]));
    (four[0] + four[2]) + (four[1] + four[3])
}
