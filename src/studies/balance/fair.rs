//! A search for the rules nearest to a study's own under which both sides win often and about
//! equally, for each of its players.
//!
//! Rule sets that change fewer options are tried first. They race: each round plays more games,
//! with only those that may still be fair. The survivors, nearest first, then play games from a
//! fresh seed, and the first that is fair there too is the pick.

use std::path::Path;

use rand::RngExt;

use super::lean::evenness;
use super::plan::Draft;
use super::results::Recommendation;
use super::rule_sets::Family;
use super::{Plan, Results, Study};
use crate::arena::Tally;
use crate::arena::interval::share;
use crate::engine::game::Rules;
use crate::engine::random::{Purpose, stream};
use crate::storage::files::FolderKind;
use crate::studies::units::{Inputs, Unit, Work};
use crate::{Result, Stop};

/// For each round of the race: its games, the least fairness that goes on, and the most that do.
const ROUNDS: [(usize, f64, usize); 3] = [(8, 0.1, 150), (32, 0.2, 30), (128, 0.25, 8)];
/// A pick must be well inside "35% to 65% of the decided games, and half of all decided", so that
/// a later match finds it inside too.
const LEAST_EVENNESS: f64 = 0.43;
const LEAST_DECIDED: f64 = 0.58;

/// Searches, and returns the plan and results of a study of the picks beside the first rules.
/// `progress` hears of the games of each batch before it is played.
pub fn search_for_fair_rules(
    study: &Study,
    out: &Path,
    replays_engines: bool,
    stop: &Stop,
    progress: impl Fn(String),
) -> Result<(Plan, Results)> {
    let mut draft = Draft::default();
    study.players.iter().try_for_each(|spec| draft.entrant(spec, &study.rules()[0]).map(drop))?;
    let work = Work::claim(out, FolderKind::STUDY, &Inputs::default())?;
    let picks = fairest_rules(study, &work, replays_engines, stop, &progress)?;
    drop(work);

    // The study's own seeds played no part in the search, so its figures do not flatter the picks.
    let mut shown = study.clone();
    shown.settings.equal_skill_only = true;
    for Recommendation { rules, .. } in picks.iter().flatten() {
        if !shown.rules().contains(rules) {
            shown.families.push(Family::of_one(*rules));
        }
    }
    let plan = Plan::new(shown, out)?;
    progress("Playing the picks on fresh seeds.".into());
    plan.work.run(&plan.work.status(plan.units(), replays_engines), stop, || {})?;
    let mut results = Results::gather(&plan, vec![None; plan.study.rules().len()])?;
    let recommend = |Recommendation { level, rules, is_confirmed, .. }| {
        let tally =
            results.measured().find(|each| each.set.rules == rules)?.cell(level, level)?.tally;
        let is_confirmed = is_confirmed && evenness(&tally).is_some_and(|share| share >= 0.35);
        (tally.forfeits() == 0).then_some(Recommendation { level, rules, tally, is_confirmed })
    };
    results.recommended = picks.into_iter().flatten().filter_map(recommend).collect();
    Ok((plan, results))
}

/// Each player's pick, with the games that confirmed it; none where games were forfeited.
pub(super) fn fairest_rules(
    study: &Study,
    work: &Work,
    replays_engines: bool,
    stop: &Stop,
    progress: &dyn Fn(String),
) -> Result<Vec<Option<Recommendation>>> {
    let groups = study.fair.clone().unwrap_or_default().candidates(&study.rules()[0])?;
    let mut search =
        Search { study, work, draft: Draft::default(), replays_engines, stop, progress };
    (0..study.players.len()).map(|level| search.pick(level, &groups)).collect()
}

struct Search<'a> {
    study: &'a Study,
    work: &'a Work,
    draft: Draft,
    replays_engines: bool,
    stop: &'a Stop,
    progress: &'a dyn Fn(String),
}

impl Search<'_> {
    /// The nearest rules that are confirmed, or else the fairest that were seen. A forfeit ends
    /// the search with none.
    fn pick(&mut self, level: usize, groups: &[Vec<Rules>]) -> Result<Option<Recommendation>> {
        let mut fairest = Recommendation {
            level,
            rules: groups[0][0],
            tally: Tally::default(),
            is_confirmed: false,
        };
        for (changes, group) in groups.iter().enumerate() {
            let (name, count) = (self.study.name(level), group.len());
            (self.progress)(match changes {
                0 => format!("For {name}: the rules as they are."),
                1 => format!("For {name}: {count} ways to change one option."),
                _ => format!("For {name}: {count} ways to change {changes} options."),
            });
            let mut running = group.clone();
            for (round, (games, least, most)) in ROUNDS.into_iter().enumerate() {
                let Some(tallies) = self.play(level, &running, games, round)? else {
                    return Ok(None);
                };
                let mut scores: Vec<f64> = tallies.iter().map(fairness).collect();
                let scored: Vec<(Rules, f64)> =
                    running.into_iter().zip(scores.iter().copied()).collect();
                scores.sort_by(|a, b| b.total_cmp(a));
                let bar = scores.get(most - 1).map_or(least, |&last| last.max(least));
                running = scored
                    .into_iter()
                    .filter(|&(_, score)| score >= bar)
                    .map(|(rules, _)| rules)
                    .collect();
            }
            for rules in running {
                let games = self.study.settings.games;
                let Some(&[tally]) = self.play(level, &[rules], games, ROUNDS.len())?.as_deref()
                else {
                    return Ok(None);
                };
                let tried = Recommendation { level, rules, tally, is_confirmed: is_fair(&tally) };
                if tried.is_confirmed {
                    return Ok(Some(tried));
                } else if fairness(&tally) > fairness(&fairest.tally) {
                    fairest = tried;
                }
            }
        }
        Ok(Some(fairest))
    }

    /// The player against itself under each rule set, from a seed of this round's own, unless
    /// any game is forfeited.
    fn play(
        &mut self,
        level: usize,
        rule_sets: &[Rules],
        games: usize,
        round: usize,
    ) -> Result<Option<Vec<Tally>>> {
        let Study { settings, players, training, .. } = self.study;
        let seed = stream(settings.seeds[0], Purpose::Match, round as u64).random::<u32>().into();
        let cell = |rules: &Rules| {
            let entrant = self.draft.entrant(&players[level], rules)?;
            Ok(Unit::cell(
                *rules,
                [entrant.clone(), entrant],
                games,
                settings.openings,
                seed,
                &training.ugi,
            ))
        };
        let units: Vec<Unit> = rule_sets.iter().map(cell).collect::<Result<_>>()?;
        self.work.add_inputs(&self.draft.inputs)?;
        self.work.run(&self.work.status(&units, self.replays_engines), self.stop, || {})?;
        let tallies = units.iter().map(|unit| Ok(Tally::of(&self.work.receipt(unit)?.games)));
        let tallies: Vec<Tally> = tallies.collect::<Result<_>>()?;
        Ok(tallies.iter().all(|tally| tally.forfeits() == 0).then_some(tallies))
    }
}

/// The share of all games won by the side that wins fewer. It is high only if both win often.
fn fairness(tally: &Tally) -> f64 {
    share(tally.tigers.min(tally.children), tally.games)
}

fn is_fair(tally: &Tally) -> bool {
    evenness(tally).is_some_and(|share| share >= LEAST_EVENNESS)
        && share(tally.decided(), tally.games) >= LEAST_DECIDED
}
