//! All that a run carries from one iteration to the next, and the iteration itself.

use serde::{Deserialize, Serialize};

use super::Config;
use super::learner::{Learner, Losses, ReplayBuffer};
use super::metrics::{Endings, Metrics};
use super::schedule::Schedule;
use super::selfplay::SelfPlay;
use super::selfplay::calibration::{self, WinCounts};
use super::selfplay::priorities::{Priorities, Start};
use crate::arena::player::Player;
use crate::engine::error::require;
use crate::engine::net::{Calibration, Inference, Model, Training, Weights};
use crate::engine::random::{Purpose, stream};
use crate::{Result, Stop};

/// In an iteration. Values spread by a few plies in each, so rounds are many and short.
pub const ROUNDS: u32 = 8;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct State {
    pub training: Training,
    pub learner: Learner,
    /// An exponential moving average of the learner's weights. It plays the games, and is the run's model.
    pub average: Weights,
    pub replay_buffer: ReplayBuffer,
    pub priorities: Priorities,
    pub win_counts: WinCounts,
    /// That of the weights that the run began with.
    pub first_calibration: Calibration,
}

impl State {
    pub fn new(weights: Weights, seed: u64) -> Self {
        Self {
            training: Training { seed, ..Training::default() },
            first_calibration: weights.scale.calibration,
            average: weights.clone(),
            learner: Learner::new(weights),
            replay_buffer: ReplayBuffer::default(),
            priorities: Priorities::default(),
            win_counts: WinCounts::default(),
        }
    }

    pub fn model(&self, config: &Config) -> Model {
        Model {
            parent: Some(config.train.start_from.clone()).filter(|name| !name.is_empty()),
            varied: config.train.vary.clone(),
            ..Model::new(config.rules, self.training.clone(), self.average.clone().rounded())
        }
    }

    /// Returns its metrics, but for the timing. After an error the state is not to be used again.
    pub fn iterate(
        &mut self,
        config: &Config,
        opponents: &[Player],
        stop: &Stop,
    ) -> Result<Metrics> {
        let (mut losses, mut endings) = (Losses::default(), Endings::default());
        let first = u64::from(self.training.iterations) * u64::from(ROUNDS);
        for round in first..first + u64::from(ROUNDS) {
            let (learned, ended) = self.run_round(round, config, opponents, stop)?;
            losses += learned;
            endings += ended;
        }
        self.average.scale.calibration = self.win_counts.calibration(self.first_calibration);
        self.training.iterations += 1;
        let Training { iterations, samples, searched_samples, simulations, .. } = self.training;
        Ok(Metrics {
            version: Metrics::VERSION,
            iteration: iterations,
            samples,
            searched_samples,
            simulations,
            steps: self.learner.steps,
            window: self.replay_buffer.samples().len(),
            learning_rate: Schedule::after(samples, config).learning_rate,
            policy_loss: losses.policy / losses.policies.max(1) as f64,
            value_loss: losses.value / losses.values.max(1) as f64,
            selfplay: endings,
            ..Metrics::default()
        })
    }

    /// The learner takes the last round's games while the next are played, so that neither waits.
    fn run_round(
        &mut self,
        round: u64,
        config: &Config,
        opponents: &[Player],
        stop: &Stop,
    ) -> Result<(Losses, Endings)> {
        let Self { training, learner, average, replay_buffer, priorities, win_counts, .. } = self;
        let Schedule { learning_rate, scale, averaging_step } =
            Schedule::after(training.samples, config);
        let learn = || {
            let mut random = stream(training.seed, Purpose::Learner, round);
            let samples = replay_buffer.draw(config.selfplay.positions, &mut random);
            learner.learn(&samples, learning_rate, config, stop)
        };
        let play = || {
            let shared = Inference::chosen().network(average);
            let network = &*shared;
            let games = SelfPlay { config, network, scale, opponents, priorities, batch_size: 1 };
            rayon::join(
                || calibration::play(config, &shared, priorities, round, stop),
                || games.play(round, stop),
            )
        };
        let (losses, (calibration_games, rollouts)) = rayon::join(learn, play);
        let (losses, rollouts) = (losses?, rollouts?);
        average.move_towards(&learner.weights, averaging_step);
        calibration_games?.iter().for_each(|game| win_counts.count(game, config.calibration.decay));
        replay_buffer.extend(&rollouts.samples, config.replay_buffer_size());
        priorities.update(&rollouts.samples, &rollouts.restarts, &config.starts);
        training.samples += rollouts.samples.len() as u64;
        training.searched_samples += rollouts.searched_samples;
        training.simulations += rollouts.simulations;
        Ok((losses, rollouts.endings))
    }

    /// Refuses a stored state that no run of this config could have reached.
    pub fn check(&self, config: &Config) -> Result<()> {
        require!(
            self.learner.is_sound()
                && self.average.is_sound()
                && self.average.shape == self.learner.weights.shape,
            "this checkpoint's network is damaged"
        );
        let sampled =
            self.replay_buffer.samples().map(|sample| Start(sample.position, sample.variant));
        for Start(position, variant) in sampled.chain(self.priorities.starts().copied()) {
            let is_playable = variant.is_none_or(|variant| variant.is_playable(&config.rules));
            require!(is_playable, "this checkpoint holds rules that cannot be played");
            let rules = &config.rules.in_variant(variant);
            let is_open = position.checked(rules)?.winner(rules).is_none();
            require!(is_open, "this checkpoint holds a position in which the game is over");
        }
        Ok(())
    }
}
