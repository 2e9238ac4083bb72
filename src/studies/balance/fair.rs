//! A search for the rules nearest to a study's own under which both sides win often and about equally.
//!
//! Smaller changes are tried first. Each plays until it is shown to be unfair, which takes most only a
//! few games. One that lasts to the most games, and is then shown to be fair, is a pick.

use std::path::Path;

use super::plan::Units;
use super::results::Recommendation;
use super::rule_sets::Family;
use super::self_matches::SelfMatches;
use super::sequential::{is_fair, may_be_fair};
use super::standing::evenness;
use super::{Plan, Results, Study};
use crate::arena::Tally;
use crate::engine::game::Rules;
use crate::engine::text::count_of;
use crate::storage::files::FolderKind;
use crate::studies::units::{Inputs, Work};
use crate::{Result, Stop};

/// So many rule sets are screened together, over at most so many games each. Every single change fits.
const SCREENED_TOGETHER: usize = 64;
const SCREENING_GAMES: usize = 64;
/// Rules that are only the nearest to fair have played so many.
const NEAREST_GAMES: usize = 512;
/// With fewer games than this, even fair rules could seldom be shown to be.
const LEAST_GAMES_TO_CONFIRM: usize = 1024;

/// Searches for each player, and returns the plan and results of a study of the picks beside the first
/// rules. `progress` hears of each step.
pub fn search_for_fair_rules(
    study: &Study,
    out: &Path,
    replays_engines: bool,
    stop: &Stop,
    progress: impl Fn(String),
) -> Result<(Plan, Results)> {
    let (base, mut units) = (study.rules()[0], Units::default());
    study.players.iter().try_for_each(|spec| units.entrant(spec, &base).map(drop))?;
    let work = Work::claim(out, FolderKind::STUDY, &Inputs::default())?;
    let mut matches =
        SelfMatches::new(study, &work, study.settings.games.max(LEAST_GAMES_TO_CONFIRM));
    matches.replays_engines = replays_engines;
    let mut picks = Vec::new();
    for level in 0..study.players.len() {
        let mut search = FairSearch::new(study, base, level, 1)?;
        search.run(&mut matches, stop, &|step| {
            progress(format!("For {}: {step}.", study.name(level)))
        })?;
        picks.extend(search.recommendations(&matches));
    }
    drop(work);

    // The study's own seeds played no part in the search, so its figures do not flatter the picks.
    let mut shown = study.clone();
    shown.settings.equal_skill_only = true;
    for Recommendation { rules, .. } in &picks {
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
    results.recommended = picks.into_iter().filter_map(recommend).collect();
    Ok((plan, results))
}

/// The search for one player.
pub struct FairSearch {
    base: Rules,
    level: usize,
    /// No group is tried unless those before it have failed.
    groups: Vec<Vec<Rules>>,
    most_picks: usize,
    /// Nearest first. No two change the same options.
    picks: Vec<Rules>,
    /// It was not stopped.
    pub is_complete: bool,
}

impl FairSearch {
    pub fn new(study: &Study, base: Rules, level: usize, most_picks: usize) -> Result<Self> {
        let groups = study.fair.clone().unwrap_or_default().candidates(&base)?;
        Ok(Self { base, level, groups, most_picks, picks: Vec::new(), is_complete: false })
    }

    /// After a stop it can be run again, and plays no game twice.
    pub fn run(
        &mut self,
        matches: &mut SelfMatches<'_>,
        stop: &Stop,
        progress: &dyn Fn(String),
    ) -> Result<()> {
        self.picks.clear();
        for candidates in self.groups.iter().flat_map(|group| group.chunks(SCREENED_TOGETHER)) {
            progress(match self.changed_options(&candidates[0]).len() {
                0 => "the rules as they are".into(),
                changes => {
                    let ways = count_of(candidates.len(), "way");
                    format!("{ways} to change {}", count_of(changes, "option"))
                }
            });
            let pairings = Vec::from_iter(candidates.iter().map(|&rules| (rules, self.level)));
            let is_screened =
                |_, tally: &Tally| tally.games < SCREENING_GAMES && may_be_fair(tally);
            matches.play_while(&pairings, is_screened, stop)?;
            for pairing @ (rules, _) in pairings {
                let is_alike = |pick| self.changed_options(pick) == self.changed_options(&rules);
                if self.picks.len() < self.most_picks && !self.picks.iter().any(is_alike) {
                    matches.play_while(&[pairing], |_, tally| may_be_fair(tally), stop)?;
                    self.picks.extend(is_fair(&matches.tally(pairing)).then_some(rules));
                }
            }
            if !self.picks.is_empty() || matches.tally((self.base, self.level)).forfeits() > 0 {
                break;
            }
        }
        // The fairest of many short matches is flattered by chance, so it must also stand a long one.
        while self.picks.is_empty()
            && let Some(Recommendation { rules, tally, .. }) = self.recommendations(matches).pop()
            && tally.games < NEAREST_GAMES
        {
            matches.play_while(&[(rules, self.level)], |_, now| now.games == tally.games, stop)?;
        }
        self.is_complete = true;
        Ok(())
    }

    /// The picks, or else the fairest rules that were seen, unconfirmed. After a forfeit there are none.
    pub fn recommendations(&self, matches: &SelfMatches<'_>) -> Vec<Recommendation> {
        let recommend = |&rules: &Rules, is_confirmed| {
            let (level, tally) = (self.level, matches.tally((rules, self.level)));
            Recommendation { level, rules, tally, is_confirmed }
        };
        if !self.picks.is_empty() {
            return self.picks.iter().map(|rules| recommend(rules, true)).collect();
        }
        let all = self.groups.iter().flatten().map(|rules| recommend(rules, false));
        let tried = all.filter(|each| each.tally.games > 0 && each.tally.forfeits() == 0);
        let is_fairer =
            |a: &Recommendation, b: &Recommendation| fairness(&a.tally) > fairness(&b.tally);
        Vec::from_iter(tried.reduce(|best, next| if is_fairer(&next, &best) { next } else { best }))
    }

    fn changed_options(&self, rules: &Rules) -> Vec<&'static str> {
        rules.changed_options(&self.base).map(|(key, _)| key).collect()
    }
}

/// The least share of all games that the side which wins fewer is likely to win.
fn fairness(tally: &Tally) -> f64 {
    tally.interval(tally.tigers.min(tally.children))[0]
}
