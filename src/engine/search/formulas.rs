//! The formulas of "Policy improvement by planning with Gumbel". A Q is the value of a move,
//! as the side that makes it sees it.

use rand::RngExt;

use super::SearchSettings;
use crate::engine::random::Random;

/// A sample of Gumbel(0).
#[inline]
pub fn gumbel(random: &mut Random) -> f32 {
    let uniform = random.random::<f32>().max(1e-10);
    -libm::logf(-libm::logf(uniform))
}

/// v_mix, the value of moves not yet tried: the node's own estimate, moved towards the
/// prior-weighted mean of the tried moves as their visits grow.
#[inline]
pub fn mixed_value(estimate: f32, visits: f32, tried_mean: f32) -> f32 {
    (estimate + visits * tried_mean) / (1.0 + visits)
}

/// The slope of σ: the logits that one unit of value is worth, once values are rescaled to their
/// `range` at the node.
#[inline]
pub fn sigma_slope(most_visits: f32, range: f32, settings: &SearchSettings) -> f32 {
    (settings.visit_offset + most_visits) * settings.value_scale
        / range.max(settings.min_value_range)
}

/// Below the root, the move to visit is the one furthest behind its share of the improved policy.
#[inline]
pub fn visit_deficit(improved_policy: f32, visits: f32, all_visits: f32) -> f32 {
    improved_policy - visits / (1.0 + all_visits)
}

/// Ours, not the paper's: how much a move counts in its node's value when it is `gap` worse than
/// the best. A plain mean holds every blunder that the search tries against the side with more
/// ways to blunder, and training on such values compounds that.
#[inline]
pub fn backup_weight(gap: f32, settings: &SearchSettings) -> f32 {
    let spread = 1.0 + settings.backup_sharpness * gap;
    1.0 / (spread * spread)
}
