//! What is asked of a position, and the answer.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::game::Side;

/// The result with best play, in the order that the children prefer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SolvedResult {
    Tigers,
    Draw,
    Children,
}

impl SolvedResult {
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
