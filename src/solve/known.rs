//! The results of the presets' starts, as `laohu solve` finds them in some minutes each.

use super::{Lengths, SolvedResult};
use crate::engine::game::Rules;

/// The start's result with best play, for a preset, or `two-tigers` with fewer children.
pub fn known_result(rules: &Rules) -> Option<SolvedResult> {
    // Best play ignores the move limit.
    let is = |other: Rules| Rules { max_plies: rules.max_plies, ..other } == *rules;
    let with_as_many = Rules { children: rules.children, ..Rules::TWO_TIGERS };
    match rules.children {
        6..=11 if is(with_as_many) => Some(SolvedResult::Draw),
        12..=14 if is(with_as_many) => Some(SolvedResult::Children),
        _ if is(Rules::THREE_TIGERS) => Some(SolvedResult::Draw),
        _ => Rules::PRESETS
            .into_iter()
            .any(|(_, preset)| is(preset))
            .then_some(SolvedResult::Children),
    }
}

/// The `distances` of `laohu solve --distances --json`, for the usual game.
pub fn known_lengths() -> Vec<Lengths> {
    serde_json::from_str(include_str!("two-tigers-lengths.json")).unwrap_or_default()
}
