//! A run in progress: iterate, measure, save.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use super::metrics::{Measurement, Milestone};
use super::run::checkpoint::{Checkpoint, FORMAT};
use super::run::evaluation::{self, RunEvaluator};
use super::run::folder::{self, RunFolder};
use super::state::{ROUNDS, State};
use super::{Config, Metrics};
use crate::arena::player::Player;
use crate::engine::net::{Model, ValueScale};
use crate::storage::clock::seconds_of;
use crate::storage::config_file;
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
    evaluator: RunEvaluator,
    training_opponents: Vec<Player>,
    warnings: Vec<String>,
    /// Those of the config and of the stored run.
    unused_keys: BTreeSet<String>,
    adapter: Option<String>,
    /// The run was opened with its training done, and without the closing matches that it asks for.
    owes_closing_matches: bool,
    /// A step failed part of the way, so the state in memory is between two iterations.
    broken: bool,
    /// Iterations have run since the last checkpoint.
    unsaved: bool,
    /// The seconds of opening and saving, which are counted with the next iteration.
    uncounted: f64,
}

impl Trainer {
    /// Starts a run in a new or empty folder, or resumes the one that it holds.
    ///
    /// # Errors
    /// If the folder holds something else or is in use, the run there had other settings, or
    /// the machine lacks the memory.
    pub fn open(config: Config, folder: impl AsRef<Path>) -> Result<Self> {
        let (trainer, uncounted) = seconds_of(|| Self::claim(&config, folder.as_ref()));
        let mut trainer = trainer?;
        trainer.uncounted = uncounted;
        Ok(trainer)
    }

    fn claim(config: &Config, path: &Path) -> Result<Self> {
        config.require_memory(rayon::current_num_threads())?;
        let (adapter, mut warnings) = (config.learner.device.adapter()?, Vec::new());
        let begin = |warnings: &mut Vec<String>| -> Result<Checkpoint> {
            let mut config = config.clone();
            let state = State::new(config.resolve(warnings)?, config.train.seed);
            Ok(Checkpoint::new(config, state))
        };
        let players = |config: &Config| -> Result<_> {
            Ok((RunEvaluator::new(config)?, config.training_opponents()?))
        };
        if !folder::has_checkpoints(path) {
            // Whatever can be refused is refused before a folder is made.
            players(&begin(&mut Vec::new())?.config)?;
        }

        let mut folder = RunFolder::claim(path)?;
        let mut run = match folder.resumable(&mut warnings)? {
            Some(saved) => saved,
            None => begin(&mut warnings)?,
        };
        let unused_keys = &config.unused_keys | &run.config.unused_keys;
        let former = run.former_config.as_deref().and_then(|text| Config::from_toml(text, "").ok());
        let stored =
            Vec::from_iter([run.config.clone(), run.settled_config()].into_iter().chain(former));
        if !run.history.is_empty() {
            go_on(&mut run, config).map_err(|error| error.at(path.display()))?;
        }
        let (evaluator, training_opponents) = players(&run.config)?;
        let met = training_opponents.iter().chain([&evaluator.opponent]);
        warnings.extend(BTreeSet::from_iter(met.filter_map(Player::caveat).map(str::to_owned)));
        warnings.extend(run.note_opponents_models()?);
        folder.restore(&run, &stored, &mut warnings)?;
        let owes_closing_matches = run.is_finished
            && !run.is_of_an_earlier_recipe()
            && run.config.evaluation.final_games > 0
            && run.closed_with != Some(run.closing_wanted());
        Ok(Self {
            folder,
            run,
            evaluator,
            training_opponents,
            warnings,
            unused_keys,
            adapter,
            owes_closing_matches,
            broken: false,
            unsaved: false,
            uncounted: 0.0,
        })
    }

    /// Runs one iteration, and saves it unless `train.save_every` leaves that to a later one, to
    /// [`save`](Self::save) or to the trainer's drop. Returns `None` once the run is finished. If a run
    /// lacks only its closing matches, a step plays those and returns its last iteration again.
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
        let metrics = match std::mem::take(&mut self.owes_closing_matches) {
            true => self.close(stop)?,
            false => self.iterate(stop)?,
        };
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

    fn iterate(&mut self, stop: &Stop) -> Result<Metrics> {
        let (mut before, budget) = (0.0, self.run.config.seconds());
        if self.run.history.is_empty() {
            let untrained;
            (untrained, before) = self.measure(budget, stop)?;
            self.run.untrained = Some(untrained).filter(|found| *found != Measurement::default());
        }
        let Self { run, training_opponents, uncounted, .. } = self;
        let (metrics, seconds) =
            seconds_of(|| run.state.iterate(&run.config, training_opponents, stop));
        let (mut metrics, positions) =
            (metrics?, f64::from(ROUNDS) * run.config.selfplay.positions as f64);
        metrics.timing.training_samples_per_second = positions / seconds.max(1e-9);
        metrics.timing.seconds = before + seconds + std::mem::take(uncounted);
        metrics.timing.match_seconds = if run.untrained.is_some() { before } else { 0.0 };
        (run.version, run.closed_with) = (FORMAT.version, None);
        run.is_finished = !has_time_left(run, metrics.timing.seconds);
        let (measured, seconds) = self.measure(budget, stop)?;
        metrics.add(measured, seconds);
        Ok(metrics)
    }

    /// Plays the closing matches in full, however long they take.
    fn close(&mut self, stop: &Stop) -> Result<Metrics> {
        let (measured, seconds) = self.measure(None, stop)?;
        let mut metrics = self.run.unrecord().unwrap_or_default();
        metrics.add(measured, seconds);
        Ok(metrics)
    }

    /// Writes a checkpoint now, unless the last iteration has one.
    ///
    /// # Errors
    /// If the disk is full, or an earlier step failed.
    pub fn save(&mut self) -> Result<()> {
        self.require_unbroken()?;
        if self.unsaved {
            let (saved, seconds) = seconds_of(|| self.folder.save(&self.run, &mut self.warnings));
            saved.inspect_err(|_| self.broken = true)?;
            (self.unsaved, self.uncounted) = (false, self.uncounted + seconds);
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
        config_file::unused_note(&self.unused_keys).into_iter().chain(adapter).collect()
    }

    pub(crate) fn adapter(&self) -> Option<&str> {
        self.adapter.as_deref()
    }

    /// Whether the run has had its minutes or its iterations, and has no step left.
    pub const fn is_finished(&self) -> bool {
        self.run.is_finished && !self.owes_closing_matches
    }

    /// About how long the run still needs.
    pub fn time_left(&self) -> Duration {
        let Checkpoint { config, is_finished, .. } = &self.run;
        let iterations = config.nominal_iterations().saturating_sub(self.run.iterations());
        let seconds = match self.run.config.seconds() {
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

    /// Also returns the seconds that it took.
    fn measure(&mut self, budget: Option<f64>, stop: &Stop) -> Result<(Measurement, f64)> {
        let (measured, seconds) = seconds_of(|| self.evaluator.measure(&self.run, budget, stop));
        let measured = measured?;
        for reason in self.evaluator.forfeit_reasons.clone() {
            self.warn(format!("forfeit: {reason}"));
        }
        let wanted @ (games, _) = self.run.closing_wanted();
        let played = [&measured.balanced, &measured.evaluation]
            .map(|closing| closing.as_ref().map_or(0, |played| played.as_tigers.games));
        if self.run.is_finished && played == [games; 2] {
            self.run.closed_with = Some(wanted);
        } else if self.run.is_finished {
            self.warn(format!(
                "the closing matches ran out of time, after {} and {} of their {games} games a side; \
                 the same command again plays them in full",
                played[0], played[1]
            ));
        }
        Ok((measured, seconds))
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
        &self.evaluator.forfeit_reasons
    }
}

/// Gives a stored run the settings to go on under. A finished one goes on if it is given more, and one
/// that is given less may be finished.
fn go_on(run: &mut Checkpoint, config: &Config) -> Result<()> {
    let config = config.clone().going_on_from(&run.config, run.is_of_an_earlier_recipe())?;
    let has_had_its_minutes =
        run.is_finished && config.seconds().is_some() && config.seconds() == run.config.seconds();
    if config != run.config {
        run.former_config = Some(run.settled_config().to_toml()?);
    }
    let calibration = run.state.average.scale.calibration;
    (run.state.average.scale, run.config) =
        (ValueScale { calibration, ..config.value_scale() }, config);
    run.is_finished = has_had_its_minutes || !has_time_left(run, 0.0);
    Ok(())
}

/// Whether another iteration belongs to the run, after `seconds` more than its history has.
fn has_time_left(run: &Checkpoint, seconds: f64) -> bool {
    match run.config.seconds() {
        Some(budget) => {
            run.seconds() + seconds + run.pace() / 2.0 + evaluation::reserve(run, budget) < budget
        }
        None => run.iterations() < run.config.nominal_iterations(),
    }
}

impl Drop for Trainer {
    fn drop(&mut self) {
        // If this fails, the run resumes from its last checkpoint.
        let _ = self.save();
        if !self.run.is_finished && !self.run.is_of_an_earlier_recipe() {
            let _ = self.folder.mark_stopped(&self.run);
        }
    }
}
