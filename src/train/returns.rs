//! The λ-return: what the network should have said about each position of a game.

use super::buffer::{Policy, Sample};
use super::variants::Variant;
use crate::engine::game::{Position, Value};
use crate::engine::net::Meaning;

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
pub fn lambda_returns(
    plies: &[Ply],
    meaning: Meaning,
    variant: Option<Variant>,
) -> impl Iterator<Item = Sample> {
    let mut next: Option<(Value, u8)> = None;
    plies.iter().rev().map(move |&Ply { position, policy, credited, played, lambda }| {
        let children = position.child_count();
        let later = next.map_or(played, |(value, left)| meaning.of_move(value, left < children).0);
        let value = Value((credited + lambda * (later - played)).clamp(-1.0, 1.0));
        next = Some((value, children));
        Sample { position, value, policy, variant }
    })
}
