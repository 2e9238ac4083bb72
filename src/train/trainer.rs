//! A run in progress: iterate, measure, save.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Instant;

use super::checkpoint::Checkpoint;
use super::examiner::Examiner;
use super::metrics::{Measurement, Milestone};
use super::run_folder::RunFolder;
use super::{Config, Metrics, State, opponents};
use crate::arena::player::Player;
use crate::engine::net::Model;
use crate::storage::machine;
use crate::{Error, Result, Stop};

/// Trains an agent in a folder, an iteration at a time.
///
/// ```
/// use laohu::{Config, Stop, Trainer};
///
/// # let folder = tempfile::tempdir().unwrap();
/// let mut trainer = Trainer::open(Config::load("smoke", &[])?, &folder)?;
/// while let Some(metrics) = trainer.step(&Stop::default())? {
///     println!("iteration {}: policy loss {:.3}", metrics.iteration, metrics.policy_loss);
/// }
/// # Ok::<(), laohu::Error>(())
/// ```
pub struct Trainer {
    folder: RunFolder,
    run: Checkpoint,
    examiner: Examiner,
    training_opponents: Vec<Player>,
    warnings: Vec<String>,
    /// A step failed part of the way, so the state in memory is between two iterations.
    broken: bool,
    /// Iterations have run since the last checkpoint.
    unsaved: bool,
    /// When the first step since opening began.
    began: Option<Instant>,
}

impl Trainer {
    /// Starts a run in a new or empty folder, or resumes the one that it holds.
    ///
    /// # Errors
    /// If the folder holds something else or is in use, the run there had other settings, or
    /// the machine lacks the memory.
    pub fn open(mut config: Config, folder: impl AsRef<Path>) -> Result<Self> {
        // Whatever can be refused is refused before a folder is made.
        let path = folder.as_ref();
        let is_new = !RunFolder::has_checkpoints(path);
        let mut warnings = if is_new { config.take_parents_shape()? } else { Vec::new() };
        let advice =
            "lower learner.window, selfplay.games, search.simulations or the network's size";
        machine::require_memory(config.memory_needed(rayon::current_num_threads()), advice)?;
        config.learner.device.open()?;
        let (examiner, training_opponents) = (Examiner::new(&config)?, opponents::load(&config)?);
        warnings.extend(examiner.opponent.caveat().map(str::to_owned));

        let folder = RunFolder::claim(path)?;
        let saved = folder.resumable(&mut warnings)?;
        let stored = saved.as_ref().map(|saved| saved.config.clone());
        let mut run = match saved {
            Some(saved) => saved.going_on_with(config).map_err(|error| error.at(path.display()))?,
            None => {
                config.take_parents_shape()?;
                Checkpoint::new(config.clone(), State::new(&config)?)
            }
        };
        warnings.extend(run.note_opponents_models()?);
        folder.restore(&run, stored.as_ref(), &mut warnings)?;
        Ok(Self {
            folder,
            run,
            examiner,
            training_opponents,
            warnings,
            broken: false,
            unsaved: false,
            began: None,
        })
    }

    /// Runs one iteration, and saves it unless `train.save_every` leaves that to a later one or to
    /// the trainer's drop. Returns `None` once `train.iterations` are done, or once another
    /// iteration would pass `train.minutes`.
    ///
    /// # Errors
    /// If it is stopped, the disk is full, or the loss is no longer a number. The last checkpoint
    /// stays intact; [`open`](Self::open) the folder again to go on from it.
    pub fn step(&mut self, stop: &Stop) -> Result<Option<&Metrics>> {
        if self.broken {
            return Err(Error::Failure("an earlier step failed; open the run again".into()));
        }
        if self.is_finished() || self.is_out_of_time() {
            return self.save().map(|()| None);
        }
        self.broken = true;
        let began = Instant::now();
        self.began.get_or_insert(began);
        if self.run.history.is_empty() {
            self.run.untrained = self.measure(stop)?;
        }
        let mut metrics =
            self.run.state.iterate(&self.run.config, &self.training_opponents, stop)?;
        Measurement {
            evaluation: metrics.evaluation,
            balanced: metrics.balanced,
            routine: metrics.routine,
            mistakes: metrics.mistakes,
            hard_mistakes: metrics.hard_mistakes,
        } = self.measure(stop)?.unwrap_or_default();
        metrics.timing.seconds = began.elapsed().as_secs_f64();
        self.run.record(metrics);
        self.unsaved = true;
        if self.run.is_due_for_saving() {
            self.save()?;
        }
        self.broken = false;
        Ok(self.run.history.last())
    }

    /// Every iteration so far, those before a resume included.
    pub fn history(&self) -> &[Metrics] {
        &self.run.history
    }

    /// What the user should hear about, such as a damaged checkpoint that was passed over.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether all of `train.iterations` are done.
    pub fn is_finished(&self) -> bool {
        self.run.is_finished()
    }

    pub(crate) fn milestones(&self) -> Vec<Milestone> {
        self.run.milestones()
    }

    fn save(&mut self) -> Result<()> {
        if self.unsaved {
            self.folder.save(&self.run, &mut self.warnings)?;
            self.unsaved = false;
        }
        Ok(())
    }

    fn is_out_of_time(&self) -> bool {
        let (Some(began), Some(last)) = (self.began, self.run.history.last()) else { return false };
        let limit = 60.0 * f64::from(self.run.config.train.minutes);
        limit > 0.0 && began.elapsed().as_secs_f64() + last.timing.seconds > limit
    }

    fn measure(&mut self, stop: &Stop) -> Result<Option<Measurement>> {
        let measured = self.examiner.measure(&self.run, stop)?;
        for warning in
            self.examiner.forfeit_reasons.iter().map(|reason| format!("forfeit: {reason}"))
        {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        Ok(measured)
    }

    /// The weights as they are now.
    pub(crate) fn model(&self) -> Model {
        self.run.state.model(&self.run.config)
    }

    pub(crate) fn forfeit_reasons(&self) -> &BTreeSet<String> {
        &self.examiner.forfeit_reasons
    }
}

impl Drop for Trainer {
    fn drop(&mut self) {
        if !self.broken {
            // If this fails, the run resumes from its last checkpoint, to the same result.
            let _ = self.save();
        }
    }
}
