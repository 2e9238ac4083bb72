//! Starts in which the result is in doubt.
//!
//! Players differ where a side has only just enough to win. For the children that is around the fewest
//! of them that can trap the tigers, which a referee finds by playing `heuristic` against itself. For the
//! tigers it is where one more capture ends the game.

use std::sync::{Mutex, PoisonError};

use crate::Stop;
use crate::engine::agent::{Agent, Session};
use crate::engine::game::scatter::scattered;
use crate::engine::game::{Game, Outcome, Position, Rules, Side};
use crate::engine::random::{Purpose, Random, stream};

/// The referee's tigers look this far ahead, and its children this far.
const DEPTHS: [u32; 2] = [1, 3];
/// A number of children is enough if they win so many of so many games, each cut off at so many plies.
const WINS: usize = 3;
const GAMES: usize = 12;
const PLIES: u32 = 120;
/// Under odd rules no position may be quiet, and the real start is then taken.
const ATTEMPTS: usize = 1000;

/// Start `index` of a match.
pub fn balanced_start(rules: &Rules, index: usize, random: &mut Random) -> Position {
    let enough = just_enough_children(rules);
    let children = [enough, rules.resign_below, enough + 1, enough - 1][index % 4];
    quiet_position(rules, children.clamp(rules.resign_below, rules.children), random)
}

/// A scattered position in which the game is not over, and no child hangs.
fn quiet_position(rules: &Rules, children: u8, random: &mut Random) -> Position {
    let narrowed = rules.with_just(children);
    let mut drawn = (0..ATTEMPTS).filter_map(|_| scattered(&narrowed, random));
    let quiet = drawn.find(|at| at.winner(rules).is_none() && at.prey(rules).is_empty());
    quiet.unwrap_or(Position::start(rules))
}

/// The fewest that are enough, or all of them. It follows from the rules alone, and is found once.
fn just_enough_children(rules: &Rules) -> u8 {
    static FOUND: Mutex<Vec<(Rules, u8)>> = Mutex::new(Vec::new());
    let mut found = FOUND.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&(_, children)) = found.iter().find(|(known, _)| known == rules) {
        return children;
    }
    let counts = Vec::from_iter(rules.resign_below..rules.children);
    let too_few = counts.partition_point(|&children| !are_enough(rules, children));
    let children = rules.resign_below + too_few as u8;
    found.push((*rules, children));
    children
}

fn are_enough(rules: &Rules, children: u8) -> bool {
    let mut random = stream(0, Purpose::Opening, children.into());
    let starts = (0..GAMES).map(|_| quiet_position(rules, children, &mut random));
    starts.filter(|&start| children_win(start, rules)).nth(WINS - 1).is_some()
}

fn children_win(start: Position, rules: &Rules) -> bool {
    let short = Rules { max_plies: rules.max_plies.min(PLIES), ..*rules };
    let (mut game, stop) = (Game::starting_at(short, start), Stop::default());
    let mut sessions = DEPTHS.map(|depth| Session::new(&Agent::heuristic(depth)));
    loop {
        let session = &mut sessions[game.position().to_move() as usize];
        match session.choose_each(std::slice::from_ref(&game), 1, &stop).as_deref() {
            Ok([Some(choice)]) => game.play_unchecked(choice.chosen),
            _ => return game.outcome() == Some(Outcome::Win(Side::Children)),
        }
    }
}
