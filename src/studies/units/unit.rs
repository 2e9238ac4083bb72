//! A unit of work: train one agent, or play one cell with one seed.
//!
//! It needs only its description and its input files, and always gives the same output files, so
//! it can run on any machine. It is named after its description, so a result is never mistaken
//! for another's.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::{Inputs, Receipt};
use crate::arena::backend::Backend;
use crate::arena::player::{Player, UgiSettings};
use crate::arena::{self, Openings, Schedule};
use crate::engine::agent::{Kind, ModelSource, Spec};
use crate::engine::error::{bad_input, require};
use crate::engine::game::Rules;
use crate::engine::net::Model;
use crate::storage::files::Folder;
use crate::storage::{config_file, files, machine};
use crate::{Config, Error, Result, Stop, Trainer};

const VERSION: u32 = 1;
/// Counts the releases in which one config gives another agent, or one network plays otherwise. Only
/// the work of one can be pooled.
const RECIPE: u32 = 5;
const MAX_BYTES: u64 = 4_000_000_000;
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
    task: Task,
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
        Ok(Self::new(
            Task::Agent { config: config.to_toml()?, recipe: Some(RECIPE) },
            names,
            threads,
        ))
    }

    pub fn cell(
        rules: Rules,
        [tigers, children]: [Entrant; 2],
        games: usize,
        openings: Openings,
        seed: u64,
        ugi: &UgiSettings,
    ) -> Self {
        let inputs: Vec<String> = tigers.model.iter().chain(&children.model).cloned().collect();
        let matters =
            (tigers.is_outside() || children.is_outside()) && *ugi != UgiSettings::default();
        let ugi = matters.then(|| ugi.clone());
        let recipe = (!inputs.is_empty()).then_some(RECIPE);
        Self::new(
            Task::Cell { rules, tigers, children, games, openings, seed, ugi, recipe },
            inputs,
            1,
        )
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
        match &self.task {
            Task::Cell {
                tigers: Entrant { model: None, .. },
                children: Entrant { model: None, .. },
                ..
            } => true,
            Task::Agent { recipe, .. } | Task::Cell { recipe, .. } => {
                matches!(recipe, Some(RECIPE))
            }
        }
    }

    pub fn has_outside_engine(&self) -> bool {
        match &self.task {
            Task::Agent { config, .. } => {
                let players = self.read_config(config).and_then(|config| config.players());
                players.is_ok_and(|all| all.iter().any(Spec::is_outside))
            }
            Task::Cell { tigers, children, .. } => tigers.is_outside() || children.is_outside(),
        }
    }

    /// A generous estimate, in bytes.
    pub fn memory_needed(&self) -> Result<u64> {
        Ok(match &self.task {
            Task::Agent { config, .. } => self.read_config(config)?.memory_needed(self.threads),
            Task::Cell { rules, games, .. } => {
                CELL_BYTES + *games as u64 * u64::from(rules.max_plies.min(1000)) * BYTES_PER_PLY
            }
        })
    }

    /// Its result, if `folder` holds it whole. One that is damaged is simply worked out again.
    pub fn receipt(&self, folder: &Path) -> Option<Receipt> {
        let text = files::read_utf8(&folder.join(self.outputs.last()?), MAX_BYTES).ok()?;
        let receipt: Receipt = files::versioned_json(&text, |cause| bad_input!("{cause}")).ok()?;
        let is_whole = match self.task {
            Task::Agent { .. } => Model::load(&folder.join(&self.outputs[0])).is_ok(),
            Task::Cell { games, .. } => receipt.games.len() == games,
        };
        (is_whole && receipt.unit.id == self.id).then_some(receipt)
    }

    /// A result with a forfeit is shown once, and is played again the next time.
    pub fn is_finished(&self, folder: &Path) -> bool {
        self.receipt(folder).is_some_and(|receipt| !receipt.has_forfeits())
    }

    /// Why its agent's training failed, if it did so the last time that it was tried.
    pub fn failure(&self, folder: &Path) -> Option<String> {
        files::read_utf8(&folder.join(self.failure_file()), MAX_BYTES).ok()
    }

    fn failure_file(&self) -> String {
        format!("{}.failed", self.id)
    }

    /// Does the work, with its inputs and outputs in `folder`.
    pub fn run(&self, folder: &Folder, stop: &Stop) -> Result<()> {
        let (began, path) = (Instant::now(), folder.path());
        require!(
            self.is_of_this_recipe(),
            "{} is of another release's recipe, which this laohu cannot follow; begin again in a new folder",
            self.id
        );
        for input in &self.inputs {
            require!(
                path.join(input).exists(),
                "{} needs its input {input} in {}",
                self.id,
                path.display()
            );
        }
        let mut receipt = Receipt {
            version: VERSION,
            unit: self.clone(),
            laohu: machine::BUILD.into(),
            inference_path: Backend::chosen().path().into(),
            trained_on: None,
            seconds: 0.0,
            games: Vec::new(),
            milestones: Vec::new(),
            forfeit_reasons: BTreeSet::new(),
        };
        self.work(folder, &mut receipt, stop).map_err(|error| error.at(&self.id))?;
        receipt.seconds = began.elapsed().as_secs_f64();
        folder.write(format!("{}.json", self.id), serde_json::json!(receipt).to_string())
    }

    fn work(&self, folder: &Folder, receipt: &mut Receipt, stop: &Stop) -> Result<()> {
        match &self.task {
            Task::Agent { config, .. } => {
                folder.remove(self.failure_file())?;
                if self.receipt(folder.path()).is_some() {
                    // A finished run would only resume to the same end, with the same old games.
                    folder.remove_subfolder(&self.id)?;
                    folder.remove(format!("{}.json", self.id))?;
                }
                let trainer = self.train(config, folder, stop)?;
                let mut model = trainer.model();
                // Its path would differ from machine to machine.
                model.parent = model.parent.and_then(|_| self.inputs.first().cloned());
                folder.write(&self.outputs[0], model.to_bytes()?)?;
                let parts =
                    [machine::processor()].into_iter().chain(trainer.adapter().map(str::to_owned));
                receipt.trained_on = Some(Vec::from_iter(parts).join(", "));
                receipt.milestones = trainer.milestones();
                receipt.forfeit_reasons = trainer.forfeit_reasons().clone();
            }
            Task::Cell { rules, tigers, children, games, openings, seed, ugi, .. } => {
                let schedule =
                    Schedule { openings: *openings, ..Schedule::new(*rules, *games, *seed) };
                let (path, ugi) = (folder.path(), ugi.clone().unwrap_or_default());
                let (tigers, children) =
                    (tigers.load(rules, path, &ugi)?, children.load(rules, path, &ugi)?);
                receipt.games = arena::play(&tigers, &children, &schedule, stop)?;
            }
        }
        Ok(())
    }

    fn read_config(&self, text: &str) -> Result<Config> {
        Config::read(&config_file::parse_strictly(text, &self.id)?)
    }

    /// The run's folder stays beside the outputs, so a unit that was cut short resumes.
    fn train(&self, config: &str, folder: &Folder, stop: &Stop) -> Result<Trainer> {
        let mut config = self.read_config(config)?;
        relocate_models(&mut config, |name| {
            let is_input = self.inputs.iter().any(|input| input == name);
            Ok(if is_input {
                folder.path().join(name).display().to_string()
            } else {
                name.to_owned()
            })
        })?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let run = folder.path().join(&self.id);
        pool.map_err(Error::starting_threads)?.install(|| {
            let mut trainer = Trainer::open(config, &run)?;
            loop {
                match trainer.step(stop) {
                    Ok(Some(_)) => {}
                    Ok(None) => return Ok(trainer),
                    Err(Error::Interrupted) => return Err(Error::Interrupted),
                    Err(error) => {
                        return folder
                            .write(self.failure_file(), error.to_string())
                            .and(Err(error));
                    }
                }
            }
        })
    }
}

/// Gives another name to each model that a config reads, its parent first.
fn relocate_models(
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

    fn load(&self, rules: &Rules, folder: &Path, ugi: &UgiSettings) -> Result<Player> {
        let spec: Spec = self.player.parse()?;
        let located = self.model.as_ref().map(|model| spec.with_model(&folder.join(model)));
        Player::from_spec(&located.unwrap_or(spec), rules, ugi)
    }
}
