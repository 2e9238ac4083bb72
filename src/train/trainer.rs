//! A run in progress: iterate, measure, save.

use std::path::Path;
use std::time::Instant;

use super::checkpoint::Checkpoint;
use super::metrics::{Measurement, Milestone};
use super::run_folder::RunFolder;
use super::settings::Followed;
use super::{Config, Metrics, State, opponents};
use crate::arena::player::Player;
use crate::arena::{BuiltInMistakes, Contest, Openings, Schedule, SolvedPositions};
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
    opponent: Player,
    training_opponents: Vec<Player>,
    /// Only under the rules that they were solved for. They measure, and never train.
    solved: Option<[SolvedPositions; 2]>,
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
    pub fn open(config: Config, folder: impl AsRef<Path>) -> Result<Self> {
        let path = folder.as_ref();
        let advice =
            "lower learner.window, selfplay.games, search.simulations or the network's size";
        machine::require_memory(config.memory_needed(rayon::current_num_threads()), advice)?;
        config.learner.device.open()?;
        let opponent =
            Player::from_spec(&config.evaluation.opponent.parse()?, &config.rules, &config.ugi);
        let opponent = opponent.map_err(|error| error.at("evaluation.opponent"))?;
        let training_opponents = opponents::load(&config)?;
        // Whatever can be refused is refused before a folder is made.
        let fresh = (!RunFolder::has_checkpoints(path)).then(|| State::new(&config)).transpose()?;
        let folder = RunFolder::claim(path)?;
        let mut warnings = Vec::from_iter(opponent.caveat().map(str::to_owned));
        let saved = folder.resumable(&mut warnings)?;
        let stored = saved.as_ref().map(|saved| saved.config.clone());
        let run = match saved {
            Some(saved) => {
                config
                    .require_resumable(&saved.config)
                    .map_err(|error| error.at(path.display()))?;
                Checkpoint { config, ..saved }
            }
            None => {
                let state = fresh.map_or_else(|| State::new(&config), Ok)?;
                Checkpoint::new(config, state)
            }
        };
        folder.restore(&run, stored.as_ref(), &mut warnings)?;
        let solved = SolvedPositions::shipped(&run.config.rules).ok();
        Ok(Self {
            folder,
            run,
            opponent,
            training_opponents,
            solved,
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

    /// Measures the network as it is now, if that is due.
    fn measure(&mut self, stop: &Stop) -> Result<Option<Measurement>> {
        let Config { rules, train, evaluation: settings, .. } = &self.run.config;
        let (games, simulations) = if self.is_finished() && settings.final_games > 0 {
            (settings.final_games, settings.final_simulations)
        } else {
            (settings.games, settings.simulations)
        };
        let is_due =
            self.is_finished() || self.run.state.training.iterations.is_multiple_of(settings.every);
        if games == 0 || !is_due {
            return Ok(None);
        }
        let model = self.run.state.model(&self.run.config);
        let (player, judged) = (
            Player::from_model(&model, simulations)?,
            Player::from_model(&model, settings.simulations)?,
        );
        let play = |openings, games| {
            let schedule = Schedule { openings, ..Schedule::new(*rules, games, train.seed) };
            Contest::new(&player, &self.opponent, schedule).play(stop, |_| Ok(()))
        };
        let wants_balanced = self.is_finished() || settings.openings == Followed::Balanced;
        let balanced = || play(Openings::Balanced, games.min(settings.balanced_games));
        let count = |sets| BuiltInMistakes::count(sets, &judged, train.seed, stop);
        let (result, (balanced, found)) = rayon::join(
            || play(Openings::Random, games),
            || rayon::join(|| wants_balanced.then(balanced), || self.solved.as_ref().map(count)),
        );
        let (result, balanced, found) = (result?, balanced.transpose()?, found.transpose()?);
        for reason in balanced.iter().chain([&result]).flat_map(|each| &each.forfeit_reasons) {
            let warning = format!("forfeit: {reason}");
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        let (mistakes, hard_mistakes) =
            found.map(|found| (found.mistakes, found.hard_mistakes)).unzip();
        let balanced = balanced.map(|result| result.evaluation);
        Ok(Some(Measurement {
            evaluation: Some(result.evaluation),
            balanced,
            mistakes,
            hard_mistakes,
        }))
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
