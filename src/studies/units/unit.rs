//! A unit of work: train one agent, or play one cell with one seed.
//!
//! It needs only its description and its input files, and always gives the same output files, so
//! it can run on any machine. It is named after its description, so a result is never mistaken
//! for another's.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Inputs;
use crate::arena::player::{Player, UgiSettings};
use crate::arena::{Openings, Schedule};
use crate::engine::agent::{Kind, ModelSource, Spec};
use crate::engine::error::{bad_input, require};
use crate::engine::game::Rules;
use crate::storage::{files, machine};
use crate::{Config, Error, Result};

pub(super) const VERSION: u32 = 1;
/// Counts the releases in which one config gives another agent, or one network plays otherwise. Only
/// the work of one can be pooled.
const RECIPE: u32 = 5;
/// A generous estimate for a cell, which holds its games until it ends.
const CELL_BYTES: u64 = 100_000_000;
const BYTES_PER_PLY: u64 = 100;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Unit {
    version: u32,
    pub id: String,
    /// The files that it reads: models, some of them other units' outputs.
    pub inputs: Vec<String>,
    /// The files that it writes. It is finished once the last is there.
    pub outputs: Vec<String>,
    pub threads: usize,
    pub(super) task: Task,
}

/// A line of a listing.
#[derive(Deserialize)]
struct Listed {
    #[serde(flatten)]
    unit: Unit,
    build: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Task {
    /// The models that the config names are inputs.
    Agent {
        config: String,
        /// Release 0.1 named none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        recipe: Option<u32>,
    },
    Cell {
        rules: Rules,
        tigers: Entrant,
        children: Entrant,
        games: usize,
        openings: Openings,
        seed: u64,
        /// How outside engines are asked, unless it is as usual.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        ugi: Option<UgiSettings>,
        /// Where a network plays. Earlier releases named none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        recipe: Option<u32>,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entrant {
    pub player: String,
    /// The input that a network player's model is read from.
    pub model: Option<String>,
}

impl Unit {
    /// Trains an agent. The models that its config names are added to `inputs`.
    pub fn agent(mut config: Config, threads: usize, inputs: &mut Inputs) -> Result<Self> {
        // A time would make the agent depend on the machine.
        config.set_iterations(config.nominal_iterations());
        config.require_memory(threads)?;
        config.resolve(&mut Vec::new())?;
        for spec in config.players()? {
            Player::from_spec(&spec, &config.rules, &config.ugi)?;
        }
        let (rules, mut names) = (config.rules, Vec::new());
        relocate_models(&mut config, |path| {
            names.push(inputs.add(&ModelSource::new(path), &rules)?.file_name.clone());
            Ok(names[names.len() - 1].clone())
        })?;
        let task = Task::Agent { config: config.to_toml()?, recipe: Some(RECIPE) };
        Ok(Self::new(task, names, threads))
    }

    /// Plays all of a schedule's games.
    pub fn cell(schedule: &Schedule, [tigers, children]: [Entrant; 2], ugi: &UgiSettings) -> Self {
        let (&Schedule { rules, openings, seed, .. }, games) = (schedule, schedule.games.len());
        let inputs: Vec<String> = tigers.model.iter().chain(&children.model).cloned().collect();
        let has_engine = tigers.is_outside() || children.is_outside();
        let ugi = (has_engine && *ugi != UgiSettings::default()).then(|| ugi.clone());
        let recipe = (!inputs.is_empty()).then_some(RECIPE);
        let task = Task::Cell { rules, tigers, children, games, openings, seed, ugi, recipe };
        Self::new(task, inputs, 1)
    }

    fn new(task: Task, mut inputs: Vec<String>, threads: usize) -> Self {
        let is_agent = matches!(task, Task::Agent { .. });
        let digest = files::sha256(serde_json::json!(task).to_string().as_bytes());
        let id = format!("{}-{}", if is_agent { "agent" } else { "cell" }, &digest[..16]);
        let outputs =
            is_agent.then(|| format!("{id}.safetensors")).into_iter().chain([format!("{id}.json")]);
        inputs.dedup();
        Self { version: VERSION, outputs: outputs.collect(), id, inputs, threads, task }
    }

    /// Reads a description, as `laohu balance --list-units` prints them.
    pub fn load(path: &Path) -> Result<Self> {
        let read = || {
            let unreadable = |cause| bad_input!("this describes no unit of work: {cause}");
            let Listed { unit, build } =
                files::versioned_json(&files::read_text(path, 1_000_000)?, unreadable)?;
            if let Some(build) = build.filter(|build| build != machine::BUILD) {
                return Err(bad_input!(
                    "laohu {build} listed this unit, and this is laohu {}, whose results may differ; \
                     install the same build everywhere",
                    machine::BUILD
                ));
            }
            let expected = Self::new(unit.task.clone(), Vec::new(), unit.threads);
            require!(
                (&unit.id, &unit.outputs) == (&expected.id, &expected.outputs)
                    && (1..=1024).contains(&unit.threads),
                "this description was changed; list the units again"
            );
            Ok(unit)
        };
        read().map_err(|error: Error| error.at(path.display()))
    }

    pub const fn trains(&self) -> bool {
        matches!(self.task, Task::Agent { .. })
    }

    pub const fn is_of_this_recipe(&self) -> bool {
        let (Task::Agent { recipe, .. } | Task::Cell { recipe, .. }) = &self.task;
        // Games in which no network plays are the same in every release.
        matches!(recipe, Some(RECIPE)) || !self.trains() && self.inputs.is_empty()
    }

    pub fn has_outside_engine(&self) -> bool {
        match &self.task {
            Task::Agent { config, .. } => {
                let players =
                    Config::from_toml(config, &self.id).and_then(|config| config.players());
                players.is_ok_and(|all| all.iter().any(Spec::is_outside))
            }
            Task::Cell { tigers, children, .. } => tigers.is_outside() || children.is_outside(),
        }
    }

    /// A generous estimate, in bytes.
    pub fn memory_needed(&self) -> Result<u64> {
        Ok(match &self.task {
            Task::Agent { config, .. } => {
                Config::from_toml(config, &self.id)?.memory_needed(self.threads)
            }
            Task::Cell { rules, games, .. } => {
                CELL_BYTES + *games as u64 * u64::from(rules.max_plies.min(1000)) * BYTES_PER_PLY
            }
        })
    }
}

/// Gives another name to each model that a config reads, its parent first.
pub(super) fn relocate_models(
    config: &mut Config,
    mut rename: impl FnMut(&str) -> Result<String>,
) -> Result<()> {
    if !config.train.start_from.is_empty() {
        config.train.start_from = rename(&config.train.start_from)?;
    }
    for player in config.players_mut() {
        let spec: Spec = player.parse()?;
        if let Kind::Network { source, .. } = &spec.kind {
            *player = spec.with_model(rename(&source.to_string())?.as_ref()).to_string();
        }
    }
    Ok(())
}

impl Entrant {
    fn is_outside(&self) -> bool {
        self.player.parse().is_ok_and(|spec: Spec| spec.is_outside())
    }
}
