//! A run on disk.
//!
//! An iteration counts once its `.state` file is in place. Its model is written before that, and
//! every other file is derived from the two, and written again when a run resumes.

use std::fs;
use std::path::{Path, PathBuf};

use super::checkpoint::{Checkpoint, FORMAT};
use super::curves;
use crate::Result;
use crate::error::require;
use crate::files::{self, Folder};
use crate::net::Model;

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

impl RunFolder {
    pub fn claim(path: &Path) -> Result<Self> {
        let folder = Folder::claim(path, "run")?;
        files::create_folder(&path.join(CHECKPOINTS))?;
        Ok(Self(folder))
    }

    /// Whether there may be something to resume. It takes no lock and changes nothing.
    pub fn has_checkpoints(path: &Path) -> bool {
        !numbered(path, STATE).is_empty()
    }

    /// The newest checkpoint that is sound, with a warning for each that is not.
    pub fn newest(&self, warnings: &mut Vec<String>) -> Result<Option<Checkpoint>> {
        for (_, path) in numbered(self.0.path(), STATE).iter().rev() {
            let bytes = files::read(path, MAX_STATE_BYTES)?;
            match Checkpoint::from_bytes(&bytes).map_err(|error| error.at(path.display())) {
                Ok(checkpoint) => return Ok(Some(checkpoint)),
                Err(error) if FORMAT.is_newer(&bytes) => return Err(error),
                Err(error) => warnings.push(format!("{error}; falling back to the one before")),
            }
        }
        require!(
            models(self.0.path()).last().is_none_or(|&(iteration, _)| iteration <= 1),
            "{} has models but no sound .state file in {CHECKPOINTS}, so it cannot resume; \
             start a new run in another folder, with train.start_from to keep the weights",
            self.0.path().display()
        );
        Ok(None)
    }

    pub fn save(&self, checkpoint: &Checkpoint, model: &[u8]) -> Result<()> {
        let iteration = checkpoint.state.training.iterations;
        self.0.write(name(iteration, MODEL), model)?;
        self.0.write(name(iteration, STATE), checkpoint.to_bytes()?)?;
        let older =
            numbered(self.0.path(), STATE).into_iter().rev().filter(|(n, _)| *n <= iteration);
        for (_, path) in older.skip(STATES_KEPT) {
            // A state that stays behind only takes room, and is tried again next time.
            let _ = fs::remove_file(path);
        }
        self.publish(checkpoint, model)
    }

    /// Makes the files that people read agree with a checkpoint that was resumed.
    pub fn restore(&self, checkpoint: &Checkpoint) -> Result<()> {
        self.0.write("config.toml", checkpoint.config.to_toml()?)?;
        if checkpoint.history.is_empty() {
            return self.0.write("metrics.jsonl", "");
        }
        let model = checkpoint.state.model(&checkpoint.config).to_bytes()?;
        self.0.write(name(checkpoint.state.training.iterations, MODEL), &model)?;
        self.publish(checkpoint, &model)
    }

    fn publish(&self, checkpoint: &Checkpoint, model: &[u8]) -> Result<()> {
        self.0.write(crate::player::LATEST_MODEL, model)?;
        // If the best checkpoint's own file has been removed, the copy made earlier stays.
        if let Ok(best) = Model::load(&self.0.path().join(name(checkpoint.best_iteration(), MODEL)))
        {
            self.0.write("best.safetensors", best.to_bytes()?)?;
        }
        self.0.write("metrics.jsonl", checkpoint.metrics_lines())?;
        self.0.write("report.html", curves::report(checkpoint)?)
    }
}

fn name(iteration: u32, extension: &str) -> PathBuf {
    Path::new(CHECKPOINTS).join(format!("{iteration:06}.{extension}"))
}
