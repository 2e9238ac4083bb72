//! What changes as a run goes on.
//!
//! It all follows from the positions played so far, and nothing from the run's length. So a run is as
//! good as its time allows wherever it stops, and going on later is the same as not having stopped.

use super::Config;

/// A network that starts from a trained one is treated as if it had seen so many positions.
const TRAINED_AGE: f64 = 100e6;
/// At three times this age, the learning rate has halved.
const RATE_AGE: f64 = 2.6e6;
/// The early decay falls by a factor of e in so many positions.
const DECAY_AGE: f64 = 1.3e6;
/// The average reaches back `learner.averaging` rounds for each so many positions of age.
const ROUND: f64 = 32_768.0;
/// It counts the age from this, so that it smooths from the start.
const HEAD_START: f64 = 5e6;
/// A longer average would keep new values from the games for too long.
const MOST_ROUNDS: f64 = 48.0;

/// The settings of one round.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Schedule {
    pub learning_rate: f64,
    /// Early values are so noisy that false hopes outlive the usual discount, so it begins steeper.
    pub discount: f32,
    /// How far the averaged weights move towards the learner's.
    pub averaging_step: f32,
}

impl Schedule {
    pub fn after(positions: u64, config: &Config) -> Self {
        let first_age = if config.train.start_from.is_empty() { 0.0 } else { TRAINED_AGE };
        let age = first_age + positions as f64;
        let slowing = ((RATE_AGE + first_age) / (RATE_AGE + age)).sqrt();
        let early_decay = config.selfplay.early_decay * libm::exp(-age / DECAY_AGE) as f32;
        let rounds = f64::from(config.learner.averaging) * (age + HEAD_START) / ROUND;
        Self {
            learning_rate: f64::from(config.learning_rate()) * slowing,
            discount: config.discount() - early_decay,
            averaging_step: (1.0 + rounds.min(MOST_ROUNDS)).recip() as f32,
        }
    }
}
