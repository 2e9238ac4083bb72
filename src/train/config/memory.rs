//! How much memory a run needs, and for what.

use super::Config;
use crate::Result;
use crate::engine::net::Shape;
use crate::engine::search::BatchSearch;
use crate::storage::machine;
use crate::train::buffer::Sample;
use crate::train::learner::CPU_SHARD;

impl Config {
    /// Generous estimates in bytes, each with the key that it grows with.
    fn memory_uses(&self, threads: usize) -> [(&'static str, u64); 7] {
        let (threads, sample) = (threads as u64, size_of::<Sample>() as u64);
        let parameters = 4 * Shape::of_width(self.width()).parameters() as u64;
        let shards =
            self.learner.batch_size.min(self.selfplay.positions).div_ceil(CPU_SHARD) as u64;
        // Above so many simulations, a match plays its games one at a time.
        let search = |simulations: u32| {
            threads * BatchSearch::memory_needed(8 * u64::from(simulations.min(200_000)))
        };
        [
            // A checkpoint is a second, larger copy of the window while it is written.
            ("learner.window", 3 * sample * self.learner.window as u64),
            ("selfplay.positions", 3 * sample * self.selfplay.positions as u64),
            ("network.width", (16 + 4 * threads) * parameters),
            ("learner.batch_size", shards * parameters),
            ("search.simulations", search(self.search.simulations)),
            ("evaluation.simulations", search(self.evaluation.simulations)),
            ("evaluation.final_simulations", search(self.evaluation.final_simulations)),
        ]
    }

    pub(crate) fn memory_needed(&self, threads: usize) -> u64 {
        // Only one kind of search runs at a time.
        let uses = self.memory_uses(threads).map(|(_, bytes)| bytes);
        let (held, searches) = uses.split_at(4);
        held.iter().chain(searches.iter().max()).sum()
    }

    /// Refuses self-play in which each thread searches so many games at once, if that is too much.
    pub(crate) fn require_memory_in_step(&self, games: usize) -> Result<()> {
        let threads = rayon::current_num_threads();
        let each = BatchSearch::memory_needed(games as u64 * u64::from(self.search.simulations));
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
