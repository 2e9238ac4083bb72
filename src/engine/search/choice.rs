//! A move that was chosen, and why.

use serde::Serialize;

use crate::engine::game::{Move, Side, Value};
use crate::engine::net::{Calibration, Chances};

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
    /// What that value says of the result of best play, if a network gave it.
    pub chances: Option<Chances>,
    /// The moves that a network weighed, best first.
    pub candidates: Vec<Candidate>,
    /// The moves that it expects, beginning with its own.
    pub line: Vec<Move>,
    /// The simulations that were run, or the depth that was finished.
    #[serde(skip)]
    pub(crate) effort: u32,
    /// Who wins after this move, if the search has proved it.
    #[serde(skip)]
    pub(crate) proven_winner: Option<Side>,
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
    /// What that value says of the result of best play after it.
    pub chances: Option<Chances>,
}

impl Choice {
    /// A move that comes without reasons.
    pub(crate) fn bare(chosen: Move) -> Self {
        Self {
            chosen,
            value: None,
            chances: None,
            candidates: Vec::new(),
            line: vec![chosen],
            effort: 0,
            proven_winner: None,
        }
    }

    /// Reads the values as chances.
    pub(crate) fn calibrate(&mut self, calibration: &Calibration) {
        let chances = |value: f32| calibration.chances(Value(value));
        self.candidates.iter_mut().for_each(|each| each.chances = each.value.map(chances));
        let proven = self.proven_winner.map(|winner| Chances::certain(Some(winner)));
        self.chances = proven.or(self.value.map(chances));
    }

    /// Plays another move, of which no sequel is known.
    pub(crate) fn replace_move(&mut self, other: Move) {
        if other != self.chosen {
            (self.chosen, self.line) = (other, vec![other]);
        }
    }
}
