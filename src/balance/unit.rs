//! A unit of work: train one agent, or play one cell with one seed.
//!
//! It needs only its description and its input files, and always gives the same output files, so
//! it can run on any machine. It is named after its description, so a result is never mistaken
//! for another's.

use std::path::Path;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::arena::{self, Openings, Played, Schedule};
use crate::error::{bad_input, require};
use crate::game::Rules;
use crate::backend::Backend;
use crate::net::Model;
use crate::agent::Spec;
use crate::player::Player;
use crate::{Config, Error, Result, Stop, Trainer, config_file, files};

const VERSION: u32 = 1;
const MAX_BYTES: u64 = 4_000_000_000;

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

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Task {
    /// `train.start_from`, if set, names an input.
    Agent { config: String },
    Cell {
        rules: Rules,
        tigers: Entrant,
        children: Entrant,
        games: usize,
        openings: Openings,
        seed: u64,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entrant {
    pub player: String,
    /// The input that a network player's model is read from.
    pub model: Option<String>,
}

/// A finished unit's last output.
#[derive(Debug, Serialize, Deserialize)]
pub struct Receipt {
    version: u32,
    unit: Unit,
    laohu: String,
    /// Results agree between machines that take the same one.
    pub inference_path: String,
    seconds: f64,
    pub games: Vec<Played>,
}

impl Unit {
    pub(super) fn new(task: Task, mut inputs: Vec<String>, threads: usize) -> Self {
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
            let unit: Self =
                files::versioned_json(&files::read_text(path, 1_000_000)?, VERSION, unreadable)?;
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

    /// Its result, if `folder` holds it whole. One that is damaged is simply worked out again.
    pub(super) fn receipt(&self, folder: &Path) -> Option<Receipt> {
        let text = files::read_text(&folder.join(self.outputs.last()?), MAX_BYTES).ok()?;
        let receipt: Receipt =
            files::versioned_json(&text, VERSION, |cause| bad_input!("{cause}")).ok()?;
        let is_whole = match self.task {
            Task::Agent { .. } => Model::load(&folder.join(&self.outputs[0])).is_ok(),
            Task::Cell { games, .. } => receipt.games.len() == games,
        };
        (is_whole && receipt.unit.id == self.id).then_some(receipt)
    }

    /// Does the work, with its inputs and outputs in `folder`.
    pub fn run(&self, folder: &Path, stop: &Stop) -> Result<()> {
        let began = Instant::now();
        let games = match &self.task {
            Task::Agent { config } => self.train(config, folder, stop).map(|()| Vec::new()),
            &Task::Cell { rules, ref tigers, ref children, games, openings, seed } => {
                let schedule = Schedule { openings, ..Schedule::new(rules, games, seed) };
                arena::play(
                    &tigers.load(&rules, folder)?,
                    &children.load(&rules, folder)?,
                    &schedule,
                    stop,
                )
            }
        };
        let receipt = Receipt {
            version: VERSION,
            unit: self.clone(),
            laohu: env!("CARGO_PKG_VERSION").into(),
            inference_path: Backend::chosen().path().into(),
            games: games.map_err(|error| error.at(&self.id))?,
            seconds: began.elapsed().as_secs_f64(),
        };
        files::write(
            &folder.join(format!("{}.json", self.id)),
            serde_json::json!(receipt).to_string(),
        )
    }

    /// The run's folder stays beside the outputs, so a unit that was cut short resumes.
    fn train(&self, config: &str, folder: &Path, stop: &Stop) -> Result<()> {
        let mut config = Config::read(&config_file::parse_strictly(config, &self.id)?)?;
        if !config.train.start_from.is_empty() {
            config.train.start_from = folder.join(&config.train.start_from).display().to_string();
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool = pool.map_err(Error::starting_threads)?;
        let run = folder.join(&self.id);
        pool.install(|| {
            let mut trainer = Trainer::open(config, &run)?;
            while trainer.step(stop)?.is_some() {}
            files::write(&folder.join(&self.outputs[0]), Model::load(&run)?.to_bytes()?)
        })
    }
}

impl Entrant {
    fn load(&self, rules: &Rules, folder: &Path) -> Result<Player> {
        let spec: Spec = self.player.parse()?;
        let located = self.model.as_ref().map(|model| spec.with_model(&folder.join(model)));
        Player::from_spec(&located.unwrap_or(spec), rules, &Default::default())
    }
}
