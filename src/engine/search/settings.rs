//! How one move is searched.

use crate::engine::game::MAX_MOVES;
use crate::engine::net::{CAPTURE_COSTS, DISCOUNTS, Meaning};
use crate::engine::options::{Flag, section};

pub const MAX_SIMULATIONS: u32 = 1_000_000;

section! {
    /// The defaults are those of self-play. The keys are options of a player's spelling.
    SearchSettings in "search" {
        simulations: u32 = 16, 1..=MAX_SIMULATIONS;
        /// How many of the root's moves are tried.
        considered: usize = 8, 2..=MAX_MOVES;
        /// The paper's c_scale.
        value_scale: f32 = 0.1, 0.001..=10.0;
        /// The paper's c_visit.
        visit_offset: f32 = 50.0, 0.0..=1000.0;
        /// Keeps noise between nearly equal moves from being rescaled into a strong preference.
        min_value_range: f32 = 0.05, 0.001..=2.0;
        /// What a result is worth one ply earlier. A player takes its network's.
        discount: f32 = Meaning::USUAL.discount, DISCOUNTS;
        /// The share of a win for the tigers that an eaten child counts as. A player takes its network's.
        capture_cost: f32 = Meaning::USUAL.capture_cost, CAPTURE_COSTS;
        /// 0 backs up plain means; higher comes nearer to minimax.
        backup_sharpness: f32 = 100.0, 0.0..=1000.0;
        sees_repetition: bool = true, Flag;
        /// The share of its value that a position keeps when the children bring it about a second
        /// time, since they have made no progress. At 0 it counts as a draw at once.
        repeated_share: f32 = 0.0, 0.0..=1.0;
        /// How much worse than an even position a repetition is for the side that searches.
        contempt: f32 = 0.0, 0.0..=1.0;
        /// Whether a search goes on from the part of the last one's tree that the game went into.
        keeps_tree: bool = false, Flag;
    }
}

impl SearchSettings {
    /// These settings, counting as a network was taught to.
    pub const fn with_meaning(self, Meaning { discount, capture_cost, .. }: Meaning) -> Self {
        Self { discount, capture_cost, ..self }
    }

    /// For playing to win rather than to learn. A narrow, deep search finishes games sooner.
    /// Nothing compounds here, and plain means are faster.
    pub fn for_play(simulations: u32) -> Self {
        Self {
            simulations,
            considered: ((simulations as f32).sqrt() as usize / 2).clamp(4, MAX_MOVES),
            value_scale: 0.25,
            backup_sharpness: 0.0,
            repeated_share: 0.4,
            contempt: 0.05,
            keeps_tree: true,
            ..Self::default()
        }
    }
}
