//! Starts in which the result is in doubt.
//!
//! A referee plays each candidate out with `heuristic`. Skill matters in a start that one side soon
//! wins when it is as keen as the other, and does not win when it is duller. The set mixes such starts
//! of both sides, so that neither is favoured.

use crate::Stop;
use crate::engine::agent::{Agent, Session};
use crate::engine::game::scatter::scattered;
use crate::engine::game::{Game, Outcome, Position, Rules, Side};
use crate::engine::random::Random;

const KEEN_DEPTH: u32 = 3;
const DULL_DEPTH: u32 = 1;
/// A win that takes the referee longer is too little its own doing.
const MOST_PLIES: u32 = 32;
/// Under odd rules no start may be in doubt, and any open one is then taken.
const ATTEMPTS: usize = 400;

/// The side that may hope to win each start, in turn. The children have more of them, since theirs
/// are the easier to spoil.
const HOPEFUL: [Side; 5] =
    [Side::Children, Side::Tigers, Side::Children, Side::Tigers, Side::Children];

/// Start `index` of a match.
pub fn balanced_start(rules: &Rules, index: usize, random: &mut Random) -> Position {
    let side = HOPEFUL[index % HOPEFUL.len()];
    let short = Rules { max_plies: rules.max_plies.min(MOST_PLIES), ..*rules };
    let mut fallback = Position::start(rules);
    for _ in 0..ATTEMPTS {
        let Some(start) = scattered(rules, random).filter(|at| is_quiet(at, rules)) else {
            continue;
        };
        let wins = |depth| play_out(start, short, side, [depth, KEEN_DEPTH]);
        if wins(KEEN_DEPTH) && !wins(DULL_DEPTH) {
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
