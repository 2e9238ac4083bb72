//! Who wins with best play, and how that is known.

use crate::arena::Tally;
use crate::engine::game::{Bitboard, Side};
use crate::solve::SolvedResult;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BestPlay {
    /// None if it is unknown.
    pub result: Option<SolvedResult>,
    pub evidence: Evidence,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Evidence {
    Solved,
    /// Solved, with the side that can win and the plies that it needs.
    SolvedInPlies(Side, u32),
    /// Three tigers hold out against endless children.
    Proved,
    /// An agent's search found a forced win for the tigers from these points.
    ForcedWin(Bitboard),
    Agents(Tally, Finding),
    OutOfTime,
}

/// What the agents' games came to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finding {
    TooFewDiffer,
    DependsOnAgents,
    NotExpected,
    WinStood,
    BothHeld,
}

impl BestPlay {
    pub const OUT_OF_TIME: Self = Self { result: None, evidence: Evidence::OutOfTime };

    pub const fn new(result: SolvedResult, evidence: Evidence) -> Self {
        Self { result: Some(result), evidence }
    }

    /// The result, if it is certain.
    pub fn exact(&self) -> Option<SolvedResult> {
        self.result.filter(|_| !matches!(self.evidence, Evidence::Agents(..)))
    }

    /// As `results.json` has it.
    pub const fn source(&self) -> &'static str {
        match self.evidence {
            Evidence::Solved | Evidence::SolvedInPlies(..) => "solved",
            Evidence::Proved => "proved",
            Evidence::ForcedWin(_) | Evidence::Agents(..) => "agents",
            Evidence::OutOfTime => "none",
        }
    }
}
