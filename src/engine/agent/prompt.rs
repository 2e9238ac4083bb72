//! What a strategy is asked.

use rand::seq::IndexedRandom;

use crate::engine::game::{Game, Move, MoveList};
use crate::engine::random::Random;

/// A game in which an agent is to move, with the moves that it is allowed.
pub struct Prompt<'a> {
    pub game: &'a Game,
    /// Tells a session's games apart from move to move.
    pub slot: usize,
    /// At least one, in the order that the rules give them.
    pub moves: MoveList,
    pub random: &'a mut Random,
}

impl Prompt<'_> {
    pub fn any_move(&mut self) -> Move {
        any(&self.moves, self.random)
    }
}

pub fn any(moves: &[Move], random: &mut Random) -> Move {
    *moves.choose(random).expect("a game that is not over has a move")
}
