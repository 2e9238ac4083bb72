//! The baseline: alpha-beta over a fixed score. It is the yardstick, so it never changes.

use crate::game::board::HOMES;
use crate::game::{Game, MoveList, Position, Rules, Side, Value};
use crate::{Result, Stop};

const WIN: i32 = 10_000;
const BEYOND_ANY_SCORE: i32 = 1_000_000;

/// The moves that share the best score. All placements do.
pub fn best_moves(game: &Game, moves: MoveList, depth: u32, stop: &Stop) -> Result<MoveList> {
    let (position, rules) = (game.position(), game.rules());
    if position.is_setting_up(rules) {
        return Ok(moves);
    }
    let (mut best_score, mut best) = (-BEYOND_ANY_SCORE, MoveList::new());
    for candidate in moves {
        // The window opens one below the best, so that a tie is an exact score and not a bound.
        let window = (-BEYOND_ANY_SCORE, 1 - best_score);
        let score = -negamax(position.after(candidate, rules), depth as i32 - 1, window, game, stop);
        if score > best_score {
            best_score = score;
            best.clear();
        }
        best.extend((score == best_score).then_some(candidate));
    }
    stop.check().map(|()| best)
}

/// The score for the side to move. Once the tigers stand, the sides strictly alternate.
fn negamax(position: Position, depth: i32, window: (i32, i32), game: &Game, stop: &Stop) -> i32 {
    let (rules, mover) = (game.rules(), position.to_move());
    let sign = Value::win_for(mover).0 as i32;
    if let Some(winner) = position.winner(rules) {
        return if winner == mover { 1 } else { -1 } * (WIN + depth.max(0));
    }
    if game.times_seen(&position) >= 2 {
        return sign * if rules.tigers == 3 { 1700 } else { 1000 };
    }
    if depth <= 0 && !tigers_can_eat(&position, rules) || depth > 4 && stop.check().is_err() {
        return sign * score(&position, rules);
    }
    let (mut alpha, beta) = window;
    for legal in position.moves(rules) {
        let reply = negamax(position.after(legal, rules), depth - 1, (-beta, -alpha), game, stop);
        alpha = alpha.max(-reply);
        if alpha >= beta {
            break;
        }
    }
    alpha
}

fn tigers_can_eat(position: &Position, rules: &Rules) -> bool {
    position.to_move() == Side::Tigers
        && position.prey(rules) != 0
        && position.moves(rules).iter().any(|legal| legal.eaten().is_some())
}

/// From the children's side.
pub fn score(position: &Position, rules: &Rules) -> i32 {
    let tigers_at_home = if rules.home_win { (position.tigers() & HOMES).count_ones() } else { 0 };
    100 * i32::from(position.child_count()) - 8 * position.tiger_room().count_ones() as i32
        + 2 * position.advance() as i32
        - 30 * tigers_at_home as i32
}
