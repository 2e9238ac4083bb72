//! Plain sentences, derived from the results.

use std::fmt;

use super::Results;
use super::results::Measured;
use super::rule_sets::Family;
use crate::arena::Tally;
use crate::arena::interval::{share, wilson};
use crate::game::Side;
use crate::player::{Kind, Spec};
use crate::solve::Verdict;

/// With fewer distinct games than this, nothing is concluded.
const FEWEST_GAMES: usize = 10;

/// What one cell says about the advantage.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lean {
    TooFewGames,
    /// No game was won. That is no balance of chances, and is never called one.
    Drawn,
    /// Most games were drawn; of the rest, this side won more, at 95% confidence.
    MostlyDrawn(Option<Side>),
    /// This side won more, at 95% confidence.
    Ahead(Side),
    TooClose,
}

impl Lean {
    pub fn of(tally: &Tally) -> Self {
        let decided = tally.tigers + tally.children;
        let independent = decided * tally.distinct_games / tally.games.max(1);
        let leader = match wilson(share(tally.children, decided), independent) {
            [low, _] if low > 0.5 => Some(Side::Children),
            [_, high] if high < 0.5 => Some(Side::Tigers),
            _ => None,
        };
        match leader {
            _ if tally.distinct_games < FEWEST_GAMES => Self::TooFewGames,
            _ if decided == 0 => Self::Drawn,
            _ if tally.draws() > decided => Self::MostlyDrawn(leader),
            Some(side) => Self::Ahead(side),
            None => Self::TooClose,
        }
    }
}

impl fmt::Display for Lean {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooFewGames => f.write_str("there are too few distinct games to tell"),
            Self::Drawn => f.write_str("every game is drawn"),
            Self::MostlyDrawn(None) => f.write_str("most games are drawn"),
            Self::MostlyDrawn(Some(side)) => {
                write!(f, "most games are drawn, and the {side} win more of the rest")
            }
            Self::Ahead(side) => write!(f, "the {side} have the advantage"),
            Self::TooClose => f.write_str("neither side is shown to be ahead"),
        }
    }
}

/// A paragraph for each entry of the study's rule sets.
pub fn findings(results: &Results) -> Vec<String> {
    let players = &results.study.players;
    let paragraph = |(family, members): (&Family, Vec<Measured<'_>>)| match members.as_slice() {
        [only] => about_one(only, players),
        _ if family.sweeps_placements() => about_placements(family, &members, players),
        _ => about_a_sweep(family, &members, players),
    };
    results.families().map(paragraph).collect()
}

fn about_one(measured: &Measured<'_>, players: &[Spec]) -> String {
    let levels: Vec<_> =
        players.iter().zip(measured.equal_skill().map(|cell| &cell.tally)).collect();
    let Some(((strongest, tally), weaker)) = levels.split_last() else { return String::new() };
    let mut text = format!(
        "Under {}, with {strongest} on both sides, {}: of {} games the tigers won {} and the children {}.",
        measured.set.name,
        Lean::of(tally),
        tally.games,
        tally.tigers,
        tally.children
    );
    for (lean, names) in
        runs(weaker.iter().map(|(player, tally)| (Lean::of(tally), player.to_string())))
    {
        text += &format!(" With {}, {lean}.", listed(&names, "or"));
    }
    text.extend(
        measured.solved.map(|verdict| format!(" With perfect play, {}.", solved_clause(verdict))),
    );
    text
}

fn about_a_sweep(family: &Family, members: &[Measured<'_>], players: &[Spec]) -> String {
    let (option, top) = (family.swept.join(" and "), players.len() - 1);
    let leans = members.iter().filter_map(|member| {
        Some((Lean::of(&member.cell(top, top)?.tally), member.set.setting.clone()))
    });
    let clauses = runs(leans)
        .into_iter()
        .map(|(lean, settings)| format!("at {option} = {}, {lean}", listed(&settings, "or")));
    let mut text = format!(
        "Under {}, with {} on both sides: {}.",
        family.name,
        players[top],
        clauses.collect::<Vec<_>>().join("; ")
    );
    let evens = players.iter().enumerate().filter_map(|(level, player)| {
        let member = &members[most_even(members, level)?];
        let Tally { tigers, children, games, .. } = member.cell(level, level)?.tally;
        Some(format!("{} with {player} ({tigers} wins for the tigers and {children} for the children, of {games})", member.set.setting))
    });
    text += &match evens.collect::<Vec<_>>().as_slice() {
        [] => " No setting gave both sides a win, so none is called even.".into(),
        evens => format!(" The most even setting is {}.", listed(evens, "and")),
    };
    for (verdict, settings) in
        runs(members.iter().filter_map(|member| Some((member.solved?, member.set.setting.clone()))))
    {
        text += &format!(
            " With perfect play, at {} {}.",
            listed(&settings, "or"),
            solved_clause(verdict)
        );
    }
    text
}

fn about_placements(family: &Family, members: &[Measured<'_>], players: &[Spec]) -> String {
    let top = players.len() - 1;
    let leans = members
        .iter()
        .filter_map(|member| Some(Lean::of(&member.cell(top, top)?.tally).to_string()));
    let counted = |mut clauses: Vec<String>| {
        clauses.sort();
        let counts = clauses
            .chunk_by(|a, b| a == b)
            .map(|same| format!("from {} of {} placements {}", same.len(), members.len(), same[0]));
        counts.collect::<Vec<_>>().join("; ")
    };
    let mut text = format!(
        "Under {}, with {} on both sides: {}.",
        family.name,
        players[top],
        counted(leans.collect())
    );
    let solved =
        counted(members.iter().filter_map(|member| member.solved).map(solved_clause).collect());
    text.extend((!solved.is_empty()).then(|| format!(" With perfect play: {solved}.")));
    text
}

/// The member in which the side that wins less often wins most often. A setting that only draws,
/// or that only one side can win, is not even.
pub fn most_even(members: &[Measured<'_>], level: usize) -> Option<usize> {
    let tallies = members
        .iter()
        .enumerate()
        .filter_map(|(index, member)| Some((index, member.cell(level, level)?.tally)));
    let contested = tallies.filter(|(_, tally)| {
        tally.tigers.min(tally.children) > 0 && Lean::of(tally) != Lean::TooFewGames
    });
    let evenness = |tally: &Tally| {
        (tally.tigers.min(tally.children), std::cmp::Reverse(tally.tigers.abs_diff(tally.children)))
    };
    contested.max_by_key(|(_, tally)| evenness(tally)).map(|(index, _)| index)
}

/// For each level at which one side is ahead, what the other needs to win as often as it loses.
pub fn break_even(measured: &Measured<'_>, players: &[Spec]) -> Vec<String> {
    let sentence = |level: usize| {
        let Lean::Ahead(leader) = Lean::of(&measured.cell(level, level)?.tally) else {
            return None;
        };
        let trailing = leader.opponent();
        let meeting = |stronger| {
            if trailing == Side::Tigers {
                measured.cell(stronger, level)
            } else {
                measured.cell(level, stronger)
            }
        };
        meeting(level + 1)?;
        let breaks_even = |&stronger: &usize| {
            meeting(stronger)
                .is_some_and(|cell| cell.tally.wins(trailing) >= cell.tally.wins(leader))
        };
        let against = format!("Against {leader} played by {}", players[level]);
        let Some(stronger) = (level + 1..players.len()).find(breaks_even) else {
            return Some(format!(
                "{against}, no player on the ladder breaks even with the {trailing}."
            ));
        };
        let by_drawing = if meeting(stronger)?.tally.wins(trailing) == 0 {
            ", by drawing every game"
        } else {
            ""
        };
        let extra = extra_search(&players[level].kind, &players[stronger].kind);
        Some(format!(
            "{against}, the {trailing} break even with {}{extra}{by_drawing}.",
            players[stronger]
        ))
    };
    (0..players.len()).filter_map(sentence).collect()
}

fn extra_search(weaker: &Kind, stronger: &Kind) -> String {
    match (weaker, stronger) {
        (Kind::Heuristic { depth: less }, Kind::Heuristic { depth: more }) if more > less => {
            format!(" ({} plies deeper)", more - less)
        }
        (Kind::Rollouts { simulations: less }, Kind::Rollouts { simulations: more })
        | (
            Kind::Network { simulations: less @ 1.., .. },
            Kind::Network { simulations: more, .. },
        ) => {
            format!(
                " ({} times the search)",
                (10.0 * f64::from(*more) / f64::from(*less)).round() / 10.0
            )
        }
        _ => String::new(),
    }
}

fn solved_clause(verdict: Verdict) -> String {
    if verdict == Verdict::Draw { "it is a draw".into() } else { format!("the {verdict}") }
}

/// Gathers the names of neighbours that have the same finding.
fn runs<T: PartialEq + Copy>(items: impl Iterator<Item = (T, String)>) -> Vec<(T, Vec<String>)> {
    let items: Vec<_> = items.collect();
    items
        .chunk_by(|a, b| a.0 == b.0)
        .map(|run| (run[0].0, run.iter().map(|(_, name)| name.clone()).collect()))
        .collect()
}

fn listed(items: &[String], conjunction: &str) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => {
            format!("{} {conjunction} {last}", first.join(", "))
        }
        _ => items.concat(),
    }
}
