//! A move that was chosen, and why.

use serde::Serialize;

use crate::engine::game::Move;

/// A move, with whatever its chooser knows about it. Values are always the children's: +1 they
/// win, and −1 the tigers win.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// The move.
    #[serde(rename = "move")]
    pub chosen: Move,
    /// The position's value, if the chooser has one.
    pub value: Option<f32>,
    /// The moves that a network weighed, best first.
    pub candidates: Vec<Candidate>,
    /// The moves that it expects, beginning with its own.
    pub line: Vec<Move>,
    /// The simulations that were run, or the depth that was finished.
    #[serde(skip)]
    pub(crate) effort: u32,
    /// The search has proved who wins after this move.
    #[serde(skip)]
    pub(crate) is_proven: bool,
}

/// One of the moves that a network weighed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// The move.
    #[serde(rename = "move")]
    pub legal: Move,
    /// The simulations that went through it.
    pub visits: u32,
    /// Its probability under the network's policy.
    pub prior: f32,
    /// What the search found it to be worth, if it was tried.
    pub value: Option<f32>,
}

impl Choice {
    /// A move that comes without reasons.
    pub(crate) fn bare(chosen: Move) -> Self {
        Self {
            chosen,
            value: None,
            candidates: Vec::new(),
            line: vec![chosen],
            effort: 0,
            is_proven: false,
        }
    }

    /// Plays another move, of which no sequel is known.
    pub(crate) fn replace_move(&mut self, other: Move) {
        if other != self.chosen {
            (self.chosen, self.line) = (other, vec![other]);
        }
    }
}
