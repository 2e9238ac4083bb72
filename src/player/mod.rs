//! Everything that can choose a move, behind one spelling.

mod heuristic;
mod network;
mod rollouts;
mod spec;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

use rand::seq::IndexedRandom;
use rayon::prelude::*;
pub(crate) use spec::{Kind, ModelSource, Spec};

use crate::game::{Game, Move, MoveList, Rules, Value};
use crate::net::{Engine, Model};
use crate::random::{Purpose, Random, stream};
use crate::solve::Tables;
use crate::{Error, Result, Stop};

/// A player, ready to play under one rule set.
#[derive(Clone)]
pub struct Player {
    name: String,
    method: Method,
    /// It is held to the moves that keep the solved result.
    tables: Option<Arc<Tables>>,
    caveat: Option<String>,
}

#[derive(Clone)]
enum Method {
    Random,
    Heuristic { depth: u32 },
    Rollouts { simulations: u32 },
    Network { engine: Engine, simulations: u32 },
}

/// A game in which a player is to move.
pub(crate) struct Turn<'a> {
    pub game: &'a Game,
    pub random: &'a mut Random,
}

/// A move, with the player's estimate if it has one.
pub(crate) type Choice = (Move, Option<Value>);

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Decision {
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

impl Player {
    /// Loads a player by its spelling: `random`, `heuristic:depth=4`, `rollouts:sims=1000`,
    /// `trained:sims=200`, a model file or a run's folder.
    ///
    /// # Errors
    /// If the spelling is wrong, or a file that it names is unusable.
    pub fn load(spelling: &str, rules: &Rules) -> Result<Self> {
        Self::from_spec(&spelling.parse()?, rules)
    }

    pub(crate) fn from_spec(spec: &Spec, rules: &Rules) -> Result<Self> {
        let of = |method| Self { name: spec.to_string(), method, tables: None, caveat: None };
        let player = match &spec.kind {
            Kind::Random => of(Method::Random),
            &Kind::Heuristic { depth } => of(Method::Heuristic { depth }),
            &Kind::Rollouts { simulations } => of(Method::Rollouts { simulations }),
            Kind::Network { source, simulations } => {
                let model = source.load(rules)?;
                let caveat = (model.rules.of_play() != rules.of_play()).then(|| {
                    format!("{source} was trained for {}, and is used under other rules", model.rules)
                });
                Self { caveat, ..Self::from_model(spec.to_string(), &model, *simulations) }
            }
        };
        let tables = spec.tables.as_ref().map(|folder| Tables::open(folder, rules)).transpose()?;
        Ok(Self { tables: tables.map(Arc::new), ..player })
    }

    pub(crate) fn from_model(name: String, model: &Model, simulations: u32) -> Self {
        // Without search the network's numbers are the answer, so they must be exact.
        let prepare = if simulations == 0 { Engine::exact } else { Engine::fastest };
        let method = Method::Network { engine: prepare(&model.weights), simulations };
        Self { name, method, tables: None, caveat: None }
    }

    pub(crate) fn tables(&self) -> Option<&Tables> {
        self.tables.as_deref()
    }

    /// What the user should know about this player under these rules.
    pub(crate) fn caveat(&self) -> Option<&str> {
        self.caveat.as_deref()
    }

    /// The player's move, or `None` once the game is over. The seed breaks ties.
    ///
    /// # Errors
    /// If an outside engine breaks down, or tables cannot be read.
    pub fn choose(&self, game: &Game, seed: u64) -> Result<Option<Move>> {
        let choices = self.analyse(std::slice::from_ref(game), seed, &Stop::default())?;
        Ok(choices[0].map(|(chosen, _)| chosen))
    }

    /// The player's choice in each game that is not over, found on every core.
    pub(crate) fn analyse(&self, games: &[Game], seed: u64, stop: &Stop) -> Result<Vec<Option<Choice>>> {
        let analyse_batch = |seat: &mut Seat<'_>, batch: &[Game]| {
            let open = || batch.iter().filter(|game| game.outcome().is_none());
            let random = |game: &Game| stream(seed, Purpose::Analysis, game.position().key());
            let mut randoms: Vec<Random> = open().map(random).collect();
            let turns = open().zip(&mut randoms).map(|(game, random)| Turn { game, random });
            let mut decisions = seat.decide(&mut turns.collect::<Vec<_>>(), stop)?.into_iter();
            let next = |game: &Game| game.outcome().map_or_else(|| decisions.next(), |_| None);
            batch.iter().map(next).map(|decision| decision.map(Decision::played).transpose()).collect()
        };
        let batches = games.par_chunks(self.batch_size()).map_init(|| self.seat(), analyse_batch);
        Ok(batches.collect::<Result<Vec<Vec<_>>>>()?.concat())
    }

    /// How many games one seat should play at once.
    pub(crate) fn batch_size(&self) -> usize {
        match self.method {
            Method::Network { simulations, .. } if simulations > 20_000 => 1,
            _ => 8,
        }
    }

    pub(crate) fn seat(&self) -> Seat<'_> {
        Seat { player: self, network: None }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Player").field(&self.name).finish()
    }
}

/// A player at work on one thread, with the memory or the process that this takes.
pub(crate) struct Seat<'a> {
    player: &'a Player,
    network: Option<network::Thinker>,
}

impl Seat<'_> {
    /// A decision for each turn. No game may be over.
    pub fn decide(&mut self, turns: &mut [Turn<'_>], stop: &Stop) -> Result<Vec<Decision>> {
        stop.check()?;
        let options = turns.iter().map(|turn| self.options(turn.game));
        let options: Vec<MoveList> = options.collect::<Result<_>>()?;
        let each = turns.iter_mut().zip(options);
        let play = |chosen| Decision::Play { chosen, value: None };
        match &self.player.method {
            Method::Random => Ok(each.map(|(turn, moves)| play(any(&moves, turn.random))).collect()),
            &Method::Heuristic { depth } => each
                .map(|(turn, moves)| {
                    Ok(play(any(&heuristic::best_moves(turn.game, moves, depth, stop)?, turn.random)))
                })
                .collect(),
            &Method::Rollouts { simulations } => {
                each.map(|(turn, moves)| rollouts::decide(turn, moves, simulations, stop)).collect()
            }
            Method::Network { engine, simulations } => {
                let thinker = self.network.get_or_insert_with(|| network::Thinker::new(engine));
                thinker.decide(each.map(|(turn, moves)| (turn.game, moves)), *simulations, stop)
            }
        }
    }

    pub fn decide_one(&mut self, game: &Game, random: &mut Random, stop: &Stop) -> Result<Decision> {
        Ok(self.decide(&mut [Turn { game, random }], stop)?.swap_remove(0))
    }

    /// The moves that the player may choose among.
    fn options(&self, game: &Game) -> Result<MoveList> {
        let position = game.position();
        match &self.player.tables {
            Some(tables) => tables.keeping_moves(&position),
            None => Ok(position.moves(game.rules())),
        }
    }
}

fn any(moves: &[Move], random: &mut Random) -> Move {
    *moves.choose(random).expect("a game that is not over has a move")
}
