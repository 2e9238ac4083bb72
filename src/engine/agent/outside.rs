//! What the layers with files and processes can plug into an agent.

use crate::engine::game::{Game, MoveList};
use crate::engine::random::Random;
use crate::engine::search::Choice;
use crate::{Error, Result, Stop};

/// Holds an agent to some of the legal moves, as solved tables do.
pub trait MoveFilter: Send + Sync {
    /// At least one, in the order that the rules give them.
    fn allowed_moves(&self, game: &Game) -> Result<MoveList>;
}

/// Another program that plays. Each session has a connection of its own.
pub trait OutsideEngine: Send + Sync {
    fn connect(&self) -> Box<dyn Connection>;
}

pub trait Connection: Send {
    /// `random` is the game's own stream.
    fn decide(&mut self, game: &Game, random: &Random, stop: &Stop) -> Result<Decision>;
}

#[derive(Debug, Clone, PartialEq)]
pub enum Decision {
    Play(Choice),
    /// An outside engine broke down, for this reason.
    Forfeit(String),
}

impl Decision {
    /// The choice, where a forfeit is an error.
    pub fn played(self) -> Result<Choice> {
        match self {
            Self::Play(choice) => Ok(choice),
            Self::Forfeit(reason) => Err(Error::Failure(reason)),
        }
    }
}
