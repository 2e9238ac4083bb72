//! A sweep's finished units, gathered by setting and run.

use super::SweepPlan;
use super::settings::Setting;
use crate::Result;
use crate::arena::interval::share;
use crate::arena::{Counter, Mistakes, Tally};
use crate::engine::error::bad_input;
use crate::engine::game::Side;
use crate::train::Milestone;

pub struct SweepResults {
    pub(super) settings: Vec<SettingResults>,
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
    /// Every unit must be finished.
    pub fn gather(plan: &SweepPlan) -> Result<Self> {
        let mut settings = Vec::new();
        for (setting, units) in plan.sweep.settings.iter().zip(&plan.agents) {
            let runs = units.iter().zip(plan.sweep.seeds()).map(|(unit, seed)| {
                let milestones =
                    Some(plan.work.receipt(unit)?.milestones).filter(|all| !all.is_empty());
                let old = || {
                    bad_input!(
                        "the unit {} has no measurements; delete its .json file and run again",
                        unit.id
                    )
                };
                Ok(Run {
                    seed,
                    milestones: milestones.ok_or_else(old)?,
                    meetings: Default::default(),
                })
            });
            settings.push(SettingResults {
                setting: setting.clone(),
                runs: runs.collect::<Result<_>>()?,
            });
        }
        let mut cross_table = vec![vec![None; settings.len()]; settings.len()];
        for over_seeds in plan.meetings.chunk_by(|a, b| a.settings == b.settings) {
            let ([tigers, children], mut counter) = (over_seeds[0].settings, Counter::default());
            for meeting in over_seeds {
                let games = plan.work.receipt(&meeting.unit)?.games;
                games.iter().for_each(|played| counter.add(played));
                settings[tigers].runs[meeting.run].meetings[0].push(Tally::of(&games));
                settings[children].runs[meeting.run].meetings[1].push(Tally::of(&games));
            }
            cross_table[tigers][children] = Some(counter.tally());
        }
        Ok(Self { settings, cross_table })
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

    /// The mean of its scores on each side, against the baseline and against the other settings.
    pub fn score(&self) -> Option<f64> {
        let both = Side::BOTH
            .map(|side| [self.last().measured.score(side), self.score_among_settings(side)]);
        mean(both.into_iter().flatten().flatten())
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
