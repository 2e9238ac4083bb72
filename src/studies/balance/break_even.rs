//! How much more search the side that is behind needs.

use super::results::Measured;
use super::standing::Standing;
use crate::engine::agent::{Kind, Spec};
use crate::engine::game::Side;
use crate::engine::text::count_of;

/// For each level at which one side is ahead, what the other needs to win as often as it loses.
pub fn break_even(measured: &Measured<'_>, players: &[Spec]) -> Vec<String> {
    let sentence = |level: usize| {
        let Standing::Ahead(leader) = Standing::of(&measured.cell(level, level)?.tally) else {
            return None;
        };
        let trailing = leader.opponent();
        let meeting = |stronger| match trailing {
            Side::Tigers => measured.cell(stronger, level),
            Side::Children => measured.cell(level, stronger),
        };
        meeting(level + 1)?;
        let breaks_even = |&stronger: &usize| {
            meeting(stronger).is_some_and(|cell| {
                cell.tally.forfeits() == 0 && cell.tally.wins(trailing) >= cell.tally.wins(leader)
            })
        };
        let against = format!("Against {leader} played by {}", players[level]);
        let Some(stronger) = (level + 1..players.len()).find(breaks_even) else {
            return Some(format!(
                "{against}, no player on the ladder breaks even with the {trailing}."
            ));
        };
        let has_won = meeting(stronger)?.tally.wins(trailing) > 0;
        let (player, how) =
            (&players[stronger], if has_won { "" } else { ", by drawing every game" });
        let extra = extra_search(&players[level].kind, &player.kind);
        Some(format!("{against}, the {trailing} break even with {player}{extra}{how}."))
    };
    (0..players.len()).filter_map(sentence).collect()
}

fn extra_search(weaker: &Kind, stronger: &Kind) -> String {
    let times = |less: u32, more: u32| {
        format!(" ({} times the search)", (10.0 * f64::from(more) / f64::from(less)).round() / 10.0)
    };
    match (weaker, stronger) {
        (Kind::Heuristic { depth: less }, Kind::Heuristic { depth: more }) if more > less => {
            format!(" ({} deeper)", count_of(more - less, "ply"))
        }
        (Kind::Rollouts { simulations: less }, Kind::Rollouts { simulations: more }) => {
            times(*less, *more)
        }
        (Kind::Network { options: less, .. }, Kind::Network { options: more, .. })
            if !less.is_bare() =>
        {
            times(less.search.simulations, more.search.simulations)
        }
        _ => String::new(),
    }
}
