//! Doing a unit's work, and finding what it left.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Instant;

use itertools::Itertools;

use super::UnitResult;
use super::unit::{Entrant, Task, Unit, VERSION, relocate_models};
use crate::arena::player::{Player, UgiSettings};
use crate::arena::{self, Schedule};
use crate::engine::agent::Spec;
use crate::engine::error::{bad_input, require};
use crate::engine::game::Rules;
use crate::engine::net::{Inference, Model};
use crate::storage::files::Folder;
use crate::storage::{files, machine};
use crate::{Config, Error, Result, Stop, Trainer};

pub(super) const MAX_BYTES: u64 = 4_000_000_000;

impl Unit {
    /// Its result, if `folder` holds it whole. One that is damaged is simply worked out again.
    pub fn result(&self, folder: &Path) -> Option<UnitResult> {
        let text = files::read_utf8(&folder.join(self.outputs.last()?), MAX_BYTES).ok()?;
        let result: UnitResult =
            files::versioned_json(&text, |cause| bad_input!("{cause}")).ok()?;
        let is_whole = match self.task {
            Task::Agent { .. } => Model::load(&folder.join(&self.outputs[0])).is_ok(),
            Task::Cell { games, .. } => result.games.len() == games,
        };
        (is_whole && result.unit.id == self.id).then_some(result)
    }

    /// A result with a forfeit is shown once, and is played again the next time.
    pub fn is_finished(&self, folder: &Path) -> bool {
        self.result(folder).is_some_and(|result| !result.has_forfeits())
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
        if let Some(input) = self.inputs.iter().find(|input| !path.join(input).exists()) {
            return Err(bad_input!("{} needs its input {input} in {}", self.id, path.display()));
        }
        let mut result = UnitResult {
            version: VERSION,
            unit: self.clone(),
            laohu: machine::BUILD.into(),
            inference_path: Inference::chosen().path().into(),
            trained_on: None,
            seconds: 0.0,
            games: Vec::new(),
            milestones: Vec::new(),
            forfeit_reasons: BTreeSet::new(),
        };
        self.work(folder, &mut result, stop).map_err(|error| error.at(&self.id))?;
        result.seconds = began.elapsed().as_secs_f64();
        folder.write(format!("{}.json", self.id), serde_json::json!(result).to_string())
    }

    fn work(&self, folder: &Folder, result: &mut UnitResult, stop: &Stop) -> Result<()> {
        match &self.task {
            Task::Agent { config, .. } => {
                folder.remove(self.failure_file())?;
                if self.result(folder.path()).is_some() {
                    // A finished run would only resume to the same end, with the same old games.
                    folder.remove_subfolder(&self.id)?;
                    folder.remove(format!("{}.json", self.id))?;
                }
                let trainer = self.train(config, folder, stop)?;
                let mut model = trainer.model();
                // Its path would differ from machine to machine.
                model.parent = model.parent.and_then(|_| self.inputs.first().cloned());
                folder.write(&self.outputs[0], model.to_bytes()?)?;
                let processor = machine::processor();
                result.trained_on =
                    Some([&*processor].into_iter().chain(trainer.adapter()).join(", "));
                result.milestones = trainer.milestones();
                result.forfeit_reasons = trainer.forfeit_reasons().clone();
            }
            Task::Cell { rules, tigers, children, games, openings, seed, ugi, .. } => {
                let schedule = Schedule::new(*rules, *openings, *games, *seed);
                let (path, ugi) = (folder.path(), ugi.clone().unwrap_or_default());
                let (tigers, children) =
                    (tigers.load(rules, path, &ugi)?, children.load(rules, path, &ugi)?);
                result.games = arena::play(&tigers, &children, &schedule, stop)?;
            }
        }
        Ok(())
    }

    /// The run's folder stays beside the outputs, so a unit that was cut short resumes.
    fn train(&self, config: &str, folder: &Folder, stop: &Stop) -> Result<Trainer> {
        let mut config = Config::from_toml(config, &self.id)?;
        relocate_models(&mut config, |name| {
            let is_input = self.inputs.iter().any(|input| input == name);
            let path = if is_input { folder.path().join(name) } else { name.into() };
            Ok(path.display().to_string())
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
                        folder.write(self.failure_file(), error.to_string())?;
                        return Err(error);
                    }
                }
            }
        })
    }
}

impl Entrant {
    fn load(&self, rules: &Rules, folder: &Path, ugi: &UgiSettings) -> Result<Player> {
        let spec: Spec = self.player.parse()?;
        let located = self.model.as_ref().map(|model| spec.with_model(&folder.join(model)));
        Player::from_spec(&located.unwrap_or(spec), rules, ugi)
    }
}
