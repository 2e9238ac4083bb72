//! The λ-return: what the network should have said about each position of a game.

use super::buffer::{Policy, Sample};
use crate::engine::game::{Position, Value};

/// One ply of a game. Its values are those of moves, so they are discounted already.
#[derive(Debug, Clone, Copy)]
pub struct Ply {
    pub position: Position,
    pub policy: Option<Policy>,
    /// The value of the move that the position is credited with.
    pub credited: f32,
    /// The value of the move that was played.
    pub played: f32,
    /// The weight on how the game went on.
    pub lambda: f32,
}

/// From the last ply back. A return is the credited value, moved by a share λ of how much better the
/// game went on than the played move had promised. Where a game stops, that promise stands: a
/// winning move's is exact, and the network, which sees no history, is told of no draw.
pub fn lambda_returns(plies: &[Ply], discount: f32) -> impl Iterator<Item = Sample> {
    let mut later = plies.last().map_or(0.0, |ply| ply.played);
    plies.iter().rev().map(move |&Ply { position, policy, credited, played, lambda }| {
        let value = (credited + lambda * (later - played)).clamp(-1.0, 1.0);
        later = discount * value;
        Sample { position, value: Value(value), policy }
    })
}
