//! Turns a sweep into units of work.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;

use super::Sweep;
use crate::Result;
use crate::arena::{Openings, Schedule};
use crate::engine::error::bad_input;
use crate::storage::files::FolderKind;
use crate::studies::units::{Entrant, Inputs, Unit, Work};

pub struct SweepPlan {
    pub(super) sweep: Sweep,
    pub work: Work,
    /// By setting, then seed.
    pub(super) agents: Vec<Vec<Unit>>,
    pub(super) meetings: Vec<Meeting>,
}

/// Two settings' final agents of one seed, with the first as tigers.
pub struct Meeting {
    pub settings: [usize; 2],
    /// The seed's place among the sweep's.
    pub run: usize,
    pub unit: Unit,
}

impl SweepPlan {
    /// Everything that can be refused is refused before the folder is made.
    pub fn new(sweep: Sweep, out: &Path) -> Result<Self> {
        let (options, mut inputs, mut agents) = (&sweep.options, Inputs::default(), Vec::new());
        for setting in &sweep.settings {
            let mut config = setting.config.clone();
            let runs = sweep.seeds().map(|seed| {
                config.train.seed = seed;
                Unit::agent(config.clone(), options.train_threads, &mut inputs)
            });
            agents.push(runs.collect::<Result<Vec<_>>>().map_err(|error| error.at(&setting.name))?);
        }
        require_distinct(&sweep, &mut inputs)?;
        let mut meetings = Vec::new();
        let all = 0..sweep.settings.len();
        for settings in all.clone().cartesian_product(all).map(<[usize; 2]>::from) {
            let [first, second] = settings.map(|index| &sweep.settings[index].config);
            if settings[0] == settings[1] || first.rules != second.rules || options.games == 0 {
                continue;
            }
            for (run, seed) in sweep.seeds().enumerate() {
                let entrants = settings.map(|index| Entrant {
                    player: format!("trained:sims={}", options.simulations),
                    model: Some(agents[index][run].outputs[0].clone()),
                });
                let schedule = Schedule::new(first.rules, Openings::Balanced, options.games, seed);
                let unit = Unit::cell(&schedule, entrants, &first.ugi);
                meetings.push(Meeting { settings, run, unit });
            }
        }
        Ok(Self { work: Work::claim(out, FolderKind::SWEEP, &inputs)?, sweep, agents, meetings })
    }

    /// Every unit, after those that it needs.
    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        self.agents.iter().flatten().chain(self.meetings.iter().map(|meeting| &meeting.unit))
    }
}

/// Refuses two settings that would train the same agents, however they are spelt.
fn require_distinct(sweep: &Sweep, inputs: &mut Inputs) -> Result<()> {
    let mut seen = HashMap::new();
    for setting in &sweep.settings {
        let config = setting.config.clone().in_effect()?;
        let name = Unit::agent(config, sweep.options.train_threads, inputs)?.id;
        if let Some(earlier) = seen.insert(name, setting) {
            return Err(bad_input!(
                "`{}` and `{}` come to the same run: a value is given twice, or the key has no \
                 effect under this config. Leave one out; sweep.changes can list settings one by one",
                earlier.name,
                setting.name
            ));
        }
    }
    Ok(())
}
