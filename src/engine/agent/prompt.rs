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

    /// How often the game has had the position that a move leads to.
    pub fn times_seen_after(&self, legal: Move) -> usize {
        self.game.times_seen(&self.game.position().after(legal, self.game.rules()))
    }
}

pub fn any(moves: &[Move], random: &mut Random) -> Move {
    *moves.choose(random).expect("a game that is not over has a move")
}
