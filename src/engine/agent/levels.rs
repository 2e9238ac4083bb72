//! Eight levels of skill, from a small child to full strength.

use rand::seq::IteratorRandom;

use super::heuristic;
use crate::engine::game::{Move, MoveList, Side};
use crate::engine::random::{Random, any_of};
use crate::engine::search::Turn;

pub const LEVELS: u32 = 8;
/// The policy knows no history, and would shuffle. At a level, a move's logit loses this much for each
/// time that the game has had the position which it leads to.
pub const BOREDOM: f32 = 4.0;

#[derive(Clone, Copy)]
pub struct Skill {
    pub simulations: u32,
    pub temperature: f32,
    /// The share of moves that are careless, as tigers and as children.
    pub carelessness: [f32; 2],
}

pub const fn skill(level: u32) -> Skill {
    let (simulations, temperature, carelessness) = match level {
        1 => (0, 1.5, [0.8, 0.6]),
        2 => (0, 1.0, [0.5, 0.25]),
        3 => (0, 0.7, [0.3, 0.12]),
        4 => (0, 0.5, [0.15, 0.06]),
        5 => (8, 0.0, [0.08, 0.03]),
        6 => (24, 0.0, [0.03, 0.01]),
        7 => (100, 0.0, [0.0, 0.0]),
        _ => (800, 0.0, [0.0, 0.0]),
    };
    Skill { simulations, temperature, carelessness }
}

/// The move of someone who does not look ahead. Children press forward and crowd the tigers, and
/// miss the threats. Tigers wander, and miss both their captures and the closing trap.
pub fn careless_move(turn: &Turn<'_>, random: &mut Random) -> Move {
    let (position, rules) = (turn.game.position(), turn.game.rules());
    let score = |legal: Move| heuristic::score(&position.after(legal, rules), rules);
    let fresh = turn.moves().into_iter().filter(|&legal| turn.game.times_seen_after(legal) == 0);
    let moves = fresh.collect::<MoveList>().into_iter();
    let chosen = match position.to_move() {
        Side::Tigers => moves.filter(|legal| legal.eaten().is_none()).choose(random),
        Side::Children => {
            let now = heuristic::score(&position, rules);
            moves.filter(|&legal| score(legal) > now).choose(random)
        }
    };
    chosen.unwrap_or_else(|| any_of(&turn.moves(), random))
}
