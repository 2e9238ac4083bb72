//! Plain sentences, derived from the results.

use itertools::Itertools;

use super::results::Measured;
use super::rule_sets::Family;
use super::standing::{Standing, evenness};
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
    let (name, standings): (_, Vec<(Standing, String)>) = match members.as_slice() {
        [only] => {
            let standings = only
                .equal_skill()
                .map(|cell| (Standing::of(&cell.tally), study.label(cell.matchup[0])));
            (only.set.name.as_str(), standings.collect())
        }
        _ if family.sweeps_placements() => {
            let standings = (0..=top).map(|level| {
                (Standing::of(&placements::pooled(&members, level)), study.label(level))
            });
            (family.name.as_str(), standings.collect())
        }
        _ => {
            let tallies = members.iter().filter_map(|each| Some(each.cell(top, top)?.tally));
            let all = tallies.map(|tally| Standing::of(&tally).to_string()).sorted().collect_vec();
            let clause = |(count, standing)| format!("in {count} of {} {standing}", all.len());
            let counts = all.iter().dedup_with_count().map(clause).join("; ");
            let (name, player) = (&family.name, study.name(top));
            return format!(
                "Among the rule sets of {name}, with {player} on both sides: {counts}."
            );
        }
    };
    let clause = |(standing, players)| format!("with {players} on both sides, {standing}");
    format!("Under {name}: {}.", alternatives(standings.into_iter()).map(clause).join("; "))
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
        let mut all = Vec::new();
        for (family, members) in results.families() {
            match family.sweeps_placements() {
                true => {
                    all.extend(placements::outstanding(&members, level).iter().map(|each| each.0))
                }
                false => all.extend(members),
            }
        }
        let measured = &all[most_even(&all, level)?];
        Some(sentence(level, &measured.set.name, &measured.cell(level, level)?.tally))
    });
    let none = "No rule set here lets both sides win often. `laohu balance fair` searches for some that do.";
    Some(best.collect::<Vec<_>>()).filter(|found| !found.is_empty()).unwrap_or(vec![none.into()])
}

pub fn score(Tally { games, tigers, children, .. }: &Tally) -> String {
    format!("of {games} games the tigers won {tigers} and the children {children}")
}

fn between_equals(rules: &str, player: &Spec, tally: &Tally) -> String {
    format!(
        "Under {rules}, with {player} on both sides, {}: {}.",
        Standing::of(tally),
        score(tally)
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
    let mut text = between_equals(&measured.set.name, strongest, tally);
    let standings = weaker.iter().map(|(player, tally)| (Standing::of(tally), player.to_string()));
    text.extend(
        alternatives(standings).map(|(standing, names)| format!(" With {names}, {standing}.")),
    );
    if let Some(result) = measured.exact() {
        text += &format!(" With perfect play, {}.", solved_clause(result));
    }
    text
}

fn about_a_sweep(family: &Family, members: &[Measured<'_>], players: &[Spec]) -> String {
    let (option, top) = (family.swept.join(" and "), players.len() - 1);
    let standings = members.iter().filter_map(|member| {
        Some((Standing::of(&member.cell(top, top)?.tally), member.set.setting()))
    });
    let clause = |(standing, settings)| format!("at {option} = {settings}, {standing}");
    let clauses = alternatives(standings).map(clause).join("; ");
    let mut text =
        format!("Under {}, with {} on both sides: {clauses}.", family.name, players[top]);
    let evens = players.iter().enumerate().filter_map(|(level, player)| {
        let member = &members[most_even(members, level)?];
        let score = score(&member.cell(level, level)?.tally);
        Some(format!("{} with {player} ({score})", member.set.setting()))
    });
    text += &match evens.collect::<Vec<_>>().as_slice() {
        [] => " In no setting did both sides win often, so none is called even.".into(),
        evens => format!(" The most even setting is {}.", listed(evens, "and")),
    };
    let solved = members.iter().filter_map(|member| Some((member.exact()?, member.set.setting())));
    for (result, settings) in alternatives(solved) {
        text += &format!(" With perfect play, at {settings} {}.", solved_clause(result));
    }
    text
}

pub fn about_placements(family: &Family, members: &[Measured<'_>], players: &[Spec]) -> String {
    let top = players.len() - 1;

    let outstanding = placements::outstanding(members, top);
    let mut text = between_equals(&family.name, &players[top], &placements::pooled(members, top));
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
    let clauses = members.iter().filter_map(Measured::exact).map(solved_clause).sorted();
    let counted =
        |(count, clause)| format!("from {count} of {} placements {clause}", members.len());
    let solved = clauses.dedup_with_count().map(counted).join("; ");
    if !solved.is_empty() {
        text += &format!(" With perfect play: {solved}.");
    }
    text
}

/// The member in which the side that wins less often wins most often. A setting that mostly draws,
/// or that one side nearly always wins, is not even.
pub fn most_even(members: &[Measured<'_>], level: usize) -> Option<usize> {
    let tallies =
        (0..members.len()).filter_map(|at| Some((at, members[at].cell(level, level)?.tally)));
    let contested =
        tallies.filter(|(_, tally)| evenness(tally).is_some_and(|share| share >= LEAST_EVEN));
    let merit = |tally: &Tally| {
        (tally.tigers.min(tally.children), std::cmp::Reverse(tally.tigers.abs_diff(tally.children)))
    };
    contested.max_by_key(|(_, tally)| merit(tally)).map(|(index, _)| index)
}

fn solved_clause(result: SolvedResult) -> String {
    if result == SolvedResult::Draw { "it is a draw".into() } else { format!("the {result}") }
}

/// Gathers the names of neighbours that have the same finding.
pub fn runs<T: PartialEq + Copy>(
    items: impl Iterator<Item = (T, String)>,
) -> Vec<(T, Vec<String>)> {
    let runs = items.chunk_by(|&(finding, _)| finding);
    runs.into_iter().map(|(finding, run)| (finding, run.map(|(_, name)| name).collect())).collect()
}

/// The same, with each run's names as "a, b or c".
fn alternatives<T: PartialEq + Copy>(
    items: impl Iterator<Item = (T, String)>,
) -> impl Iterator<Item = (T, String)> {
    runs(items).into_iter().map(|(finding, names)| (finding, listed(&names, "or")))
}

pub fn listed(items: &[String], conjunction: &str) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => {
            format!("{} {conjunction} {last}", first.join(", "))
        }
        _ => items.concat(),
    }
}
