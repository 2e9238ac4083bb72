//! Plain sentences, derived from the results.

use super::lean::{Lean, evenness};
use super::results::Measured;
use super::rule_sets::Family;
use super::{Results, placements};
use crate::arena::Tally;
use crate::engine::agent::Spec;
use crate::engine::game::Side;
use crate::solve::SolvedResult;

/// With less of the decided games than this for the weaker side, no setting is called even.
const LEAST_EVEN: f64 = 0.25;

/// The headline, the recommendations and the findings, for a terminal.
pub fn summary(results: &Results) -> String {
    [findings(results), vec![headline(results)], recommendations(results)].concat().join("\n\n")
}

/// The answer in one sentence: how the first rule set, or the first entry's, turns out as the
/// players get better.
pub fn headline(results: &Results) -> String {
    let (study, Some((family, members))) = (&results.study, results.families().next()) else {
        return String::new();
    };
    let top = study.players.len() - 1;
    let (name, leans): (_, Vec<(Lean, String)>) = match members.as_slice() {
        [only] => {
            let leans = only
                .equal_skill()
                .map(|cell| (Lean::of(&cell.tally), study.label(cell.matchup[0])));
            (only.set.name.as_str(), leans.collect())
        }
        _ if family.sweeps_placements() => {
            let leans = (0..=top)
                .map(|level| (Lean::of(&placements::pooled(&members, level)), study.label(level)));
            (family.name.as_str(), leans.collect())
        }
        _ => {
            let mut all: Vec<Lean> = members
                .iter()
                .filter_map(|each| Some(Lean::of(&each.cell(top, top)?.tally)))
                .collect();
            all.sort_by_key(ToString::to_string);
            let counts = all
                .chunk_by(|a, b| a == b)
                .map(|same| format!("in {} of {} {}", same.len(), all.len(), same[0]));
            let counts = counts.collect::<Vec<_>>().join("; ");
            return format!(
                "Among the rule sets of {}, with {} on both sides: {counts}.",
                family.name,
                study.name(top)
            );
        }
    };
    let clauses = runs(leans.into_iter()).into_iter();
    let clauses = clauses
        .map(|(lean, labels)| format!("with {} on both sides, {lean}", listed(&labels, "or")));
    format!("Under {name}: {}.", clauses.collect::<Vec<_>>().join("; "))
}

/// For each player, the rules to play by: a search's pick, or else the most even in the study.
pub fn recommendations(results: &Results) -> Vec<String> {
    let study = &results.study;
    let sentence = |level: usize, rules: &dyn std::fmt::Display, tally: &Tally| {
        format!("For {}, play {rules}: {}.", study.name(level), score(tally))
    };
    if study.is_search() {
        let each = (0..study.players.len()).map(|level| {
            let Some(pick) = results.recommended.iter().find(|pick| pick.level == level) else {
                return format!("For {} nothing is concluded, since games were forfeited.", study.name(level));
            };
            let warning = " These are only the nearest to fair that were found, and fell short on fresh games.";
            sentence(level, &pick.rules, &pick.tally) + if pick.is_confirmed { "" } else { warning }
        });
        return each.collect();
    }
    let best = (0..study.players.len()).filter_map(|level| {
        let choices =
            results.families().flat_map(|(family, members)| match family.sweeps_placements() {
                true => placements::outstanding(&members, level)
                    .into_iter()
                    .map(|(member, _)| member)
                    .collect(),
                false => members,
            });
        let all: Vec<Measured<'_>> = choices.collect();
        let measured = &all[most_even(&all, level)?];
        Some(sentence(level, &measured.set.name, &measured.cell(level, level)?.tally))
    });
    let none = "No rule set here lets both sides win often. `laohu balance fair` searches for some that do.";
    Some(best.collect::<Vec<_>>()).filter(|found| !found.is_empty()).unwrap_or(vec![none.into()])
}

pub fn score(tally: &Tally) -> String {
    format!(
        "of {} games the tigers won {} and the children {}",
        tally.games, tally.tigers, tally.children
    )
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
        "Under {}, with {strongest} on both sides, {}: {}.",
        measured.set.name,
        Lean::of(tally),
        score(tally)
    );
    for (lean, names) in
        runs(weaker.iter().map(|(player, tally)| (Lean::of(tally), player.to_string())))
    {
        text += &format!(" With {}, {lean}.", listed(&names, "or"));
    }
    if let Some(verdict) = measured.exact() {
        text += &format!(" With perfect play, {}.", solved_clause(verdict));
    }
    text
}

fn about_a_sweep(family: &Family, members: &[Measured<'_>], players: &[Spec]) -> String {
    let (option, top) = (family.swept.join(" and "), players.len() - 1);
    let leans = members
        .iter()
        .filter_map(|member| Some((Lean::of(&member.cell(top, top)?.tally), member.set.setting())));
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
        let score = score(&member.cell(level, level)?.tally);
        Some(format!("{} with {player} ({score})", member.set.setting()))
    });
    text += &match evens.collect::<Vec<_>>().as_slice() {
        [] => " In no setting did both sides win often, so none is called even.".into(),
        evens => format!(" The most even setting is {}.", listed(evens, "and")),
    };
    for (verdict, settings) in
        runs(members.iter().filter_map(|member| Some((member.exact()?, member.set.setting()))))
    {
        text += &format!(
            " With perfect play, at {} {}.",
            listed(&settings, "or"),
            solved_clause(verdict)
        );
    }
    text
}

pub fn about_placements(family: &Family, members: &[Measured<'_>], players: &[Spec]) -> String {
    let top = players.len() - 1;
    let counted = |mut clauses: Vec<String>| {
        clauses.sort();
        let counts = clauses
            .chunk_by(|a, b| a == b)
            .map(|same| format!("from {} of {} placements {}", same.len(), members.len(), same[0]));
        counts.collect::<Vec<_>>().join("; ")
    };
    let (all, outstanding) =
        (placements::pooled(members, top), placements::outstanding(members, top));
    let mut text = format!(
        "Under {}, with {} on both sides, {}: {}.",
        family.name,
        players[top],
        Lean::of(&all),
        score(&all)
    );
    for side in Side::BOTH {
        let better = outstanding.iter().filter(|&&(_, gains)| gains == side);
        let names = Vec::from_iter(better.map(|(member, _)| member.set.setting()));
        if !names.is_empty() {
            text +=
                &format!(" The {side} do better than elsewhere from {}.", listed(&names, "and"));
        }
    }
    if outstanding.is_empty() {
        text += " No placement differs from the rest by more than chance.";
    }
    let solved = counted(members.iter().filter_map(Measured::exact).map(solved_clause).collect());
    if !solved.is_empty() {
        text += &format!(" With perfect play: {solved}.");
    }
    text
}

/// The member in which the side that wins less often wins most often. A setting that mostly draws,
/// or that one side nearly always wins, is not even.
pub fn most_even(members: &[Measured<'_>], level: usize) -> Option<usize> {
    let tallies = members
        .iter()
        .enumerate()
        .filter_map(|(index, member)| Some((index, member.cell(level, level)?.tally)));
    let contested =
        tallies.filter(|(_, tally)| evenness(tally).is_some_and(|share| share >= LEAST_EVEN));
    let merit = |tally: &Tally| {
        (tally.tigers.min(tally.children), std::cmp::Reverse(tally.tigers.abs_diff(tally.children)))
    };
    contested.max_by_key(|(_, tally)| merit(tally)).map(|(index, _)| index)
}

fn solved_clause(verdict: SolvedResult) -> String {
    if verdict == SolvedResult::Draw { "it is a draw".into() } else { format!("the {verdict}") }
}

/// Gathers the names of neighbours that have the same finding.
pub fn runs<T: PartialEq + Copy>(
    items: impl Iterator<Item = (T, String)>,
) -> Vec<(T, Vec<String>)> {
    let items: Vec<_> = items.collect();
    items
        .chunk_by(|a, b| a.0 == b.0)
        .map(|run| (run[0].0, run.iter().map(|(_, name)| name.clone()).collect()))
        .collect()
}

pub fn listed(items: &[String], conjunction: &str) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => {
            format!("{} {conjunction} {last}", first.join(", "))
        }
        _ => items.concat(),
    }
}
