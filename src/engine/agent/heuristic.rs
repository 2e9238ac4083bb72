//! The baseline: alpha-beta over a fixed score. It is the yardstick, so it never changes.

use crate::Stop;
use crate::engine::game::{ACTIONS, Bitboard, Game, Move, MoveList, Position, Rules, Side, Value};

const WIN: i32 = 10_000;
const BEYOND_ANY_SCORE: i32 = 1_000_000;

/// The moves that share the best score, and the depth that was finished before any stop. All
/// placements share the best score.
pub fn best_moves(game: &Game, moves: &MoveList, depth: u32, stop: &Stop) -> (MoveList, u32) {
    let (position, rules) = (game.position(), game.rules());
    if position.is_setting_up(rules) {
        return (moves.clone(), depth);
    }
    let transpositions = vec![TableEntry::default(); 2 << (2 * depth).min(19)];
    let mut search = AlphaBeta { game, stop, history: [[0; ACTIONS]; 2], transpositions };
    // Shallower searches put the likely best moves first, and are the answer after a stop.
    let (mut best, mut finished) = (MoveList::new(), 0);
    for depth in (2 - depth % 2..=depth).step_by(2) {
        let others = moves.iter().filter(|legal| !best.contains(legal));
        let found = search.best_of(best.iter().chain(others).copied().collect(), depth as i32);
        if finished > 0 && stop.is_requested() {
            break;
        }
        (best, finished) = (found, depth);
    }
    (moves.iter().copied().filter(|legal| best.contains(legal)).collect(), finished)
}

/// Its two tables save time, and change no score.
struct AlphaBeta<'a> {
    game: &'a Game,
    stop: &'a Stop,
    /// The history heuristic: for each side, how much each action has cut off so far.
    history: [[u32; ACTIONS]; 2],
    transpositions: Vec<TableEntry>,
}

/// An entry of the transposition table: what is known of one position's score at exactly one depth.
#[derive(Clone, Copy, Default)]
struct TableEntry {
    key: u64,
    depth: i32,
    lower: i32,
    upper: i32,
}

impl AlphaBeta<'_> {
    fn best_of(&mut self, moves: MoveList, depth: i32) -> MoveList {
        let (mut best_score, mut best) = (-BEYOND_ANY_SCORE, MoveList::new());
        for candidate in moves {
            let after = self.game.position().after(candidate, self.game.rules());
            // Both sides of the window are one from the best, so a tie is exact and not a bound.
            let ceiling = if best.is_empty() { BEYOND_ANY_SCORE } else { best_score + 1 };
            let mut score = -self.negamax(after, depth - 1, -ceiling, 1 - best_score);
            if score >= ceiling {
                score = -self.negamax(after, depth - 1, -BEYOND_ANY_SCORE, 1 - score);
            }
            if score > best_score {
                best_score = score;
                best.clear();
            }
            if score == best_score {
                best.push(candidate);
            }
        }
        best
    }

    /// The score for the side to move. Once the tigers stand, the sides strictly alternate.
    fn negamax(&mut self, position: Position, depth: i32, alpha: i32, beta: i32) -> i32 {
        let (rules, mover) = (self.game.rules(), position.to_move());
        let sign = Value::win_for(mover).0 as i32;
        if let Some(winner) = position.winner(rules) {
            return if winner == mover { 1 } else { -1 } * (WIN + depth.max(0));
        }
        if self.game.times_seen(&position) >= 2 {
            return sign * if rules.tigers == 3 { 1700 } else { 1000 };
        }
        if depth <= 0 && !tigers_can_eat(&position, rules) || depth > 4 && self.stop.is_requested()
        {
            return sign * score(&position, rules);
        }
        if depth <= 0 {
            // Eating a child always betters the tigers' score, so that score is a lower bound.
            let at_least = sign * score(&position, rules);
            return if at_least >= beta {
                at_least
            } else {
                self.best_reply(position, depth, alpha, beta)
            };
        }
        let key = position.key();
        let slot = (position.mixed_key() >> 40) as usize & (self.transpositions.len() - 1);
        let mut known = self.transpositions[slot];
        if (known.key, known.depth) != (key, depth) {
            known = TableEntry { key, depth, lower: -BEYOND_ANY_SCORE, upper: BEYOND_ANY_SCORE };
        }
        if known.lower >= beta || known.lower == known.upper {
            return known.lower;
        } else if known.upper <= alpha {
            return known.upper;
        }
        let score = self.best_reply(position, depth, alpha, beta);
        known.lower = if score > alpha { score } else { known.lower };
        known.upper = if score < beta { score } else { known.upper };
        self.transpositions[slot] = known;
        score
    }

    fn best_reply(&mut self, position: Position, depth: i32, alpha: i32, beta: i32) -> i32 {
        let (rules, mover) = (self.game.rules(), position.to_move());
        let (mut moves, mut best) = (position.moves(rules), -BEYOND_ANY_SCORE);
        // Near the leaves, a move after the first two seldom cuts off, so the rest go unsorted.
        let unsorted = if depth > 2 { 0 } else { moves.len().saturating_sub(2) };
        while let Some(legal) = if moves.len() > unsorted {
            self.take_most_promising(&mut moves, mover)
        } else {
            moves.pop()
        } {
            best = best.max(-self.negamax(
                position.after(legal, rules),
                depth - 1,
                -beta,
                -alpha.max(best),
            ));
            if best >= beta {
                let count = &mut self.history[mover as usize][legal.action()];
                *count = count.saturating_add(1 << depth.max(0));
                break;
            }
        }
        best
    }

    fn take_most_promising(&self, moves: &mut MoveList, mover: Side) -> Option<Move> {
        let first = moves.first()?;
        let counts = &self.history[mover as usize];
        let most_cutting = || (0..moves.len()).max_by_key(|&index| counts[moves[index].action()]);
        let index = if first.eaten().is_some() { 0 } else { most_cutting()? };
        moves.swap_pop(index)
    }
}

fn tigers_can_eat(position: &Position, rules: &Rules) -> bool {
    position.to_move() == Side::Tigers
        && !position.prey(rules).is_empty()
        && position.moves(rules).iter().any(|legal| legal.eaten().is_some())
}

/// From the children's side.
pub fn score(position: &Position, rules: &Rules) -> i32 {
    let tigers_at_home =
        if rules.home_win { (position.tigers() & Bitboard::HOMES).count() } else { 0 };
    100 * i32::from(position.child_count()) - 8 * position.tiger_room().count() as i32
        + 2 * position.advance() as i32
        - 30 * tigers_at_home as i32
}
