//! A folder's units of work: listing them for another scheduler, or running them here.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::thread;

use itertools::Itertools;
use rayon::prelude::*;
use serde_json::json;

use super::{Inputs, Unit, UnitResult};
use crate::engine::error::bad_input;
use crate::engine::net::Model;
use crate::storage::files::{Folder, FolderKind};
use crate::storage::machine;
use crate::{Error, Result, Stop};

/// Planning takes about a kilobyte for each.
pub const MAX_UNITS: usize = 500_000;

pub struct Work {
    /// For the results and the report.
    pub folder: Folder,
    /// For the units' inputs and outputs.
    unit_folder: Folder,
}

impl Work {
    pub fn claim(out: &Path, kind: FolderKind, inputs: &Inputs) -> Result<Self> {
        let folder = Folder::claim(out, kind)?;
        let unit_folder = folder.subfolder("units")?;
        let work = Self { folder, unit_folder };
        work.add_inputs(inputs).map(|()| work)
    }

    pub fn add_inputs(&self, inputs: &Inputs) -> Result<()> {
        inputs.write(&self.unit_folder)
    }

    /// Each unit once, in the order given, with whether it is finished. Those of outside engines are
    /// not, if those are to be replayed.
    pub fn status<'a>(
        &self,
        units: impl IntoIterator<Item = &'a Unit>,
        replays_engines: bool,
    ) -> Vec<(&'a Unit, bool)> {
        let distinct = units.into_iter().unique_by(|unit| &unit.id).collect_vec();
        let with_status = |unit| (unit, self.is_finished(unit, replays_engines));
        distinct.into_par_iter().map(with_status).collect()
    }

    pub fn is_finished(&self, unit: &Unit, replays_engines: bool) -> bool {
        let is_stale = replays_engines && unit.has_outside_engine();
        !is_stale && unit.is_finished(self.unit_folder.path())
    }

    /// What a scheduler needs to know of each unit.
    pub fn listing(status: &[(&Unit, bool)]) -> impl Iterator<Item = Result<serde_json::Value>> {
        let agents = status.iter().filter(|(unit, _)| unit.trains());
        let makers: HashMap<&String, &String> =
            agents.map(|(unit, _)| (&unit.outputs[0], &unit.id)).collect();
        status.iter().map(move |(unit, finished)| {
            let mut line = json!(unit);
            line["needs"] =
                json!(unit.inputs.iter().filter_map(|input| makers.get(input)).collect::<Vec<_>>());
            (line["memory"], line["finished"]) = (json!(unit.memory_needed()?), json!(finished));
            line["build"] = json!(machine::BUILD);
            Ok(line)
        })
    }

    pub fn result(&self, unit: &Unit) -> Result<UnitResult> {
        let missing = || {
            bad_input!("the unit {} is not finished; run the study, or that unit, first", unit.id)
        };
        unit.result(self.unit_folder.path()).ok_or_else(missing)
    }

    /// What a finished agent's unit made.
    pub fn model(&self, unit: &Unit) -> Result<Model> {
        Model::load(&self.unit_folder.path().join(&unit.outputs[0]))
    }

    pub fn failure(&self, unit: &Unit) -> Option<String> {
        unit.failure(self.unit_folder.path())
    }

    /// Runs the unfinished agents and then the cells, as many at once as there are threads and memory
    /// for. An agent whose training fails holds up only its own cells. `finished` hears of each that ends.
    pub fn run(
        &self,
        status: &[(&Unit, bool)],
        stop: &Stop,
        finished: impl Fn() + Sync,
    ) -> Result<()> {
        let due = status.iter().filter(|(_, finished)| !finished).map(|&(unit, _)| unit);
        let (agents, cells): (Vec<&Unit>, Vec<&Unit>) = due.partition(|unit| unit.trains());
        // Workers are plain threads, whose games would otherwise go to rayon's global pool.
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
        let pool = pool.map_err(Error::starting_threads)?;
        let run_one = |unit: &Unit| match unit.trains() {
            true => unit.run(&self.unit_folder, stop),
            false => pool.install(|| unit.run(&self.unit_folder, stop)),
        };
        for mut units in [agents.clone(), cells] {
            let failed = agents.iter().filter(|agent| self.failure(agent).is_some());
            let missing: HashSet<&String> = failed.map(|agent| &agent.outputs[0]).collect();
            units.retain(|unit| unit.inputs.iter().all(|input| !missing.contains(input)));
            let workers = workers(&units, rayon::current_num_threads(), machine::total_memory())?;
            let queue = Mutex::new(units.iter());
            let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
            let work = || {
                for unit in std::iter::from_fn(next) {
                    if let Err(error) = run_one(unit)
                        && self.failure(unit).is_none()
                    {
                        // The other workers then find nothing more to start.
                        while next().is_some() {}
                        return Err(error);
                    }
                    finished();
                }
                Ok(())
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

/// How many of these units can run at once.
fn workers(units: &[&Unit], threads: usize, memory: Option<u64>) -> Result<usize> {
    let mut workers = threads;
    for unit in units {
        let fitting = memory.unwrap_or(u64::MAX) / unit.memory_needed()?;
        workers = workers.min(threads / unit.threads).min(fitting.try_into().unwrap_or(usize::MAX));
    }
    Ok(workers.max(1))
}

#[test]
fn no_more_agents_train_at_once_than_fit_in_memory_together() {
    let config = crate::Config::load("smoke", &[]).unwrap();
    let unit = Unit::agent(config, 2, &mut Inputs::default()).unwrap();
    let each = unit.memory_needed().unwrap();
    let at_once = |memory| workers(&[&unit], 16, memory).unwrap();
    assert_eq!([None, Some(3 * each + 1), Some(each)].map(at_once), [8, 3, 1]);
}
