//! Self-play alone, for a network that is trained elsewhere.

use super::Config;
use super::buffer::Sample;
use super::games::Games;
use super::schedule::Schedule;
use super::surprises::Surprises;
use crate::arena::player::Player;
use crate::engine::error::require;
use crate::engine::net::Network;
use crate::{Result, Stop};

/// A caller's function is slow to call, so every ply is searched, in batches of so many games.
const IN_STEP: usize = 256;

#[derive(Clone)]
pub struct SelfPlayer {
    pub config: Config,
    opponents: Vec<Player>,
    surprises: Surprises,
    rounds: u64,
}

impl SelfPlayer {
    pub fn new(mut config: Config) -> Result<Self> {
        require!(
            config.train.vary.is_empty(),
            "train.vary must be left out: a network of your own is not told the rules"
        );
        config.search.share = 1.0;
        config.require_memory_in_step(IN_STEP)?;
        Ok(Self {
            opponents: config.training_opponents()?,
            surprises: Surprises::default(),
            rounds: 0,
            config,
        })
    }

    /// Plays a round, and returns its samples.
    pub fn play(&mut self, network: &dyn Network, stop: &Stop) -> Result<Vec<Sample>> {
        let Self { config, opponents, surprises, rounds } = self;
        // Each game has the time to run its course.
        let in_step = (config.selfplay.positions / config.starts.plies).clamp(1, IN_STEP);
        let schedule = Schedule::after(*rounds * config.selfplay.positions as u64, config);
        let harvest = Games { config, network, schedule, opponents, surprises, in_step }
            .play(*rounds, stop)?;
        surprises.note(&harvest.samples, &harvest.surprises);
        *rounds += 1;
        Ok(harvest.samples)
    }
}
