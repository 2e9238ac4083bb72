//! Plain sentences, derived from the results.

use super::Results;
use super::lean::Lean;
use super::results::Measured;
use super::rule_sets::Family;
use crate::arena::Tally;
use crate::agent::Spec;
use crate::solve::Verdict;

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
        let score = format!("of {games} games the tigers won {tigers} and the children {children}");
        Some(format!("{} with {player} ({score})", member.set.setting))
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
