//! Turns a study into units of work, and runs them on this machine.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::thread;

use rayon::prelude::*;

use super::Study;
use super::unit::{Entrant, Task, Unit};
use crate::files::{self, Folder};
use crate::game::Rules;
use crate::player::{Kind, ModelSource, Player, Spec};
use crate::train::State;
use crate::{Result, Stop, machine};

/// A study's units of work, in its folder.
pub struct Plan {
    pub(super) study: Study,
    pub(super) folder: Folder,
    agents: Vec<Unit>,
    /// By rule set, then matchup, then seed.
    pub(super) cells: Vec<Unit>,
    /// What the user should know about the players.
    pub caveats: BTreeSet<String>,
}

/// The models that exist before any unit runs, by the names that units know them by.
#[derive(Default)]
struct Models(BTreeMap<String, Vec<u8>>);

impl Models {
    fn add(&mut self, source: &ModelSource, rules: &Rules) -> Result<String> {
        let bytes = source.load(rules)?.to_bytes()?;
        let name = format!("model-{}.safetensors", &files::sha256(&bytes)[..16]);
        self.0.insert(name.clone(), bytes);
        Ok(name)
    }
}

impl Plan {
    /// Everything that can be refused is refused before the folder is made.
    pub fn new(study: Study, out: &Path) -> Result<Self> {
        let (mut agents, mut cells) = (Vec::new(), Vec::new());
        let (mut models, mut caveats) = (Models::default(), BTreeSet::new());
        let settings = &study.settings;
        let is_fresh = |spec: &Spec| {
            settings.train
                && matches!(spec.kind, Kind::Network { source: ModelSource::Trained, .. })
        };
        for rules in study.rules() {
            let mut stored = Vec::new();
            for spec in &study.players {
                let player =
                    (!is_fresh(spec)).then(|| Player::from_spec(spec, &rules)).transpose()?;
                caveats.extend(player.as_ref().and_then(Player::caveat).map(str::to_owned));
                stored.push(match &spec.kind {
                    Kind::Network { source, .. } if !is_fresh(spec) => {
                        Some(models.add(source, &rules)?)
                    }
                    _ => None,
                });
            }
            let seeds = settings.seeds.iter().filter(|_| study.players.iter().any(is_fresh));
            let fresh: Vec<Unit> = seeds
                .map(|&seed| agent(&study, rules, seed, &mut models))
                .collect::<Result<_>>()?;
            for matchup in study.matchups() {
                for (index, &seed) in settings.seeds.iter().enumerate() {
                    let [tigers, children] = matchup.map(|level| {
                        let spec = &study.players[level];
                        let model = is_fresh(spec).then(|| fresh[index].outputs[0].clone());
                        Entrant {
                            player: spec.to_string(),
                            model: model.or_else(|| stored[level].clone()),
                        }
                    });
                    let inputs = tigers.model.iter().chain(&children.model).cloned().collect();
                    let (games, openings) = (settings.games, settings.openings);
                    cells.push(Unit::new(
                        Task::Cell { rules, tigers, children, games, openings, seed },
                        inputs,
                        1,
                    ));
                }
            }
            agents.extend(fresh);
        }
        let plan = Self { study, folder: Folder::claim(out, "study")?, agents, cells, caveats };
        files::create_folder(&plan.unit_folder())?;
        models
            .0
            .iter()
            .try_for_each(|(name, bytes)| files::write(&plan.unit_folder().join(name), bytes))?;
        Ok(plan)
    }

    /// Where units' inputs and outputs are.
    pub fn unit_folder(&self) -> PathBuf {
        self.folder.path().join("units")
    }

    /// Every unit once, after those that it needs, with whether it is finished.
    pub fn units(&self) -> Vec<(&Unit, bool)> {
        let (mut seen, folder) = (HashSet::new(), self.unit_folder());
        let units: Vec<&Unit> =
            self.agents.iter().chain(&self.cells).filter(|unit| seen.insert(&unit.id)).collect();
        units.into_par_iter().map(|unit| (unit, unit.receipt(&folder).is_some())).collect()
    }

    /// Runs units, as many at once as there are threads for, and reports each that ends.
    pub fn run(&self, units: &[&Unit], stop: &Stop, finished: impl Fn() + Sync) -> Result<()> {
        let threads = rayon::current_num_threads();
        for (trains, workers) in
            [(true, (threads / self.study.settings.train_threads).max(1)), (false, threads)]
        {
            let queue = Mutex::new(units.iter().filter(|unit| unit.trains() == trains));
            let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
            let work = || {
                let done = std::iter::from_fn(next)
                    .try_for_each(|unit| unit.run(&self.unit_folder(), stop).map(|()| finished()));
                // After a failure, the other workers find nothing more to start.
                done.inspect_err(|_| while next().is_some() {})
            };
            thread::scope(|scope| {
                let running: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
                running.into_iter().try_for_each(|worker| {
                    worker.join().unwrap_or_else(|fault| std::panic::resume_unwind(fault))
                })
            })?;
        }
        Ok(())
    }
}

fn agent(study: &Study, rules: Rules, seed: u64, models: &mut Models) -> Result<Unit> {
    let mut config = study.training.clone();
    // A time limit would make the agent depend on the machine.
    (config.rules, config.train.seed, config.train.minutes) = (rules, seed, 0.0);
    let threads = study.settings.train_threads;
    machine::require_memory(config.memory_needed(threads), "lower the study's training settings")?;
    let mut inputs = Vec::new();
    if !config.train.start_from.is_empty() {
        State::new(&config)?;
        config.train.start_from =
            models.add(&ModelSource::new(&config.train.start_from), &rules)?;
        inputs.push(config.train.start_from.clone());
    }
    Ok(Unit::new(Task::Agent { config: config.to_toml()? }, inputs, threads))
}
