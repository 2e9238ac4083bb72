//! Exact results: tables for the two-tiger game, and a proof for the start of the three-tiger one.
//!
//! Best play ignores repetition and the move limit: what neither side can force is a draw.

mod arrangements;
mod blocks;
pub mod endless;
mod fixed_point;
mod homes;
mod jumps;
mod known;
mod layer_file;
mod pairs;
mod result;
mod solver;
mod tables;
#[cfg(test)]
mod tests;

pub use known::known_result;
pub use layer_file::Counts;
use result::Question;
pub use result::SolvedResult;
pub use solver::Solver;
pub use tables::Tables;
