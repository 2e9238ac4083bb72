//! Choosing a move by the values one ply ahead.
//!
//! A win that is a hundred plies away needs very many backups to be seen, so they must be cheap.
//! But the best of many noisy values is too high, and among moves that go round in circles such a
//! false hope feeds itself for ever. So the children must move on, as must tigers who are ahead, and
//! are credited with the move that they played. Then they run into the truth.

use arrayvec::ArrayVec;
use rand::RngExt;

use super::buffer::Policy;
use super::config::SelfPlaySettings;
use super::returns::Ply;
use crate::engine::game::{Game, MAX_MOVES, Move, Position, Side, Value};
use crate::engine::net::{Evaluator, Meaning};
use crate::engine::random::Random;

/// Values nearer to 0 than about this are not told apart by their ratio.
const NEGLIGIBLE: f32 = 0.002;
/// A policy target is each move's odds, squared so many times.
const SQUARINGS: u32 = 4;

/// The move with the best odds, after noise and shunning. The game must not be over.
pub fn choose(
    game: &Game,
    network: &mut dyn Evaluator,
    settings: &SelfPlaySettings,
    meaning: Meaning,
    random: &mut Random,
) -> (Move, Ply) {
    let (position, rules) = (game.position(), game.rules());
    let (moves, mover) = (position.moves(rules), position.to_move());
    let mut successors = ArrayVec::<Position, MAX_MOVES>::new();
    moves.iter().for_each(|&legal| successors.push(position.after(legal, rules)));
    let values = &mut [Value::DRAW; MAX_MOVES][..moves.len()];
    network.values_after(&position, &successors, rules, values);
    for (successor, value) in successors.iter().zip(values.iter_mut()) {
        let after = successor.winner(rules).map_or(*value, Value::win_for);
        *value = meaning.of_move(after, successor.child_count() < position.child_count());
    }
    let best = values.iter().map(|value| value.for_side(mover)).fold(-1.0, f32::max);
    let must_move_on = mover == Side::Children || best > 0.0;

    let (mut chosen, mut highest) = (0, f32::MIN);
    for (place, (successor, value)) in successors.iter().zip(&*values).enumerate() {
        let noise = settings.noise * (2.0 * random.random::<f32>() - 1.0);
        let mut appeal = odds(value.for_side(mover)) * (1.0 + noise);
        if appeal > highest && must_move_on && game.times_seen(successor) > 0 {
            appeal *= 1.0 - settings.shunning;
        }
        if appeal > highest {
            (chosen, highest) = (place, appeal);
        }
    }
    let credited = if must_move_on { values[chosen] } else { Value::seen_by(mover, best) };
    let [credited, played] = [credited, values[chosen]].map(|value| value.0);
    let policy =
        (random.random::<f32>() < settings.policy_share).then(|| policy(values, mover, best));
    (moves[chosen], Ply { position, policy, credited, played, lambda: settings.lambda })
}

/// `best` is the best move's Q.
fn policy(values: &[Value], mover: Side, best: f32) -> Policy {
    let (mut shares, best_odds) = ([0.0; MAX_MOVES], odds(best));
    for (share, value) in shares.iter_mut().zip(values) {
        *share =
            (0..SQUARINGS).fold(odds(value.for_side(mover)) / best_odds, |ratio, _| ratio * ratio);
    }
    Policy::new(&shares)
}

/// A scale on which equal ratios matter equally, for a faint hope as for a sure win. A draw is 1.
fn odds(q: f32) -> f32 {
    let (for_it, against) = (1.0 + q.abs() / NEGLIGIBLE, 1.000_01 - q.abs());
    if q >= 0.0 { for_it / against } else { against / for_it }
}
