//! What a study of the tigers' placements supports. Among a hundred, some look good by chance alone.

use super::results::Measured;
use crate::arena::Tally;
use crate::engine::game::Side;

/// One level's games between equals, from all the placements.
pub fn pooled(members: &[Measured<'_>], level: usize) -> Tally {
    Tally::pooled(members.iter().filter_map(|member| Some(&member.cell(level, level)?.tally)))
}

/// The placements whose results differ from the others' by more than chance, each with the side that gains.
pub fn outstanding<'a>(members: &[Measured<'a>], level: usize) -> Vec<(Measured<'a>, Side)> {
    let stands_out = |(place, member): (usize, &Measured<'a>)| {
        let others = Tally::pooled(&[
            pooled(&members[..place], level),
            pooled(&members[place + 1..], level),
        ]);
        Some((*member, member.cell(level, level)?.tally.favours_beside(&others, members.len())?))
    };
    members.iter().enumerate().filter_map(stands_out).collect()
}
