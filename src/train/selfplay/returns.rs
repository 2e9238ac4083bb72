//! The λ-return: what the network should have said about each position of a game.

use crate::engine::game::{Position, Value};
use crate::engine::net::ValueScale;
use crate::train::sample::Policy;

/// One ply of a game. Its values are Q-values, so they are discounted already.
#[derive(Debug, Clone, Copy)]
pub struct Ply {
    pub position: Position,
    pub policy: Option<Policy>,
    /// The Q-value that the target starts from: the best move's, or the played one's.
    pub base: Value,
    /// The Q-value of the move that was played.
    pub played: Value,
    /// The weight on how the game went on.
    pub lambda: f32,
}

impl Ply {
    /// The Q-value of the played move, if the position that it led to is worth `value`.
    pub fn q_given(&self, next: &Position, value: Value, scale: ValueScale) -> Value {
        let eats = next.child_count() < self.position.child_count();
        value.before_move(scale.discount, if eats { scale.capture_cost } else { 0.0 })
    }
}

/// A return for each ply: its base value, moved by a share λ of how much better the game went on than
/// the played move's Q-value said. `ending` is what the last position is worth. Without it the last
/// Q-value stands, so a game that was cut off bootstraps.
pub fn lambda_returns(plies: &[Ply], scale: ValueScale, ending: Option<Value>) -> Vec<Value> {
    let mut returns = vec![Value::DRAW; plies.len()];
    for (index, ply) in plies.iter().enumerate().rev() {
        let later = match plies.get(index + 1) {
            Some(next) => ply.q_given(&next.position, returns[index + 1], scale),
            None => ending.map_or(ply.played, |value| value.before_move(scale.discount, 0.0)),
        };
        returns[index] =
            Value((ply.base.0 + ply.lambda * (later.0 - ply.played.0)).clamp(-1.0, 1.0));
    }
    returns
}
