//! Eight levels of skill, from a small child to full strength. All search, so that one which is ahead
//! finishes the game. The lower ones search less, and make careless moves.

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::heuristic;
use crate::engine::game::{Game, Move, MoveList, Side, Value};
use crate::engine::random::{Random, any_of};
use crate::engine::search::Turn;

pub const LEVELS: u32 = 8;
/// Children whose value is lower than this see no win.
const WINNING: f32 = 0.1;

#[derive(Clone, Copy)]
pub struct Skill {
    pub simulations: u32,
    /// The share of moves that are careless, as tigers and as children.
    carelessness: [f32; 2],
}

pub const fn skill(level: u32) -> Skill {
    let (simulations, carelessness) = match level {
        1 => (1, [0.7, 0.5]),
        2 => (1, [0.5, 0.27]),
        3 => (2, [0.32, 0.14]),
        4 => (4, [0.17, 0.07]),
        5 => (8, [0.07, 0.035]),
        6 => (24, [0.02, 0.015]),
        7 => (200, [0.0, 0.0]),
        _ => (25_000, [0.0, 0.0]),
    };
    Skill { simulations, carelessness }
}

impl Skill {
    /// Whether the next move is careless, in a position of this value. Children who see no win would be
    /// safest at home until the move limit, so they take more risks.
    pub fn is_careless(&self, side: Side, value: Value, random: &mut Random) -> bool {
        let (share, is_behind) =
            (self.carelessness[side as usize], side == Side::Children && value.0 < WINNING);
        random.random::<f32>() < if is_behind { share.sqrt() } else { share }
    }
}

/// Whether a move undoes its side's last, or brings back an earlier position.
fn goes_back(game: &Game, legal: Move) -> bool {
    let undoes = |last: &Move| last.from() == Some(legal.to()) && legal.from() == Some(last.to());
    game.moves().iter().nth_back(1).is_some_and(undoes) || game.times_seen_after(legal) > 0
}

/// The move of someone who does not look ahead. Children press forward and crowd the tigers, and
/// miss the threats. Tigers wander, and miss both their captures and the closing trap.
pub fn careless_move(turn: &Turn<'_>, random: &mut Random) -> Move {
    let (position, rules) = (turn.game.position(), turn.game.rules());
    let score = |legal: Move| heuristic::score(&position.after(legal, rules), rules);
    let fresh = turn.moves().into_iter().filter(|&legal| !goes_back(turn.game, legal));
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
