//! A run in progress: iterate, measure, save.

use std::path::Path;
use std::time::Instant;

use super::checkpoint::Checkpoint;
use super::run_folder::RunFolder;
use super::{Config, Metrics, State, opponents};
use crate::arena::SolvedPositions;
use crate::arena::{Evaluation, Schedule};
use crate::net::Model;
use crate::player::Player;
use crate::{Error, Result, Stop, machine};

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
    solved: Option<SolvedPositions>,
    warnings: Vec<String>,
    /// A step failed part of the way, so the state in memory is between two iterations.
    broken: bool,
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
        let opponent = Player::from_spec(&config.evaluation.opponent.parse()?, &config.rules, &config.ugi);
        let opponent = opponent.map_err(|error| error.at("evaluation.opponent"))?;
        let training_opponents = opponents::load(&config)?;
        // Whatever can be refused is refused before a folder is made.
        let fresh = (!RunFolder::has_checkpoints(path)).then(|| State::new(&config)).transpose()?;
        let folder = RunFolder::claim(path)?;
        let mut warnings = Vec::from_iter(opponent.caveat().map(str::to_owned));
        let run = match folder.newest(&mut warnings)? {
            Some(saved) => {
                config
                    .require_resumable(&saved.config)
                    .map_err(|error| error.at(path.display()))?;
                Checkpoint { config, ..saved }
            }
            None => {
                let state = fresh.map_or_else(|| State::new(&config), Ok)?;
                Checkpoint { config, history: Vec::new(), state }
            }
        };
        folder.restore(&run)?;
        let solved = SolvedPositions::shipped(&run.config.rules).ok();
        Ok(Self { folder, run, opponent, training_opponents, solved, warnings, broken: false })
    }

    /// Runs one iteration and saves it. Returns `None` once `train.iterations` are done.
    ///
    /// # Errors
    /// If it is stopped, the disk is full, or the loss is no longer a number. The last checkpoint
    /// stays intact; [`open`](Self::open) the folder again to go on from it.
    pub fn step(&mut self, stop: &Stop) -> Result<Option<&Metrics>> {
        if self.broken {
            return Err(Error::Failure("an earlier step failed; open the run again".into()));
        }
        if self.is_finished() {
            return Ok(None);
        }
        self.broken = true;
        let began = Instant::now();
        let mut metrics = self.run.state.iterate(&self.run.config, &self.training_opponents, stop)?;
        let model = self.run.state.model(&self.run.config);
        self.measure(&model, &mut metrics, stop)?;
        metrics.timing.seconds = began.elapsed().as_secs_f64();
        self.run.history.push(metrics);
        self.folder.save(&self.run, &model.to_bytes()?)?;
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

    pub(crate) fn is_finished(&self) -> bool {
        self.run.state.training.iterations >= self.run.config.train.iterations
    }

    fn measure(&self, model: &Model, metrics: &mut Metrics, stop: &Stop) -> Result<()> {
        let Config { rules, train, evaluation, .. } = &self.run.config;
        let (games, simulations) = if self.is_finished() && evaluation.final_games > 0 {
            (evaluation.final_games, evaluation.final_simulations)
        } else {
            (evaluation.games, evaluation.simulations)
        };
        if games == 0 || !(self.is_finished() || metrics.iteration.is_multiple_of(evaluation.every))
        {
            return Ok(());
        }
        let (player, judged) = (Player::from_model(model, simulations)?, Player::from_model(model, evaluation.simulations)?);
        let schedule = Schedule::new(*rules, games, train.seed);
        let (played, mistakes) = rayon::join(
            || schedule.both_sides(&player, &self.opponent, stop),
            || {
                self.solved
                    .as_ref()
                    .map(|solved| solved.score(&judged, train.seed, stop))
            },
        );
        metrics.evaluation = Some(Evaluation::of(&played?));
        metrics.mistakes = mistakes.transpose()?;
        Ok(())
    }
}
