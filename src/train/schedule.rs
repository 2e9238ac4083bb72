//! What changes as a run goes on.
//!
//! It all follows from the positions played so far, and nothing from the run's length. So a run is as
//! good as its time allows wherever it stops, and going on later is the same as not having stopped.

use super::Config;
use crate::engine::net::Meaning;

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
/// From this age on every ply is searched. One-ply games find the long wins, and searched ones teach a
/// smoother value, by which a search finishes more of them.
const MATURE_AGE: f64 = 140e6;
/// A search has looked ahead already, so less is taken from how the game went on.
const MATURE_LAMBDA: f32 = 0.4;
/// Searched rounds take about four times as long, and their targets are less noisy.
const MATURE_ROUNDS: f64 = MOST_ROUNDS / 4.0;
/// Meanwhile the rate falls by a further factor of e in so many positions, to this share of itself.
const SETTLING_AGE: f64 = 6e6;
const SETTLED_SHARE: f64 = 0.1;

/// The settings of one round.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Schedule {
    pub learning_rate: f64,
    /// Early values are so noisy that false hopes outlive the usual discount, so it begins steeper.
    pub meaning: Meaning,
    /// Of the plies.
    pub searched_share: f32,
    pub searched_lambda: f32,
    /// How far the averaged weights move towards the learner's.
    pub averaging_step: f32,
}

impl Schedule {
    pub fn after(positions: u64, config: &Config) -> Self {
        let first_age = if config.train.start_from.is_empty() { 0.0 } else { TRAINED_AGE };
        let age = first_age + positions as f64;
        let slowing = ((RATE_AGE + first_age) / (RATE_AGE + age)).sqrt();
        let settling = libm::exp((MATURE_AGE - age) / SETTLING_AGE).clamp(SETTLED_SHARE, 1.0);
        let early_decay = config.selfplay.early_decay * libm::exp(-age / DECAY_AGE) as f32;
        let rounds = f64::from(config.learner.averaging) * (age + HEAD_START) / ROUND;
        let (searched_share, searched_lambda, most_rounds) = match age >= MATURE_AGE {
            true => (1.0, config.selfplay.lambda.min(MATURE_LAMBDA), MATURE_ROUNDS),
            false => (config.search.share, config.selfplay.lambda, MOST_ROUNDS),
        };
        Self {
            searched_share,
            searched_lambda,
            learning_rate: f64::from(config.learning_rate()) * slowing * settling,
            meaning: Meaning {
                discount: config.meaning().discount - early_decay,
                ..config.meaning()
            },
            averaging_step: (1.0 + rounds.min(most_rounds)).recip() as f32,
        }
    }
}
