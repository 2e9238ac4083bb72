//! How one move is searched.

use crate::engine::net::{CAPTURE_COSTS, DISCOUNTS, ValueScale};
use crate::engine::options::{Flag, section};

pub const MAX_SIMULATIONS: u32 = 1_000_000;

section! {
    /// The keys are options of a player's spelling, and the defaults are a player's.
    SearchSettings in "search" {
        simulations: u32 = 200, 1..=MAX_SIMULATIONS;
        /// PUCT's weight on exploration.
        c_puct: f32 = 1.0, 0.0..=100.0;
        /// Whether expanding a node values the position after each of its moves. If not, the policy
        /// stands in for those values. A player does so if its network makes that cheap.
        lookahead: bool = true, Flag;
        /// The temperature of the softmax that turns those values into priors.
        prior_temperature: f32 = 1.0, 0.001..=1000.0;
        /// The least difference of value that counts as a large one. See [`value_range`].
        min_value_range: f32 = 0.1, 0.001..=2.0;
        /// The visits that the network's own value of a node counts as, beside its best move's.
        estimate_weight: f32 = 0.5, 0.0..=1000.0;
        /// What a result is worth one ply earlier. A player takes its network's.
        discount: f32 = ValueScale::USUAL.discount, DISCOUNTS;
        /// The share of a win for the tigers that an eaten child counts as. A player takes its network's.
        capture_cost: f32 = ValueScale::USUAL.capture_cost, CAPTURE_COSTS;
        /// Whether a position that stands for the third time is a draw.
        sees_repetition: bool = true, Flag;
        /// The share of its lead that a side loses by bringing a position about a second time.
        repetition_penalty: f32 = 0.25, 0.0..=1.0;
        /// How much worse than a value of 0 a draw by repetition is for the side that searches.
        contempt: f32 = 0.05, 0.0..=1.0;
    }
}

impl SearchSettings {
    /// These settings, counting as a network was taught to.
    pub const fn on_scale(self, ValueScale { discount, capture_cost, .. }: ValueScale) -> Self {
        Self { discount, capture_cost, ..self }
    }
}

/// The size of a large difference between values near this one. A distant win is worth little, so 0.1
/// and 0.2 differ far more than 0.5 and 0.6 do. Exploration, noise and temperatures are in this unit.
#[inline]
pub fn value_range(value: f32, least: f32) -> f32 {
    value.abs() * (1.0 - value.abs()) + least
}
