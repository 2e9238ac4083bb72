//! All that a run carries from one iteration to the next, and the iteration itself.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::Config;
use super::buffer::Buffer;
use super::games::Games;
use super::learner::{Learner, Losses};
use super::metrics::{Endings, Metrics, Timing};
use super::schedule::Schedule;
use super::starts::Start;
use super::surprises::Surprises;
use super::trials::{self, TrialCounts};
use crate::arena::backend::Backend;
use crate::arena::player::Player;
use crate::engine::error::require;
use crate::engine::net::{Calibration, Model, Training, Weights};
use crate::engine::random::{Purpose, stream};
use crate::{Result, Stop};

/// In an iteration. Values spread by a few plies in each, so rounds are many and short.
pub const ROUNDS: u32 = 8;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct State {
    pub training: Training,
    pub learner: Learner,
    /// A running average of the learner's weights. These play the games, and are the run's model.
    pub averaged: Weights,
    pub buffer: Buffer,
    pub surprises: Surprises,
    pub tally: TrialCounts,
    /// The chances of the weights that the run began with.
    #[serde(default)]
    pub first_calibration: Calibration,
}

impl State {
    pub fn new(weights: Weights, seed: u64) -> Self {
        Self {
            training: Training { seed, ..Training::default() },
            first_calibration: weights.meaning.calibration,
            averaged: weights.clone(),
            learner: Learner::new(weights),
            buffer: Buffer::default(),
            surprises: Surprises::default(),
            tally: TrialCounts::default(),
        }
    }

    pub fn model(&self, config: &Config) -> Model {
        let parent = Some(config.train.start_from.clone()).filter(|name| !name.is_empty());
        // The weights of an earlier release stay as they are until they are trained on.
        let weights = self.averaged.clone();
        let weights = if self.learner.has_learned() { weights.on_byte_steps() } else { weights };
        Model {
            parent,
            varied: config.train.vary.clone(),
            ..Model::new(config.rules, self.training.clone(), weights)
        }
    }

    /// After an error the state is not to be used again.
    pub fn iterate(
        &mut self,
        config: &Config,
        opponents: &[Player],
        stop: &Stop,
    ) -> Result<Metrics> {
        let Self { training, learner, averaged, buffer, surprises, tally, first_calibration } =
            self;
        let (began, positions) = (Instant::now(), config.selfplay.positions);
        let (mut losses, mut endings, mut learning_rate) =
            (Losses::default(), Endings::default(), 0.0);
        let first = u64::from(training.iterations) * u64::from(ROUNDS);
        for round in first..first + u64::from(ROUNDS) {
            let schedule = Schedule::after(training.samples, config);
            learning_rate = schedule.learning_rate;
            // The learner takes the last round's games, so that neither waits for the other.
            let play = || {
                let network = Backend::chosen().network(averaged);
                let games = Games {
                    config,
                    network: &*network,
                    schedule,
                    opponents,
                    surprises,
                    in_step: 1,
                };
                rayon::join(
                    || trials::play(config, &network, surprises, round, stop),
                    || games.play(round, stop),
                )
            };
            let learn = || {
                let examples =
                    buffer.draw(positions, &mut stream(training.seed, Purpose::Learner, round));
                learner.learn(&examples, learning_rate, config, stop)
            };
            let (learned, (tried, played)) = rayon::join(learn, play);
            losses += learned?;
            averaged.move_towards(&learner.weights, schedule.averaging_step);
            tried?.iter().for_each(|trial| tally.count(trial));
            let harvest = played?;
            buffer.extend(&harvest.samples, config.learner.window);
            surprises.note(&harvest.samples, &harvest.surprises);
            endings += harvest.endings;
            training.samples += harvest.samples.len() as u64;
            training.simulations += harvest.simulations;
        }
        averaged.meaning.calibration = tally.calibration(*first_calibration);
        training.iterations += 1;
        let seconds = began.elapsed().as_secs_f64();
        Ok(Metrics {
            version: Metrics::VERSION,
            iteration: training.iterations,
            samples: training.samples,
            simulations: training.simulations,
            steps: learner.steps,
            window: buffer.samples().len(),
            learning_rate,
            policy_loss: losses.policy / losses.policies.max(1) as f64,
            value_loss: losses.value / losses.values.max(1) as f64,
            selfplay: endings,
            timing: Timing {
                seconds,
                match_seconds: 0.0,
                training_samples_per_second: f64::from(ROUNDS) * positions as f64
                    / seconds.max(1e-9),
            },
            ..Metrics::default()
        })
    }

    /// Refuses a stored state that no run of this config could have reached.
    pub fn check(&self, config: &Config) -> Result<()> {
        require!(
            self.learner.is_sound()
                && self.averaged.is_sound()
                && self.averaged.shape == self.learner.weights.shape,
            "this checkpoint's network is damaged"
        );
        let sampled = self.buffer.samples().map(|sample| Start(sample.position, sample.variant));
        for Start(position, variant) in sampled.chain(self.surprises.starts().copied()) {
            let is_playable = variant.is_none_or(|variant| variant.is_playable(&config.rules));
            require!(is_playable, "this checkpoint holds rules that cannot be played");
            let rules = &config.rules.in_variant(variant);
            let is_open = position.checked(rules)?.winner(rules).is_none();
            require!(is_open, "this checkpoint holds a position in which the game is over");
        }
        Ok(())
    }
}
