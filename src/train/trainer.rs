//! A run in progress: iterate, measure, save.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use super::checkpoint::Checkpoint;
use super::examiner::{self, Examiner};
use super::metrics::{Measurement, Milestone};
use super::run_folder::{self, RunFolder};
use super::state::State;
use super::{Config, Metrics, retired};
use crate::arena::player::Player;
use crate::engine::net::{Meaning, Model};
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
    /// Those of the config and of the stored run.
    retired_keys: BTreeSet<String>,
    adapter: Option<String>,
    /// A step failed part of the way, so the state in memory is between two iterations.
    broken: bool,
    /// Iterations have run since the last checkpoint.
    unsaved: bool,
    /// Opening and saving, which are counted with the next iteration.
    uncounted: Duration,
}

impl Trainer {
    /// Starts a run in a new or empty folder, or resumes the one that it holds.
    ///
    /// # Errors
    /// If the folder holds something else or is in use, the run there had other settings, or
    /// the machine lacks the memory.
    pub fn open(config: Config, folder: impl AsRef<Path>) -> Result<Self> {
        let (began, path, mut warnings) = (Instant::now(), folder.as_ref(), Vec::new());
        config.require_memory(rayon::current_num_threads())?;
        let adapter = config.learner.device.adapter()?;
        let begin = |warnings: &mut Vec<String>| -> Result<Checkpoint> {
            let mut config = config.clone();
            let state = State::new(config.fit(warnings)?, config.train.seed);
            Ok(Checkpoint::new(config, state))
        };
        let players = |config: &Config| -> Result<_> {
            Ok((Examiner::new(config)?, config.training_opponents()?))
        };
        if !run_folder::has_checkpoints(path) {
            // Whatever can be refused is refused before a folder is made.
            players(&begin(&mut Vec::new())?.config)?;
        }

        let mut folder = RunFolder::claim(path)?;
        let mut run = match folder.resumable(&mut warnings)? {
            Some(saved) => saved,
            None => begin(&mut warnings)?,
        };
        let retired_keys = &config.retired_keys() | &run.config.retired_keys();
        let stored = [run.config.clone(), run.settled_config()];
        if !run.history.is_empty() {
            run.config =
                config.going_on_from(&run.config).map_err(|error| error.at(path.display()))?;
            let meaning = &mut run.state.averaged.meaning;
            *meaning = Meaning { calibration: meaning.calibration, ..run.config.meaning() };
        }
        // A finished run goes on if it is given more, and one that is given less may be finished.
        let had = &stored[0].train;
        let has_its_minutes = had.iterations.is_none()
            && had.minutes == run.config.train.minutes
            && run.budget().is_some();
        let has_time = !has_its_minutes && has_time_left(&run, 0.0);
        run.is_finished = !has_time && (run.is_finished || run.budget().is_none());
        let (examiner, training_opponents) = players(&run.config)?;
        let met = training_opponents.iter().chain([&examiner.opponent]);
        warnings.extend(BTreeSet::from_iter(met.filter_map(Player::caveat).map(str::to_owned)));
        warnings.extend(run.note_opponents_models()?);
        folder.restore(&run, &stored, &mut warnings)?;
        Ok(Self {
            folder,
            run,
            examiner,
            training_opponents,
            warnings,
            retired_keys,
            adapter,
            broken: false,
            unsaved: false,
            uncounted: began.elapsed(),
        })
    }

    /// Runs one iteration, and saves it unless `train.save_every` leaves that to a later one, to
    /// [`save`](Self::save) or to the trainer's drop. Returns `None` once the run is finished.
    ///
    /// # Errors
    /// If it is stopped, the disk is full, or the loss blows up. The last checkpoint
    /// stays intact; [`open`](Self::open) the folder again to go on from it.
    pub fn step(&mut self, stop: &Stop) -> Result<Option<&Metrics>> {
        self.require_unbroken()?;
        if self.is_finished() {
            return self.save().map(|()| None);
        }
        self.broken = true;
        let (began, mut match_seconds) = (Instant::now(), 0.0);
        if self.run.history.is_empty() {
            self.run.untrained = self.measure(&mut match_seconds, stop)?;
        }
        let mut metrics =
            self.run.state.iterate(&self.run.config, &self.training_opponents, stop)?;
        self.run.is_finished =
            !has_time_left(&self.run, (began.elapsed() + self.uncounted).as_secs_f64());
        Measurement {
            evaluation: metrics.evaluation,
            balanced: metrics.balanced,
            routine: metrics.routine,
            mistakes: metrics.mistakes,
            hard_mistakes: metrics.hard_mistakes,
        } = self.measure(&mut match_seconds, stop)?.unwrap_or_default();
        metrics.timing.seconds =
            (began.elapsed() + std::mem::take(&mut self.uncounted)).as_secs_f64();
        metrics.timing.match_seconds = match_seconds;
        // The first iteration makes the folder a run, and any that was measured may be its best.
        let is_due = metrics.iteration == 1
            || metrics.iteration.is_multiple_of(self.run.config.train.save_every)
            || metrics.is_measured()
            || self.is_finished();
        self.run.record(metrics);
        (self.broken, self.unsaved) = (false, true);
        if is_due {
            self.save()?;
        }
        Ok(self.run.history.last())
    }

    /// Writes a checkpoint now, unless the last iteration has one.
    ///
    /// # Errors
    /// If the disk is full, or an earlier step failed.
    pub fn save(&mut self) -> Result<()> {
        self.require_unbroken()?;
        if self.unsaved {
            let began = Instant::now();
            self.folder.save(&self.run, &mut self.warnings).inspect_err(|_| self.broken = true)?;
            self.unsaved = false;
            self.uncounted += began.elapsed();
        }
        Ok(())
    }

    fn require_unbroken(&self) -> Result<()> {
        match self.broken {
            true => Err(Error::Failure("an earlier step failed; open the run again".into())),
            false => Ok(()),
        }
    }

    /// Every iteration so far, those before a resume included.
    pub fn history(&self) -> &[Metrics] {
        &self.run.history
    }

    /// What the user should hear about, such as a damaged checkpoint that was passed over.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// What the user may like to know: any keys that are left unused, and which GPU the learner took.
    pub fn notes(&self) -> Vec<String> {
        let adapter = self.adapter().map(|adapter| format!("the learner runs on {adapter}"));
        retired::note(&self.retired_keys).into_iter().chain(adapter).collect()
    }

    pub(crate) fn adapter(&self) -> Option<&str> {
        self.adapter.as_deref()
    }

    /// Whether the run has reached the end of its schedule, in minutes or in iterations.
    pub const fn is_finished(&self) -> bool {
        self.run.is_finished
    }

    /// About how long the run still needs.
    pub fn time_left(&self) -> Duration {
        let Checkpoint { config, is_finished, .. } = &self.run;
        let iterations = config.nominal_iterations().saturating_sub(self.run.iterations());
        let seconds = match self.run.budget() {
            _ if *is_finished => 0.0,
            Some(budget) => budget - self.run.seconds(),
            None => f64::from(iterations) * self.run.pace(),
        };
        Duration::from_secs_f64(seconds.max(0.0))
    }

    /// With all that was left out filled in.
    pub(crate) const fn config(&self) -> &Config {
        &self.run.config
    }

    pub(crate) fn milestones(&self) -> Vec<Milestone> {
        self.run.milestones()
    }

    /// Adds the time that it takes to `seconds`.
    fn measure(&mut self, seconds: &mut f64, stop: &Stop) -> Result<Option<Measurement>> {
        let began = Instant::now();
        let measured = self.examiner.measure(&self.run, stop)?;
        if measured.is_some() {
            *seconds += began.elapsed().as_secs_f64();
        }
        for reason in self.examiner.forfeit_reasons.clone() {
            self.warn(format!("forfeit: {reason}"));
        }
        Ok(measured)
    }

    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// The weights as they are now.
    pub(crate) fn model(&self) -> Model {
        self.run.state.model(&self.run.config)
    }

    pub(crate) fn forfeit_reasons(&self) -> &BTreeSet<String> {
        &self.examiner.forfeit_reasons
    }
}

/// Whether another iteration belongs to the run, after `seconds` more than its history has.
fn has_time_left(run: &Checkpoint, seconds: f64) -> bool {
    match run.budget() {
        Some(budget) => {
            run.seconds() + seconds + run.pace() / 2.0 + examiner::reserve(run, budget) < budget
        }
        None => run.iterations() < run.config.nominal_iterations(),
    }
}

impl Drop for Trainer {
    fn drop(&mut self) {
        // If this fails, the run resumes from its last checkpoint.
        let _ = self.save();
    }
}
