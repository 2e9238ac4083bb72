//! Self-play alone, for a network that is trained elsewhere.

use super::Config;
use super::opponents;
use super::replay::Sample;
use super::selfplay::{SelfPlay, Slot};
use super::settings::SelfPlaySettings;
use super::starts::Archive;
use crate::arena::player::Player;
use crate::engine::error::require;
use crate::engine::net::Network;
use crate::storage::machine;
use crate::{Result, Stop};

#[derive(Clone)]
pub struct SelfPlayer {
    pub config: Config,
    opponents: Vec<Player>,
    slots: Vec<Slot>,
    archive: Archive,
}

impl SelfPlayer {
    pub fn new(mut config: Config) -> Result<Self> {
        if config.one_ply.positions > 0 {
            // One-ply games ask about a dozen positions at a time, which is too slow through a
            // caller's function. Searched games, in large batches, take their place.
            let SelfPlaySettings { games, moves, batch, .. } = &mut config.selfplay;
            (*games, *batch) = ((*games).max(512), (*batch).max(64));
            *moves = (*moves).max(config.one_ply.positions / 2 / *games);
        }
        require!(
            config.opponents.earlier == 0.0,
            "opponents.earlier needs laohu's own trainer, which keeps earlier networks; set it to 0"
        );
        require!(
            config.opponents.practice == 0.0,
            "opponents.practice needs laohu's own network, which has a practical value; set it to 0"
        );
        machine::require_memory(
            config.memory_needed(rayon::current_num_threads()),
            "lower selfplay.games or search.simulations",
        )?;
        Ok(Self {
            opponents: opponents::load(&config)?,
            slots: Slot::all(&config),
            archive: Archive::default(),
            config,
        })
    }

    /// Plays an iteration's moves, or more until some game has ended, and returns the samples of the
    /// games that ended. `progress` is the share of training that is done, by which shaping fades.
    pub fn play(
        &mut self,
        network: &dyn Network,
        progress: f32,
        stop: &Stop,
    ) -> Result<Vec<Sample>> {
        loop {
            let Self { config, opponents, slots, archive } = self;
            let shaping = config.targets.shaping_at(progress);
            let output =
                SelfPlay { config, network, opponents, archive, shaping }.run(slots, stop)?;
            archive.extend(output.surprises, config.starts.archive_size);
            if !output.samples.is_empty() {
                return Ok(output.samples);
            }
        }
    }
}
