//! Asking a player for moves, in several games at once and from move to move.

use std::sync::Arc;

use super::outside::Program;
use super::process::Process;
use super::{Method, Player};
use crate::engine::agent::{Agent, AgentSession, Prompt};
use crate::engine::game::{Game, MoveList};
use crate::engine::random::Random;
use crate::engine::search::Choice;
use crate::solve::Tables;
use crate::{Error, Result, Stop};

/// A game in which a player is to move. It must not be over.
pub struct Turn<'a> {
    pub game: &'a Game,
    /// Tells a session's games apart from move to move.
    pub slot: usize,
    pub random: &'a mut Random,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Decision {
    Play(Choice),
    /// An outside engine broke down, for this reason.
    Forfeit(String),
}

impl Decision {
    /// The choice, where a forfeit is an error.
    pub fn played(self) -> Result<Choice> {
        match self {
            Self::Play(choice) => Ok(choice),
            Self::Forfeit(reason) => Err(Error::Failure(reason)),
        }
    }
}

/// A player at work on one thread, with the memory or the process that this takes.
pub struct Session {
    tables: Option<Arc<Tables>>,
    worker: Worker,
}

enum Worker {
    Agent(Box<AgentSession>),
    Outside(Program, Option<Process>),
}

impl Session {
    /// In a match, networks vary their play.
    pub fn new(player: &Player, is_match: bool) -> Self {
        let worker = match &player.method {
            Method::Agent(agent) => Worker::Agent(Box::new(AgentSession::new(agent, is_match))),
            Method::Outside(program) => Worker::Outside(program.clone(), None),
        };
        Self { tables: player.tables.clone(), worker }
    }

    pub fn forget_earlier_games(&mut self) {
        if let Worker::Agent(session) = &mut self.worker {
            session.forget_earlier_games();
        }
    }

    /// Sets the depth or the number of simulations, if the player has one.
    pub fn set_effort(&mut self, amount: u32) {
        if let Worker::Agent(session) = &mut self.worker {
            session.agent.set_effort(amount);
        }
    }

    /// A decision for each turn. Once `stop` is requested, an agent's are the best found so far.
    pub fn decide(&mut self, turns: Vec<Turn<'_>>, stop: &Stop) -> Result<Vec<Decision>> {
        let tables = self.tables.as_deref();
        match &mut self.worker {
            Worker::Outside(program, process) => {
                turns.iter().map(|turn| program.decide(process, turn.game, stop)).collect()
            }
            Worker::Agent(session) => {
                let prompts = turns.into_iter().map(|Turn { game, slot, random }| {
                    Ok(Prompt { game, slot, moves: allowed_moves(tables, game)?, random })
                });
                let choices = session.choose(&mut prompts.collect::<Result<Vec<_>>>()?, stop);
                Ok(choices.into_iter().map(Decision::Play).collect())
            }
        }
    }

    /// The choice in one game, unless it is over.
    pub fn choose(&mut self, game: &Game, seed: u64, stop: &Stop) -> Result<Option<Choice>> {
        Ok(self.choose_each(std::slice::from_ref(game), seed, stop)?.swap_remove(0))
    }

    /// The choice in each game that is not over.
    pub fn choose_each(
        &mut self,
        games: &[Game],
        seed: u64,
        stop: &Stop,
    ) -> Result<Vec<Option<Choice>>> {
        let mut randoms: Vec<Random> =
            games.iter().map(|game| Agent::random_for(game, seed)).collect();
        let turns = games.iter().zip(&mut randoms).enumerate();
        let turns = turns.map(|(slot, (game, random))| Turn { game, slot, random });
        let open = turns.filter(|turn| turn.game.outcome().is_none());
        let mut decisions = self.decide(open.collect(), stop)?.into_iter();
        let mut choice = |game: &Game| match game.outcome() {
            None => decisions.next().map(Decision::played).transpose(),
            Some(_) => Ok(None),
        };
        games.iter().map(&mut choice).collect()
    }
}

fn allowed_moves(tables: Option<&Tables>, game: &Game) -> Result<MoveList> {
    match tables {
        Some(tables) => {
            tables.require_serving(game.rules())?;
            tables.keeping_moves(&game.position())
        }
        None => Ok(game.position().moves(game.rules())),
    }
}
