//! A run on disk.
//!
//! An iteration counts once its `.state` file is in place. Its model, if that is to be kept, is written
//! before that and never removed. Every other file is derived, and written again when a run resumes.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::checkpoint::{Checkpoint, FORMAT};
use super::plateau::AgainstHalfway;
use super::report::{Status, report};
use crate::Result;
use crate::arena::player::LATEST_MODEL;
use crate::arena::player::names::CHECKPOINTS;
use crate::engine::error::require;
use crate::engine::net::Model;
use crate::storage::config_file;
use crate::storage::files::{self, Folder, FolderKind};
use crate::train::Config;

const BEST_MODEL: &str = "best.safetensors";
const CONFIG: &str = "config.toml";
const REPORT: &str = "report.html";
const MODEL: &str = "safetensors";
const STATE: &str = "state";
/// The newest state, and one to fall back on.
const STATES_KEPT: usize = 2;
/// Above the largest replay buffer that a config allows.
const MAX_STATE_BYTES: u64 = 100_000_000_000;

pub struct RunFolder {
    folder: Folder,
    /// The user has changed `config.toml`, so it is left alone.
    is_edited: bool,
}

/// A run's models with their iterations, oldest first.
pub fn models(run: &Path) -> Vec<(u32, PathBuf)> {
    numbered(run, MODEL)
}

fn numbered(run: &Path, extension: &str) -> Vec<(u32, PathBuf)> {
    let entries = fs::read_dir(run.join(CHECKPOINTS)).into_iter().flatten().flatten();
    let paths = entries
        .map(|entry| entry.path())
        .filter(|path| path.extension() == Some(extension.as_ref()));
    let number = |path: &Path| path.file_stem()?.to_str()?.parse().ok();
    paths.filter_map(|path| Some((number(&path)?, path))).sorted().collect()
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

/// Whether there may be something to resume. It takes no lock and changes nothing.
pub fn has_checkpoints(run: &Path) -> bool {
    !numbered(run, STATE).is_empty()
}

impl RunFolder {
    pub fn claim(path: &Path) -> Result<Self> {
        Folder::claim(path, FolderKind::RUN).map(|folder| Self { folder, is_edited: false })
    }

    /// The checkpoint to go on from, or none if a new run would overwrite nothing.
    pub fn resumable(&self, warnings: &mut Vec<String>) -> Result<Option<Checkpoint>> {
        let path = self.folder.path();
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
        let (iteration, model) = (run.iterations(), run.state.model(&run.config).to_bytes()?);
        if self.is_to_keep(run) && !self.holds(name(iteration, MODEL), run) {
            self.folder.write(name(iteration, MODEL), &model)?;
        }
        self.folder.write(name(iteration, STATE), run.to_bytes()?)?;
        self.publish(run, &model, warnings)?;
        self.describe(run, warnings)?;
        let earlier = numbered(self.folder.path(), STATE).into_iter().rev();
        for (number, _) in earlier.filter(|&(number, _)| number < iteration).skip(STATES_KEPT - 1) {
            // A file that stays behind only takes room, and is tried again next time.
            let _ = self.folder.remove(name(number, STATE));
        }
        Ok(())
    }

    /// The last model is kept, and others at even steps through the run.
    fn is_to_keep(&self, run: &Checkpoint) -> bool {
        let wanted = run.config.train.keep_models;
        let due = (f64::from(wanted) * run.progress_at(run.iterations()) + 1e-9) as usize;
        let earlier =
            models(self.folder.path()).into_iter().filter(|&(number, _)| number < run.iterations());
        wanted == 0 || run.is_finished || earlier.count() < due
    }

    /// Whether a file is the model of the run as it is now.
    fn holds(&self, name: impl AsRef<Path>, run: &Checkpoint) -> bool {
        let model = Model::load(&self.folder.path().join(name));
        model.is_ok_and(|model| model.training == run.state.training)
    }

    /// Makes the files that people read agree with a run that begins or resumes. `stored` are the
    /// settings that its `config.toml` may rightly hold.
    pub fn restore(
        &mut self,
        run: &Checkpoint,
        stored: &[Config],
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        self.folder.subfolder(CHECKPOINTS)?;
        warnings.extend(self.folder.warnings());
        if run.history.is_empty() {
            return self.describe(run, warnings);
        }
        let path = self.folder.path().join(CONFIG);
        let written = config_file::load(&path).and_then(|table| Config::read(&table)).ok();
        let written = written.map(|mut written| {
            written.network.layers = written.network.layers.or(run.config.network.layers.clone());
            written
        });
        let is_ours = |written: &Config| stored.contains(written) || *written == run.config;
        self.is_edited = path.exists() && !written.as_ref().is_some_and(is_ours);
        if self.is_edited {
            warnings.push(format!(
                "{0} was edited, but the settings are those of the config that was given, and the edit is \
                 left unused; to use it, train with {0} as the config",
                path.display()
            ));
        }
        if !self.holds(LATEST_MODEL, run) {
            self.publish(run, &run.state.model(&run.config).to_bytes()?, warnings)?;
        }
        if run.is_of_an_earlier_recipe() {
            // Its other files stay as that release wrote them, until the run has something to add.
            let kept = if run.version < 4 { "config-0.1.toml" } else { "config-0.2.toml" };
            if !run.is_finished && !self.is_edited && path.exists() {
                self.folder.write(kept, files::read(&path, MAX_STATE_BYTES)?)?;
            }
            return Ok(());
        }
        // If the best checkpoint's own file was not kept, the copy made earlier stays.
        let best = run.best_iteration().map(|best| self.folder.path().join(name(best, MODEL)));
        if let Some(Ok(best)) = best.map(fs::read) {
            self.folder.write_derived(BEST_MODEL, best, warnings)?;
        }
        if stored[0] != run.config {
            self.folder.write(name(run.iterations(), STATE), run.to_bytes()?)?;
        }
        self.describe(run, warnings)
    }

    /// The best comes first, since a run that resumes writes both again only if the latest is behind.
    fn publish(&self, run: &Checkpoint, model: &[u8], warnings: &mut Vec<String>) -> Result<()> {
        if run.best_iteration() == Some(run.iterations()) {
            self.folder.write_derived(BEST_MODEL, model, warnings)?;
        }
        self.folder.write_derived(LATEST_MODEL, model, warnings)
    }

    fn describe(&self, run: &Checkpoint, warnings: &mut Vec<String>) -> Result<()> {
        if !self.is_edited {
            self.folder.write_derived(CONFIG, run.settled_config().to_toml()?, warnings)?;
        }
        self.folder.write_derived("metrics.jsonl", &run.metrics_lines, warnings)?;
        let status = match run.is_finished {
            true => Status::Finished(AgainstHalfway::play(run, &models(self.folder.path()))),
            false => Status::Running,
        };
        self.folder.write_derived(REPORT, &report(run, &status)?, warnings)
    }

    /// Says on the report that the run has stopped before its end.
    pub fn mark_stopped(&self, run: &Checkpoint) -> Result<()> {
        self.folder.write_derived(REPORT, &report(run, &Status::Stopped)?, &mut Vec::new())
    }
}

fn name(iteration: u32, extension: &str) -> PathBuf {
    Path::new(CHECKPOINTS).join(format!("{iteration:06}.{extension}"))
}
