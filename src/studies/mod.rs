//! Questions that take many runs or matches to answer.

pub mod balance;
pub mod ladder;
pub mod puzzles;
pub mod sweep;
pub mod units;
