//! Asking a player for moves, in several games at once.

use rand::seq::IndexedRandom;

use super::process::Process;
use super::{Method, Player, heuristic, network, rollouts};
use crate::game::{Game, Move, MoveList, Value};
use crate::random::Random;
use crate::{Error, Result, Stop};

/// A game in which a player is to move.
pub struct Turn<'a> {
    pub game: &'a Game,
    pub random: &'a mut Random,
}

/// A move, with the player's estimate if it has one.
pub type Choice = (Move, Option<Value>);

#[derive(Debug, Clone, PartialEq)]
pub enum Decision {
    Play {
        chosen: Move,
        value: Option<Value>,
    },
    /// An outside engine broke down, for this reason.
    Forfeit(String),
}

impl Decision {
    /// The move and its value, where a forfeit is an error.
    pub fn played(self) -> Result<Choice> {
        match self {
            Self::Play { chosen, value } => Ok((chosen, value)),
            Self::Forfeit(reason) => Err(Error::Failure(reason)),
        }
    }
}

/// A player at work on one thread, with the memory or the process that this takes.
pub struct Seat<'a> {
    player: &'a Player,
    network: Option<network::Thinker>,
    process: Option<Process>,
}

impl<'a> Seat<'a> {
    pub const fn new(player: &'a Player) -> Self {
        Self { player, network: None, process: None }
    }

    /// burn's last digits depend on the batch, so what a network said of other games must not
    /// reach these if threads share the games out as they come.
    pub fn forget_earlier_games(&mut self) {
        self.network = None;
    }

    /// A decision for each turn. No game may be over.
    pub fn decide(&mut self, turns: &mut [Turn<'_>], stop: &Stop) -> Result<Vec<Decision>> {
        stop.check()?;
        let options = turns.iter().map(|turn| self.options(turn.game));
        let options: Vec<MoveList> = options.collect::<Result<_>>()?;
        let each = turns.iter_mut().zip(options);
        let play = |chosen| Decision::Play { chosen, value: None };
        match &self.player.method {
            Method::Random => {
                Ok(each.map(|(turn, moves)| play(any(&moves, turn.random))).collect())
            }
            &Method::Heuristic { depth } => each
                .map(|(turn, moves)| {
                    Ok(play(any(
                        &heuristic::best_moves(turn.game, moves, depth, stop)?,
                        turn.random,
                    )))
                })
                .collect(),
            &Method::Rollouts { simulations } => {
                each.map(|(turn, moves)| rollouts::decide(turn, moves, simulations, stop)).collect()
            }
            Method::Outside(program) => {
                each.map(|(turn, _)| program.decide(&mut self.process, turn.game, stop)).collect()
            }
            Method::Network { engine, simulations } => {
                let thinker =
                    self.network.get_or_insert_with(|| network::Thinker::new(engine, *simulations));
                thinker.decide(each.map(|(turn, moves)| (turn.game, moves)), stop)
            }
        }
    }

    /// The moves that the player may choose among.
    fn options(&self, game: &Game) -> Result<MoveList> {
        let position = game.position();
        match &self.player.tables {
            Some(tables) => {
                tables.require_serving(game.rules())?;
                tables.keeping_moves(&position)
            }
            None => Ok(position.moves(game.rules())),
        }
    }
}

fn any(moves: &[Move], random: &mut Random) -> Move {
    *moves.choose(random).expect("a game that is not over has a move")
}
