//! The results of some starts, as `laohu solve` finds them in some minutes each.

use super::{Lengths, SolvedResult};
use crate::engine::game::Rules;

/// Under a move limit of at least this, a win of unknown length is taken to fit. No win in the usual game
/// takes more than 224 plies.
pub const AMPLE_PLIES: u32 = Rules::TWO_TIGERS.max_plies;

/// Beside the usual game with fewer children, whose lengths are known too.
const RECORDED: [(&str, SolvedResult); 7] = [
    ("two-tigers-fixed", SolvedResult::Children),
    ("two-tigers-home", SolvedResult::Children),
    ("two-tigers,must_capture=true", SolvedResult::Children),
    ("two-tigers,retreat=never", SolvedResult::Children),
    ("two-tigers,retreat=not-home", SolvedResult::Children),
    ("three-tigers", SolvedResult::Draw),
    ("three-tigers,ban_fixed_triangle=false", SolvedResult::Draw),
];

/// The start's result with best play and under the move limit, if it is on record.
pub fn known_result(rules: &Rules) -> Option<SolvedResult> {
    let is = |other: Rules| Rules { max_plies: rules.max_plies, ..other } == *rules;
    if is(Rules { children: rules.children, ..Rules::TWO_TIGERS }) {
        let start =
            known_lengths().into_iter().find(|each| each.children == rules.children)?.start?;
        let is_late = start.plies.is_some_and(|plies| plies > rules.max_plies);
        return Some(if is_late { SolvedResult::Draw } else { start.value });
    }
    let (_, result) = RECORDED.into_iter().find(|(name, _)| name.parse().is_ok_and(is))?;
    (result == SolvedResult::Draw || rules.max_plies >= AMPLE_PLIES).then_some(result)
}

/// The `distances` of `laohu solve --distances --json`, for the usual game.
pub fn known_lengths() -> Vec<Lengths> {
    serde_json::from_str(include_str!("two-tigers-lengths.json")).unwrap_or_default()
}
