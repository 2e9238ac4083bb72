//! A move that was chosen, and why.

use serde::Serialize;

use super::Proof;
use crate::engine::game::{Game, Move, Value};
use crate::engine::net::{Chances, ValueScale};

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
    pub(crate) effort: u64,
    /// The position's result, if the search has proved it.
    #[serde(skip)]
    pub(crate) proof: Option<Proof>,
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
    /// Its prior probability in the search, or without a search its probability under the policy.
    pub prior: f32,
    /// What the search found it to be worth, if it was tried.
    pub value: Option<f32>,
    /// What that value says of the result of best play after it.
    pub chances: Option<Chances>,
    #[serde(skip)]
    pub(crate) proof: Option<Proof>,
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
            proof: None,
        }
    }

    /// With its values read as chances, in the plies that the game has left.
    pub(crate) fn with_chances(mut self, scale: &ValueScale, game: &Game) -> Self {
        let chances = |value: Option<f32>, proof| match proof {
            Some(Proof::Win(winner)) => Some(Chances::certain(Some(winner))),
            Some(Proof::Draw) => Some(Chances::certain(None)),
            None => Some(scale.chances(Value(value?), game.plies_left())),
        };
        self.candidates.iter_mut().for_each(|each| each.chances = chances(each.value, each.proof));
        Self { chances: chances(self.value, self.proof), ..self }
    }

    /// Plays another move, of which no sequel is known.
    pub(crate) fn replace_move(&mut self, other: Move) {
        if other != self.chosen {
            (self.chosen, self.line) = (other, vec![other]);
        }
    }
}
