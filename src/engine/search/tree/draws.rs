//! What the game's history does to a node: repetitions, and the move limit.

use super::{Node, Proof, Tree};
use crate::engine::game::{Game, Position, Side, Value};
use crate::engine::search::SearchSettings;
use crate::engine::search::cache::Ticket;

impl Tree {
    /// The node of a position `depth` plies below the root, if the game's history draws it.
    #[inline]
    pub(super) fn drawn(
        &self,
        position: Position,
        depth: usize,
        repeats: usize,
        settings: &SearchSettings,
    ) -> Option<Node> {
        let tolerated = usize::from(settings.repeated_share > 0.0);
        let value = if repeats > tolerated { self.repetition } else { Value::DRAW };
        (repeats > tolerated || depth >= self.horizon)
            .then(|| Node::leaf(position, Ticket::default(), value, Some(Proof::Draw)))
    }

    /// Gives a node a value that is not proven. A repeated position is part of the way to a draw.
    #[inline]
    pub(super) fn rate(&mut self, index: usize, value: Value, settings: &SearchSettings) {
        let node = &mut self.nodes[index];
        (node.value, node.proof) = (value, None);
        if node.is_repeated {
            let drawn = self.repetition.0;
            node.value = Value(drawn + settings.repeated_share * (value.0 - drawn));
        }
    }
}

/// 1 if the children would bring this position about a second time, and 2 if it would stand a third.
#[inline]
pub fn repeats(position: &Position, game: &Game, settings: &SearchSettings) -> usize {
    match if settings.sees_repetition { game.times_seen(position) } else { 0 } {
        1 if position.to_move() == Side::Children => 0,
        times => times,
    }
}
