//! A run on disk.
//!
//! An iteration counts once its `.state` file is in place. Its model is written before that, and
//! every other file is derived from the two, and written again when a run resumes.

use std::fs;
use std::path::{Path, PathBuf};

use super::checkpoint::{Checkpoint, FORMAT};
use super::{Config, curves};
use crate::Result;
use crate::arena::player::LATEST_MODEL;
use crate::engine::error::require;
use crate::engine::net::Model;
use crate::storage::config_file;
use crate::storage::files::{self, Folder, FolderKind};

const BEST_MODEL: &str = "best.safetensors";
const CONFIG: &str = "config.toml";
const CHECKPOINTS: &str = "checkpoints";
const MODEL: &str = "safetensors";
const STATE: &str = "state";
/// The newest state, and one to fall back on.
const STATES_KEPT: usize = 2;
/// Above the largest window that a config allows.
const MAX_STATE_BYTES: u64 = 100_000_000_000;

pub struct RunFolder(Folder);

/// A run's models with their iterations, oldest first.
pub fn models(run: &Path) -> Vec<(u32, PathBuf)> {
    numbered(run, MODEL)
}

fn numbered(run: &Path, extension: &str) -> Vec<(u32, PathBuf)> {
    let paths = fs::read_dir(run.join(CHECKPOINTS))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let number = |path: &Path| path.file_stem()?.to_str()?.parse().ok();
    let mut found: Vec<(u32, PathBuf)> = paths
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .filter_map(|path| Some((number(&path)?, path)))
        .collect();
    found.sort();
    found
}

/// A run's newest checkpoint that is sound, with a warning for each that is not. It takes no lock.
pub fn newest_checkpoint(run: &Path, warnings: &mut Vec<String>) -> Result<Option<Checkpoint>> {
    for (_, path) in numbered(run, STATE).iter().rev() {
        let bytes = files::read(path, MAX_STATE_BYTES)?;
        match Checkpoint::from_bytes(&bytes).map_err(|error| error.at(path.display())) {
            Ok(checkpoint) => return Ok(Some(checkpoint)),
            Err(error) if FORMAT.is_newer(&bytes) => return Err(error),
            Err(error) => warnings.push(format!("{error}; falling back to the one before")),
        }
    }
    Ok(None)
}

impl RunFolder {
    pub fn claim(path: &Path) -> Result<Self> {
        Folder::claim(path, FolderKind::RUN).map(Self)
    }

    /// Whether there may be something to resume. It takes no lock and changes nothing.
    pub fn has_checkpoints(path: &Path) -> bool {
        !numbered(path, STATE).is_empty()
    }

    /// The checkpoint to go on from, or none if a new run would overwrite nothing.
    pub fn resumable(&self, warnings: &mut Vec<String>) -> Result<Option<Checkpoint>> {
        let path = self.0.path();
        let newest = newest_checkpoint(path, warnings)?;
        // A kill in the first iteration can leave that iteration's model, and nothing else.
        let has_models = [LATEST_MODEL, BEST_MODEL].iter().any(|name| path.join(name).exists())
            || models(path).last().is_some_and(|&(iteration, _)| iteration > 1);
        require!(
            newest.is_some() || !has_models,
            "{} has models but no sound .state file in {CHECKPOINTS}, so it cannot resume; \
             start a new run in another folder, with train.start_from to keep the weights",
            path.display()
        );
        Ok(newest)
    }

    pub fn save(&self, run: &Checkpoint, warnings: &mut Vec<String>) -> Result<()> {
        let (iteration, model) =
            (run.state.training.iterations, run.state.model(&run.config).to_bytes()?);
        self.0.write(name(iteration, MODEL), &model)?;
        self.0.write(name(iteration, STATE), run.to_bytes()?)?;
        self.publish(run, &model, warnings)?;
        self.write_reports(run, warnings)?;
        self.prune(iteration, run.config.train.keep_models);
        Ok(())
    }

    /// Makes the files that people read agree with a run that begins or resumes. `stored` are the
    /// settings that it had before.
    pub fn restore(
        &self,
        run: &Checkpoint,
        stored: Option<&Config>,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        self.0.subfolder(CHECKPOINTS)?;
        warnings.extend(self.0.warnings());
        let path = self.0.path().join(CONFIG);
        let written = config_file::load(&path).and_then(|table| Config::read(&table)).ok();
        let is_edited = stored.is_some()
            && path.exists()
            && ![stored, Some(&run.config)].contains(&written.as_ref());
        if is_edited {
            warnings.push(format!(
                "{0} was edited, but the settings are those of the config that was given, and the edit is \
                 left unused; to use it, train with {0} as the config",
                path.display()
            ));
        } else {
            self.0.write_derived(CONFIG, run.config.to_toml()?, warnings)?;
        }
        if run.history.is_empty() {
            return self.write_reports(run, warnings);
        }
        let model = run.state.model(&run.config).to_bytes()?;
        self.0.write(name(run.state.training.iterations, MODEL), &model)?;
        // If the best checkpoint's own file has been removed, the copy made earlier stays.
        if let Ok(best) = Model::load(&self.0.path().join(name(run.best_iteration(), MODEL))) {
            self.0.write_derived(BEST_MODEL, best.to_bytes()?, warnings)?;
        }
        self.publish(run, &model, warnings)?;
        self.write_reports(run, warnings)
    }

    fn publish(&self, run: &Checkpoint, model: &[u8], warnings: &mut Vec<String>) -> Result<()> {
        self.0.write_derived(LATEST_MODEL, model, warnings)?;
        if run.best_iteration() == run.state.training.iterations {
            self.0.write_derived(BEST_MODEL, model, warnings)?;
        }
        Ok(())
    }

    fn write_reports(&self, run: &Checkpoint, warnings: &mut Vec<String>) -> Result<()> {
        self.0.write_derived("metrics.jsonl", &run.metrics_lines, warnings)?;
        self.0.write_derived("report.html", &curves::report(run)?, warnings)
    }

    /// Keeps the last states, the last model, and other models at even steps through the run.
    fn prune(&self, iteration: u32, keep_models: u32) {
        let earlier = |extension| -> Vec<u32> {
            let numbers = numbered(self.0.path(), extension).into_iter().map(|(number, _)| number);
            numbers.rev().filter(|&number| number < iteration).collect()
        };
        // Each stretch keeps its last model. Stretches only ever merge, whatever the settings were.
        let length = iteration.div_ceil(keep_models + 1).next_power_of_two();
        let stretch = |number: u32| number.div_ceil(if keep_models == 0 { 1 } else { length });
        let models = [vec![iteration], earlier(MODEL)].concat();
        let passed = models.windows(2).filter(|pair| stretch(pair[0]) == stretch(pair[1]));
        let states = earlier(STATE).into_iter().skip(STATES_KEPT - 1);
        for file in passed.map(|pair| name(pair[1], MODEL)).chain(states.map(|n| name(n, STATE))) {
            // A file that stays behind only takes room, and is tried again next time.
            let _ = self.0.remove(file);
        }
    }
}

fn name(iteration: u32, extension: &str) -> PathBuf {
    Path::new(CHECKPOINTS).join(format!("{iteration:06}.{extension}"))
}
