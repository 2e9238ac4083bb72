//! Exact results: tables for the two-tiger game, and a proof for the start of the three-tiger one.
//!
//! Best play ignores repetition and the move limit: what neither side can force is a draw.

mod arrangements;
mod best_play;
mod block_cache;
mod block_file;
mod blocks;
mod child_moves;
mod distances;
pub mod endless;
mod fixed_point;
mod homes;
mod jumps;
mod known;
mod layer_file;
mod lengths;
mod pairs;
mod result;
mod solver;
mod stale;
mod tables;
#[cfg(test)]
mod tests;

pub use distances::LongestWin;
pub use known::{AMPLE_PLIES, known_lengths, known_result};
pub use layer_file::Counts;
pub use lengths::Lengths;
use result::Question;
pub use result::SolvedResult;
pub use solver::Solver;
pub use tables::Tables;
