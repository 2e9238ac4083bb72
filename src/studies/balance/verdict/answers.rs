//! A verdict in plain sentences.

use super::super::findings::{listed, runs, score};
use super::super::lean::Lean;
use super::super::results::{Measured, Recommendation};
use super::{BestPlay, FAIR_LEVEL, LEVELS};
use crate::engine::game::{Rules, Side};
use crate::solve::SolvedResult;

const fn in_words(result: Option<SolvedResult>) -> &'static str {
    match result {
        Some(SolvedResult::Tigers) => "the tigers win",
        Some(SolvedResult::Draw) => "it is a draw",
        Some(SolvedResult::Children) => "the children win",
        None => "the result is unknown",
    }
}

pub fn best_play(best: &BestPlay) -> String {
    format!("With best play {}.", in_words(best.result))
}

pub fn by_skill(measured: &Measured<'_>) -> String {
    let leans = measured
        .equal_skill()
        .zip(1..)
        .map(|(cell, level)| (Lean::of(&cell.tally), format!("{level}")));
    let sentences = runs(leans).into_iter().map(|(lean, levels)| match &levels[..] {
        all if all.len() == LEVELS.len() => format!("At every level {lean}."),
        [first, .., last] if levels.len() > 2 => format!("At levels {first} to {last} {lean}."),
        few => format!("At {} {lean}.", numbered(few)),
    });
    sentences.collect::<Vec<_>>().join(" ")
}

fn numbered(levels: &[String]) -> String {
    format!("level{} {}", if levels.len() == 1 { "" } else { "s" }, listed(levels, "and"))
}

pub fn fair_game(rules: &Rules, pick: Option<&Recommendation>) -> String {
    let between = format!("between casual players (level {FAIR_LEVEL})");
    let Some(pick) = pick.filter(|pick| pick.tally.games > 0) else {
        return format!(
            "No small change makes it fair {between}. `laohu balance fair` looks further."
        );
    };
    let (changes, games) = (changes(&pick.rules, rules), score(&pick.tally));
    match (pick.is_confirmed, pick.rules == *rules) {
        (true, true) => format!("It is fair as it is {between}: {games}."),
        (true, false) => {
            format!("The smallest change that makes it fair {between}: {changes}. Then {games}.")
        }
        (false, true) => format!("No small change makes it fairer {between}: {games}."),
        (false, false) => format!(
            "No small change makes it quite fair {between}. The nearest: {changes}. Then {games}."
        ),
    }
}

/// How rules differ from `base`, as a player would say it.
fn changes(rules: &Rules, base: &Rules) -> String {
    let in_words = |change: String| match change.split_once('=').unwrap_or_default() {
        ("children", count) => format!("there are {count} children"),
        ("resign_below", count) => format!("the children lose with fewer than {count}"),
        ("first", side) => format!("the {side} move first"),
        ("home_win", "true") => "the tigers also win on the homes".into(),
        ("home_win", _) => "the tigers do not win on the homes".into(),
        ("jump_stacks", "true") => "stacks can be jumped".into(),
        ("jump_stacks", _) => "stacks cannot be jumped".into(),
        ("must_capture", "true") => "a tiger who can eat must eat".into(),
        ("must_capture", _) => "a tiger need not eat".into(),
        ("retreat", "never") => "children never step back".into(),
        ("retreat", "not-home") => "children never go back home".into(),
        ("retreat", _) => "children may step back".into(),
        _ => change.clone(),
    };
    listed(&Vec::from_iter(rules.differences(base).into_iter().map(in_words)), "and")
}

/// What the second rule set changes beside the first.
pub fn comparison([first, second]: [&Measured<'_>; 2], [before, after]: [&BestPlay; 2]) -> String {
    let mut text = format!("If {}: ", changes(&second.set.rules, &first.set.rules));
    text += &match (before.result, after.result) {
        (Some(before), Some(after)) if before == after => {
            format!("with best play {}, as before.", in_words(Some(after)))
        }
        (before, after) => {
            format!("with best play {}, where before {}.", in_words(after), in_words(before))
        }
    };
    let gains: Vec<Option<Side>> = (first.equal_skill().zip(second.equal_skill()))
        .map(|(before, after)| after.tally.favours_beside(&before.tally, LEVELS.len()))
        .collect();
    for side in Side::BOTH {
        let levels = gains.iter().zip(1..).filter(|(gainer, _)| **gainer == Some(side));
        let levels = Vec::from_iter(levels.map(|(_, level)| format!("{level}")));
        if !levels.is_empty() {
            text += &format!(" It helps the {side} at {}.", numbered(&levels));
        }
    }
    if gains.iter().all(Option::is_none) {
        text += " At no level do the games differ by more than chance.";
    }
    text
}
