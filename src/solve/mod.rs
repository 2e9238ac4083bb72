//! Exact results: tables for the two-tiger game, and a proof for the start of the three-tiger one.
//!
//! Best play ignores repetition and the move limit: what neither side can force is a draw.

mod arrangements;
mod blocks;
pub mod endless;
mod fixed_point;
mod homes;
mod jumps;
mod layer_file;
mod pairs;
mod solver;
mod tables;
#[cfg(test)]
mod tests;

use std::fmt;

pub use layer_file::Counts;
use serde::{Deserialize, Serialize};
pub use solver::Solver;
pub use tables::Tables;

use crate::game::Side;

/// The result with best play, in the order that the children prefer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Tigers,
    Draw,
    Children,
}

impl Verdict {
    pub const fn win_for(side: Side) -> Self {
        match side {
            Side::Tigers => Self::Tigers,
            Side::Children => Self::Children,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Tigers => "tigers win",
            Self::Draw => "draw",
            Self::Children => "children win",
        })
    }
}

/// The two things that are asked of every position. Both are goals of the children's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Question {
    CanWin,
    CanSurvive,
}
