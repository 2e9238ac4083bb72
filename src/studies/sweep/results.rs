//! A sweep's finished units, gathered by setting and run.

use std::path::Path;

use itertools::Itertools;

use super::SweepPlan;
use super::settings::Setting;
use crate::arena::interval::share;
use crate::arena::player::names::public_path;
use crate::arena::{Counter, Mistakes, Tally};
use crate::engine::error::require;
use crate::engine::game::Side;
use crate::engine::text::count_of;
use crate::studies::units::Provenance;
use crate::train::Milestone;
use crate::{Error, Result};

pub struct SweepResults {
    /// What the sweep was made from, as it was named.
    pub(super) config_name: String,
    /// Those whose runs all finished. There is at least one.
    pub(super) settings: Vec<SettingResults>,
    /// The others, each with the cause.
    pub(super) failed: Vec<(Setting, String)>,
    pub(super) provenance: Provenance,
    /// By the tigers' setting, then the children's, over all seeds.
    pub(super) cross_table: Vec<Vec<Option<Tally>>>,
}

pub struct SettingResults {
    pub setting: Setting,
    pub runs: Vec<Run>,
}

pub struct Run {
    pub seed: u64,
    /// Never empty: the last is the run's end.
    pub milestones: Vec<Milestone>,
    /// Its games against the other settings' agents of its seed: those as tigers, and as children.
    pub meetings: [Vec<Tally>; 2],
}

impl SweepResults {
    /// Every unit must be finished, but for those of settings that failed.
    pub fn gather(plan: &SweepPlan, config: &Path) -> Result<Self> {
        let (mut settings, mut failed, mut provenance) =
            (Vec::new(), Vec::new(), Provenance::default());
        // For each of the plan's settings, its place among those that are judged.
        let mut places = Vec::new();
        for (setting, units) in plan.sweep.settings.iter().zip(&plan.agents) {
            let seeded = || units.iter().zip(plan.sweep.seeds());
            let failure = seeded().find_map(|(unit, seed)| Some((seed, plan.work.failure(unit)?)));
            places.push(failure.is_none().then_some(settings.len()));
            if let Some((seed, cause)) = failure {
                failed.push((setting.clone(), format!("with seed {seed}, {cause}")));
                continue;
            }
            let runs = seeded().map(|(unit, seed)| {
                let result = plan.work.result(unit)?;
                provenance.add(&result);
                require!(
                    !result.milestones.is_empty(),
                    "the unit {} has no measurements; delete its .json file and run again",
                    unit.id
                );
                Ok(Run { seed, milestones: result.milestones, meetings: Default::default() })
            });
            settings.push(SettingResults { setting: setting.clone(), runs: runs.try_collect()? });
        }
        let mut cross_table = vec![vec![None; settings.len()]; settings.len()];
        for over_seeds in plan.meetings.chunk_by(|a, b| a.settings == b.settings) {
            let [Some(tigers), Some(children)] = over_seeds[0].settings.map(|index| places[index])
            else {
                continue;
            };
            let mut counter = Counter::default();
            for meeting in over_seeds {
                let games = plan.work.result(&meeting.unit)?.games;
                games.iter().for_each(|played| counter.add(played));
                settings[tigers].runs[meeting.run].meetings[0].push(Tally::of(&games));
                settings[children].runs[meeting.run].meetings[1].push(Tally::of(&games));
            }
            cross_table[tigers][children] = Some(counter.tally());
        }
        let config_name = public_path(config);
        let results = Self { config_name, settings, failed, provenance, cross_table };
        if results.settings.is_empty() {
            return Err(Error::Failure(results.failures().join("\n")));
        }
        Ok(results)
    }

    pub(super) fn seeds_in_words(&self) -> String {
        count_of(self.settings[0].runs.len(), "seed")
    }

    /// What the runs' own matches are against.
    pub(super) fn opponent_in_words(&self) -> String {
        let mut all = self.settings.iter().map(|each| each.setting.config.opponent_in_words());
        all.all_equal_value().unwrap_or("each setting's own opponent".into())
    }

    /// Which match each column of scores is from.
    pub(super) fn key_to_scores(&self) -> String {
        format!(
            "Each figure is the mean over {}, as tigers / as children. A win scores 100% and a draw 50%. The closing \
             matches are against {}. The settings meet each other from balanced openings.",
            self.seeds_in_words(),
            self.opponent_in_words()
        )
    }

    /// A sentence for each setting that failed.
    pub(super) fn failures(&self) -> impl Iterator<Item = String> {
        self.failed.iter().map(|(setting, cause)| format!("{} failed: {cause}.", setting.name))
    }
}

impl Run {
    pub fn last(&self) -> &Milestone {
        &self.milestones[self.milestones.len() - 1]
    }

    /// Its score on one side against the other settings, in percent.
    pub fn score_among_settings(&self, side: Side) -> Option<f64> {
        let meetings = &self.meetings[side as usize];
        let half_points = meetings.iter().map(|tally| 2 * tally.wins(side) + tally.draws()).sum();
        let games: usize = meetings.iter().map(|tally| tally.games).sum();
        (games > 0).then(|| 50.0 * share(half_points, games))
    }

    pub fn forfeits(&self) -> usize {
        self.milestones.iter().map(|at| at.measured.forfeits()).sum()
    }

    /// The mean of its scores on each side: against the baseline in its most telling
    /// match, and against the other settings. Nothing is concluded from a run with forfeits.
    pub fn score(&self) -> Option<f64> {
        let against_baseline = |side| self.last().measured.most_telling()?.side(side).percent();
        let both = Side::BOTH.map(|side| [against_baseline(side), self.score_among_settings(side)]);
        mean(both.into_iter().flatten().flatten()).filter(|_| self.forfeits() == 0)
    }
}

/// The share of mistakes over both sides and both built-in sets, in percent.
pub fn mistakes(at: &Milestone) -> Option<f64> {
    let sets = at.measured.mistakes.iter().chain(&at.measured.hard_mistakes);
    mean(sets.flat_map(|set: &Mistakes| Side::BOTH.map(|side| 100.0 * set.side(side).rate())))
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
