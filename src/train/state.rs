//! All that a run carries from one iteration to the next.

use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::Config;
use super::learner::{Learner, Losses};
use super::metrics::{Metrics, Timing};
use super::one_ply::{OnePlyGames, OnePlyOutput};
use super::opponents::Earlier;
use super::replay::{Replay, ValueSample};
use super::selfplay::{SelfPlay, SelfPlayOutput, Slot};
use super::starts::Archive;
use crate::arena::backend::Backend;
use crate::arena::player::Player;
use crate::engine::error::require;
use crate::engine::net::{Model, Network, Training, Weights};
use crate::engine::random::{Purpose, stream};
use crate::{Result, Stop};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct State {
    /// The length that the schedules were laid out for. Extending a run does not change it.
    pub(super) planned_iterations: u32,
    pub training: Training,
    pub(super) learner: Learner,
    pub(super) replay: Replay,
    pub(super) archive: Archive,
    pub(super) slots: Vec<Slot>,
    pub(super) earlier: Earlier,
}

impl State {
    /// A run's beginning, from `train.start_from` or from random weights.
    pub fn new(config: &Config) -> Result<Self> {
        let random = || {
            Weights::random(&config.network, &mut stream(config.train.seed, Purpose::Weights, 0))
        };
        Ok(Self::with_weights(config.parents_weights()?.unwrap_or_else(random), config))
    }

    pub fn with_weights(weights: Weights, config: &Config) -> Self {
        // A head that is no longer taught would go on steering the tigers.
        let weights = weights.with_practical_head(config.opponents.practice > 0.0);
        Self {
            planned_iterations: config.train.iterations,
            training: Training { seed: config.train.seed, ..Training::default() },
            learner: Learner::new(weights, config),
            replay: Replay::default(),
            archive: Archive::default(),
            slots: Slot::all(config),
            earlier: Earlier::default(),
        }
    }

    pub fn model(&self, config: &Config) -> Model {
        let parent = Some(config.train.start_from.clone()).filter(|name| !name.is_empty());
        Model {
            parent,
            ..Model::new(config.rules, self.training.clone(), self.learner.weights.clone())
        }
    }

    /// One iteration: self-play, then learning. After an error the state is not to be used again.
    pub fn iterate(
        &mut self,
        config: &Config,
        opponents: &[Player],
        stop: &Stop,
    ) -> Result<Metrics> {
        let (began, shaping) = (Instant::now(), self.shaping(config));
        self.earlier.note(self.training.iterations, &self.learner.weights, &config.opponents);
        let network = self.network();
        let mut output = self.play(config, &*network, opponents, stop)?;
        // Samples come from finished games, so the first iteration may have to wait for some.
        while self.replay.len() == 0 {
            output = [output, self.play(config, &*network, opponents, stop)?].into_iter().sum();
        }
        let selfplay_seconds = began.elapsed().as_secs_f64();
        let one_ply = self.play_one_ply(config, &*network, stop)?;
        let (playing_seconds, fresh) = (began.elapsed().as_secs_f64(), one_ply.len());
        let losses = self.learn(config, one_ply, stop)?;
        self.training.iterations += 1;
        let learning_seconds = began.elapsed().as_secs_f64() - playing_seconds;
        let examples = config.steps_per_iteration() * config.learner.batch + fresh;
        Ok(Metrics {
            version: Metrics::VERSION,
            iteration: self.training.iterations,
            samples: self.training.samples,
            simulations: self.training.simulations,
            steps: self.learner.steps,
            window: self.replay.len(),
            learning_rate: config
                .learner
                .learning_rate_at(self.learner.steps, self.planned_steps(config)),
            shaping,
            policy_loss: losses.policy,
            value_loss: losses.value,
            selfplay: output.endings(),
            evaluation: None,
            balanced: None,
            routine: None,
            mistakes: None,
            hard_mistakes: None,
            timing: Timing {
                seconds: began.elapsed().as_secs_f64(),
                selfplay_simulations_per_second: output.simulations as f64
                    / selfplay_seconds.max(1e-9),
                training_samples_per_second: examples as f64 / learning_seconds.max(1e-9),
            },
        })
    }

    pub fn network(&self) -> Arc<dyn Network> {
        Backend::chosen().network(&self.learner.weights)
    }

    /// An iteration's one-ply games.
    pub fn play_one_ply(
        &mut self,
        config: &Config,
        network: &dyn Network,
        stop: &Stop,
    ) -> Result<Vec<ValueSample>> {
        let games = OnePlyGames { config, network, archive: &self.archive };
        let OnePlyOutput { samples, with_policy, surprises } =
            games.run(self.training.iterations, stop)?;
        self.archive.extend(surprises, config.starts.archive_size);
        self.replay.extend(&with_policy, config.learner.window);
        self.training.samples += (samples.len() + with_policy.len()) as u64;
        Ok(samples)
    }

    /// An iteration's self-play. `opponents` are the config's fixed ones.
    pub fn play(
        &mut self,
        config: &Config,
        network: &dyn Network,
        opponents: &[Player],
        stop: &Stop,
    ) -> Result<SelfPlayOutput> {
        let selfplay = SelfPlay {
            config,
            network,
            opponents: &self.earlier.line_up(opponents, config)?,
            archive: &self.archive,
            shaping: self.shaping(config),
        };
        let output = selfplay.run(&mut self.slots, stop)?;
        self.replay.extend(&output.samples, config.learner.window);
        self.archive.extend(output.surprises.iter().copied(), config.starts.archive_size);
        self.training.samples += output.samples.len() as u64;
        self.training.simulations += output.simulations;
        Ok(output)
    }

    /// An iteration's learning. Some game must have finished.
    pub fn learn(
        &mut self,
        config: &Config,
        one_ply: Vec<ValueSample>,
        stop: &Stop,
    ) -> Result<Losses> {
        let planned_steps = self.planned_steps(config);
        self.learner.learn(&self.replay, one_ply, config, planned_steps, stop)
    }

    fn shaping(&self, config: &Config) -> f32 {
        config.targets.shaping_at(self.training.iterations as f32 / self.planned_iterations as f32)
    }

    fn planned_steps(&self, config: &Config) -> u64 {
        u64::from(self.planned_iterations) * config.steps_per_iteration() as u64
    }

    /// Refuses a stored state that no run of this config could have reached.
    pub fn check(&self, config: &Config) -> Result<()> {
        let rules = &config.rules;
        let shape = &self.learner.weights.shape;
        let can_go_on = |slot: &Slot| slot.game.rules() == rules && slot.game.outcome().is_none();
        require!(
            self.learner.is_sound()
                && self.earlier.is_sound()
                && shape.has_layers_of(&config.network)
                && self.slots.len() == config.selfplay.games
                && self.slots.iter().all(can_go_on)
                && self.replay.len() <= config.learner.window,
            "this checkpoint does not fit its own settings"
        );
        let unfinished = self.slots.iter().flat_map(|slot| &slot.plies).map(|ply| &ply.sample);
        let sampled = self.replay.samples().chain(unfinished).map(|sample| &sample.position);
        sampled
            .chain(self.archive.positions())
            .try_for_each(|position| position.checked(rules).map(drop))
    }
}
