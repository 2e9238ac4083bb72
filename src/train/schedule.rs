//! What changes as a run goes on.
//!
//! It all follows from how far the run has come, and nothing from its length. So a run is as good as
//! its time allows wherever it stops, and going on later is the same as not having stopped.

use super::Config;
use crate::engine::net::ValueScale;

/// The settings of one round.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Schedule {
    pub learning_rate: f64,
    /// Early values are so noisy that overestimates outlive the usual discount, so it begins steeper.
    pub scale: ValueScale,
    /// How far the moving average of the weights goes towards the learner's.
    pub averaging_step: f32,
}

impl Schedule {
    pub fn after(positions: u64, config: &Config) -> Self {
        let Config { selfplay, learner, .. } = config;
        let (positions, scale) = (positions as f64, config.value_scale());
        let slowing = 1.0 + positions / config.learning_rate_positions() as f64;
        let fading = libm::exp(-positions / selfplay.early_decay_positions as f64) as f32;
        let rounds =
            (positions / selfplay.positions as f64) as f32 + learner.averaging_offset as f32;
        let averaged_rounds = (learner.averaging * rounds).min(learner.averaging_limit as f32);
        Self {
            learning_rate: f64::from(config.learning_rate()) / slowing.sqrt(),
            scale: ValueScale { discount: scale.discount - config.early_decay() * fading, ..scale },
            averaging_step: (1.0 + averaged_rounds).recip(),
        }
    }
}
