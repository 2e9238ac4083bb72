//! Self-play alone, for a network that is trained elsewhere.

use super::SelfPlay;
use super::priorities::Priorities;
use crate::arena::player::Player;
use crate::engine::error::require;
use crate::engine::net::Network;
use crate::train::Config;
use crate::train::sample::Sample;
use crate::train::schedule::Schedule;
use crate::{Result, Stop};

/// A caller's function is slow to call, so up to so many games share each call.
const BATCH_SIZE: usize = 256;
/// Fewer do where a round would otherwise not have so many positions for each.
const POSITIONS_A_GAME: usize = 128;

#[derive(Clone)]
pub struct OutsideSelfPlay {
    pub config: Config,
    opponents: Vec<Player>,
    priorities: Priorities,
    rounds: u64,
}

impl OutsideSelfPlay {
    /// Every move is searched, and the network is asked about one position for each simulation.
    pub fn new(mut config: Config) -> Result<Self> {
        require!(
            config.train.vary.is_empty(),
            "train.vary must be left out: a network of your own is not told the rules"
        );
        (config.search.share, config.search.lookahead) = (1.0, false);
        config.require_memory_for_batch(BATCH_SIZE)?;
        let (opponents, priorities) = (config.training_opponents()?, Priorities::default());
        Ok(Self { config, opponents, priorities, rounds: 0 })
    }

    /// Plays a round, and returns its samples.
    pub fn play(&mut self, network: &dyn Network, stop: &Stop) -> Result<Vec<Sample>> {
        let Self { config, opponents, priorities, rounds } = self;
        let batch_size = (config.selfplay.positions / POSITIONS_A_GAME).clamp(1, BATCH_SIZE);
        let scale = Schedule::after(*rounds * config.selfplay.positions as u64, config).scale;
        let rollouts = SelfPlay { config, network, scale, opponents, priorities, batch_size }
            .play(*rounds, stop)?;
        priorities.update(&rollouts.samples, &rollouts.restarts, &config.starts);
        *rounds += 1;
        Ok(rollouts.samples)
    }
}
