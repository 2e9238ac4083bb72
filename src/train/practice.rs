//! Targets for the practical value, from whole games against fallible children.

use super::replay::Sample;
use crate::engine::game::{Game, Outcome, Position, Side, Value};
use crate::engine::net::Evaluator;

/// For a move of each side. Such games are long, so it is gentler than the search's.
const DISCOUNT: f32 = 0.99;
const LAMBDA: f32 = 0.96;

/// What a finished game teaches about each position that the tigers chose, by TD(λ). No search has
/// a part in it.
pub fn practical_samples(game: &Game, network: &mut dyn Evaluator) -> Vec<Sample> {
    let mut positions: Vec<Position> = game.positions()[..game.moves().len()].to_vec();
    positions.retain(|position| position.to_move() == Side::Children);
    let mut later = match game.outcome() {
        Some(Outcome::Win(side)) => Value::win_for(side).0,
        _ => Value::DRAW.0,
    };
    let backwards = positions.iter().zip(network.evaluate(&positions)).rev();
    let samples = backwards.map(|(&position, prediction)| {
        let target = DISCOUNT * later;
        later = LAMBDA * target + (1.0 - LAMBDA) * prediction.practical().unwrap_or_default().0;
        Sample::practical(position, Value(target))
    });
    samples.collect()
}
