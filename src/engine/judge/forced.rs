//! Short forced lines: a trap for the children, or a capture for the tigers.

use crate::engine::game::{Move, Position, Rules, Side};

/// The most moves of the attacker that such a line may have.
pub const HORIZON: u32 = 3;

/// The attacker's quickest way to its goal against the longest defence, up to the move that reaches it.
pub fn forced_line(mut position: Position, rules: &Rules, attacker: Side) -> Option<Vec<Move>> {
    let mut left = moves_needed(&position, rules, attacker)?;
    let mut line = Vec::new();
    while left > 0 {
        let mut moves = position.moves(rules).into_iter();
        let next = if position.to_move() == attacker {
            left -= 1;
            moves.find(|&legal| succeeds(&position, legal, rules, attacker, left))
        } else {
            moves.max_by_key(|&legal| moves_needed(&position.after(legal, rules), rules, attacker))
        }?;
        line.push(next);
        position = position.after(next, rules);
    }
    Some(line)
}

fn moves_needed(position: &Position, rules: &Rules, attacker: Side) -> Option<u32> {
    (0..=HORIZON).find(|&moves| can_force(position, rules, attacker, moves))
}

fn can_force(position: &Position, rules: &Rules, attacker: Side, moves: u32) -> bool {
    if let Some(winner) = position.winner(rules) {
        return attacker == Side::Children && winner == attacker;
    }
    if moves == 0 {
        return false;
    }
    let mut all = position.moves(rules).into_iter();
    if position.to_move() == attacker {
        all.any(|legal| succeeds(position, legal, rules, attacker, moves - 1))
    } else {
        all.all(|legal| can_force(&position.after(legal, rules), rules, attacker, moves))
    }
}

/// Whether the attacker's move reaches its goal, or forces that within so many more.
fn succeeds(position: &Position, legal: Move, rules: &Rules, attacker: Side, more: u32) -> bool {
    legal.eaten().is_some() || can_force(&position.after(legal, rules), rules, attacker, more)
}
