//! Starts in which the result is in doubt.
//!
//! A referee plays each candidate twice, with a keener player on each side in turn. If the keener
//! one does better, skill matters there. Half of the starts are ones that keen children win, and
//! half ones that keen tigers win, so that neither side is favoured over the set.

use crate::Stop;
use crate::engine::agent::{Agent, Session};
use crate::engine::game::scatter::scattered;
use crate::engine::game::{Game, Outcome, Position, Rules, Side};
use crate::engine::random::Random;

/// How far the referee's two players look ahead. Neither is a player of the match.
const KEEN_DEPTH: u32 = 3;
const DULL_DEPTH: u32 = 2;
/// A win that takes the referee longer than this does not count.
const MOST_PLIES: u32 = 120;
/// Under odd rules no start may be in doubt, and any open one is then taken.
const ATTEMPTS: usize = 400;

/// A position that `side` wins when it is the keener player, and does not when it is the duller.
pub fn balanced_start(rules: &Rules, side: Side, random: &mut Random) -> Position {
    let short = Rules { max_plies: rules.max_plies.min(MOST_PLIES), ..*rules };
    let mut fallback = Position::start(rules);
    for _ in 0..ATTEMPTS {
        let Some(start) = scattered(rules, random).filter(|at| is_quiet(at, rules)) else {
            continue;
        };
        let wins = |own, other| play_out(start, short, side, [own, other]);
        if wins(KEEN_DEPTH, DULL_DEPTH) && !wins(DULL_DEPTH, KEEN_DEPTH) {
            return start;
        }
        fallback = start;
    }
    fallback
}

/// The game is not over, and no child hangs.
fn is_quiet(position: &Position, rules: &Rules) -> bool {
    position.winner(rules).is_none() && position.prey(rules).is_empty()
}

/// Whether `side` wins, looking as far ahead as the first depth while the other side has the second.
fn play_out(start: Position, rules: Rules, side: Side, depths: [u32; 2]) -> bool {
    let (mut game, stop) = (Game::starting_at(rules, start), Stop::default());
    let mut sessions = depths.map(|depth| Session::new(&Agent::heuristic(depth)));
    loop {
        let session = &mut sessions[usize::from(game.position().to_move() != side)];
        match session.choose_each(std::slice::from_ref(&game), 1, &stop).as_deref() {
            Ok([Some(choice)]) => game.play_unchecked(choice.chosen),
            _ => return game.outcome() == Some(Outcome::Win(side)),
        }
    }
}
