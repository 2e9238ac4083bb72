//! How much memory a run needs, and for what.

use super::Config;
use crate::Result;
use crate::arena::player::games_side_by_side;
use crate::engine::search::SearchSettings;
use crate::storage::machine;
use crate::train::sample::Sample;

/// On the CPU a batch is split into shards of this size, whatever the number of threads, and their
/// gradients are added in order. So the sum has the same bits on any machine of one kind.
pub const CPU_SHARD: usize = 2048;

impl Config {
    /// Generous estimates in bytes, each with the key that it grows with.
    fn memory_uses(&self, threads: usize) -> [(&'static str, u64); 7] {
        let (threads, sample) = (threads as u64, size_of::<Sample>() as u64);
        let parameters = 4 * self.shape().parameters() as u64;
        let shards =
            self.learner.batch_size.min(self.selfplay.positions).div_ceil(CPU_SHARD) as u64;
        // Each side of each game has a graph.
        let in_a_match = |simulations: u32| {
            let each = SearchSettings { simulations, ..SearchSettings::default() }.memory_needed();
            threads * 2 * games_side_by_side(simulations) as u64 * each
        };
        let activations: u64 =
            self.shape().layers().in_order().map(|layer| 16 * layer.inputs as u64).sum();
        let batch = self.learner.batch_size.min(self.selfplay.positions) as u64;
        [
            // A checkpoint is a second, larger copy of the replay buffer while it is written.
            ("learner.window", 3 * sample * self.replay_buffer_size() as u64),
            ("selfplay.positions", 3 * sample * self.selfplay.positions as u64),
            ("network.width", (16 + 4 * threads) * parameters),
            ("learner.batch_size", shards * parameters + batch * activations),
            ("search.simulations", threads * self.memory_for_a_game()),
            ("evaluation.simulations", in_a_match(self.evaluation.simulations)),
            ("evaluation.final_simulations", in_a_match(self.evaluation.final_simulations)),
        ]
    }

    fn memory_for_a_game(&self) -> u64 {
        self.search_settings(self.value_scale()).memory_needed()
    }

    pub(crate) fn memory_needed(&self, threads: usize) -> u64 {
        // Only one kind of search runs at a time.
        let uses = self.memory_uses(threads).map(|(_, bytes)| bytes);
        let (held, searches) = uses.split_at(4);
        held.iter().chain(searches.iter().max()).sum()
    }

    /// Refuses self-play in which each thread searches so many games at once, if that is too much.
    pub(crate) fn require_memory_for_batch(&self, games: usize) -> Result<()> {
        let threads = rayon::current_num_threads();
        let each = games as u64 * self.memory_for_a_game();
        machine::require_memory(threads as u64 * each, "lower search.simulations")?;
        self.require_memory(threads)
    }

    /// Refuses a run that this machine cannot hold, and names the key that takes the most.
    pub(crate) fn require_memory(&self, threads: usize) -> Result<()> {
        let largest = self.memory_uses(threads).into_iter().max_by_key(|&(_, bytes)| bytes);
        let advice = largest.map(|(key, _)| format!("lower {key}, which takes the most"));
        machine::require_memory(self.memory_needed(threads), &advice.unwrap_or_default())
    }
}
