//! Turns a study into units of work.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Study;
use super::inputs::Inputs;
use super::unit::{Entrant, Task, Unit};
use crate::files::{self, Folder};
use crate::game::Rules;
use crate::agent::{Kind, ModelSource, Spec};
use crate::solve::Tables;
use crate::train::State;
use crate::{Result, machine};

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

impl Plan {
    /// Everything that can be refused is refused before the folder is made.
    pub fn new(study: Study, out: &Path) -> Result<Self> {
        let mut draft = Draft::default();
        study.rules().into_iter().try_for_each(|rules| draft.add_rule_set(&study, rules))?;
        let Draft { agents, cells, inputs, caveats } = draft;
        let plan = Self { study, folder: Folder::claim(out, "study")?, agents, cells, caveats };
        files::create_folder(&plan.unit_folder())?;
        inputs.write(&plan.unit_folder())?;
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
}

#[derive(Default)]
struct Draft {
    agents: Vec<Unit>,
    cells: Vec<Unit>,
    inputs: Inputs,
    caveats: BTreeSet<String>,
}

impl Draft {
    fn add_rule_set(&mut self, study: &Study, rules: Rules) -> Result<()> {
        for folder in study.players.iter().filter_map(|spec| spec.tables.as_ref()) {
            Tables::open(folder, &rules)?;
        }
        let (games, openings) = (study.settings.games, study.settings.openings);
        let ladders = study.settings.seeds.iter().map(|&seed| self.ladder(study, rules, seed));
        let ladders: Vec<Vec<Entrant>> = ladders.collect::<Result<_>>()?;
        for matchup in study.matchups() {
            for (ladder, &seed) in ladders.iter().zip(&study.settings.seeds) {
                let [tigers, children] = matchup.map(|level| ladder[level].clone());
                let inputs = tigers.model.iter().chain(&children.model).cloned().collect();
                let task = Task::Cell { rules, tigers, children, games, openings, seed };
                self.cells.push(Unit::new(task, inputs, 1));
            }
        }
        Ok(())
    }

    fn ladder(&mut self, study: &Study, rules: Rules, seed: u64) -> Result<Vec<Entrant>> {
        let is_fresh = |spec: &Spec| {
            study.settings.train
                && matches!(spec.kind, Kind::Network { source: ModelSource::Trained, .. })
        };
        let needs_agent = study.players.iter().any(is_fresh);
        let agent = needs_agent.then(|| self.add_agent(study, rules, seed)).transpose()?;
        let entrant = |spec: &Spec| {
            let model = match &spec.kind {
                _ if is_fresh(spec) => agent.clone(),
                Kind::Network { source, .. } => {
                    let input = self.inputs.add(source, &rules)?;
                    self.caveats.extend(input.model.caveat(source, &rules));
                    Some(input.file_name.clone())
                }
                _ => None,
            };
            Ok(Entrant { player: spec.to_string(), model })
        };
        study.players.iter().map(entrant).collect()
    }

    /// Returns the name of the model that it will write.
    fn add_agent(&mut self, study: &Study, rules: Rules, seed: u64) -> Result<String> {
        let mut config = study.training.clone();
        // A time limit would make the agent depend on the machine.
        (config.rules, config.train.seed, config.train.minutes) = (rules, seed, 0.0);
        let threads = study.settings.train_threads;
        machine::require_memory(
            config.memory_needed(threads),
            "lower the study's training settings",
        )?;
        let mut inputs = Vec::new();
        if !config.train.start_from.is_empty() {
            State::new(&config)?;
            let source = ModelSource::new(&config.train.start_from);
            config.train.start_from = self.inputs.add(&source, &rules)?.file_name.clone();
            inputs.push(config.train.start_from.clone());
        }
        let unit = Unit::new(Task::Agent { config: config.to_lasting_toml()? }, inputs, threads);
        let model = unit.outputs[0].clone();
        self.agents.push(unit);
        Ok(model)
    }
}
