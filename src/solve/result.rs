//! What is asked of a position, and the answer.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::game::Side;

/// The result with best play, in the order that the children prefer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SolvedResult {
    Tigers,
    Draw,
    Children,
}

impl SolvedResult {
    pub const fn winner(self) -> Option<Side> {
        match self {
            Self::Tigers => Some(Side::Tigers),
            Self::Draw => None,
            Self::Children => Some(Side::Children),
        }
    }

    pub const fn win_for(side: Side) -> Self {
        match side {
            Side::Tigers => Self::Tigers,
            Side::Children => Self::Children,
        }
    }
}

impl fmt::Display for SolvedResult {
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
pub enum Question {
    CanWin,
    CanSurvive,
}

impl Question {
    pub const BOTH: [Self; 2] = [Self::CanWin, Self::CanSurvive];

    /// The question whose answer shows where a side wins.
    pub const fn about(winner: Side) -> Self {
        match winner {
            Side::Children => Self::CanWin,
            Side::Tigers => Self::CanSurvive,
        }
    }
}
