//! What a search is asked.

use crate::engine::game::{Game, MoveList};
use crate::engine::random::Random;

/// A game to find a move in. It must not be over.
pub struct SearchRequest<'a> {
    pub game: &'a Game,
    /// Tells the games of a batch apart from move to move, so that each keeps its own tree.
    pub slot: usize,
    /// The moves to choose among: at least one, in the order that the rules give them.
    pub moves: MoveList,
    /// The source of Gumbel noise, and its scale. Without it the search is deterministic.
    pub noise: Option<(&'a mut Random, f32)>,
    /// Self-play is blind to the move limit, since the network that it teaches is.
    pub sees_move_limit: bool,
}

impl<'a> SearchRequest<'a> {
    /// The only game, with every legal move and no noise.
    pub fn plain(game: &'a Game) -> Self {
        let moves = game.position().moves(game.rules());
        Self { game, slot: 0, moves, noise: None, sees_move_limit: true }
    }
}
