//! How one move is searched.

use crate::engine::net::{CAPTURE_COSTS, DISCOUNTS, Network, ValueScale};
use crate::engine::options::{Flag, Given, section};

pub const MAX_SIMULATIONS: u32 = 1_000_000;
/// The graph is pruned when it has so many nodes, which bounds the memory.
pub const MAX_NODES: usize = 1 << 18;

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
        /// First-play urgency, without lookahead: an untried move is taken to be this share of the value
        /// range worse than the likeliest one, for each unit of logit by which it trails.
        fpu_reduction: f32 = 0.1, 0.0..=100.0;
        /// An edge whose successor's value has moved by this share of the value range is out of date. A
        /// simulation that finds one backs that news up, and goes no further (Czech et al., 2020).
        q_epsilon: f32 = 0.02, 0.0..=100.0;
        /// Between two moves, a graph with more nodes than this loses those that the last search did not
        /// reach. See [`Self::kept_nodes`].
        kept_nodes: Option<usize> = None, Given(0..=MAX_NODES);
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
    /// These settings, counting as a network was taught to, and with lookahead if it makes that cheap.
    pub fn suited_to(self, network: &dyn Network) -> Self {
        let ValueScale { discount, capture_cost, .. } = network.value_scale();
        let lookahead = network.is_cheap();
        Self { lookahead, discount, capture_cost, ..self }
    }

    /// Unless it is given, it is what eight searches add, and at least 4,096. A game of small searches
    /// then keeps all that it has found out about the cycles that it goes round.
    pub fn kept_nodes(&self) -> usize {
        self.kept_nodes.unwrap_or((self.simulations as usize).saturating_mul(8).max(4096))
    }

    /// A generous estimate in bytes for one game's graph.
    pub fn memory_needed(&self) -> u64 {
        // A node has its edges, and its entry in the transposition table.
        const BYTES_PER_NODE: u64 = 1024;
        let nodes = self.kept_nodes().saturating_add(self.simulations as usize).min(MAX_NODES);
        nodes as u64 * BYTES_PER_NODE
    }
}

/// The size of a large difference between values near this one. A distant win is worth little, so 0.1
/// and 0.2 differ far more than 0.5 and 0.6 do. Exploration, noise and temperatures are in this unit.
#[inline]
pub fn value_range(value: f32, least: f32) -> f32 {
    value.abs() * (1.0 - value.abs()) + least
}
