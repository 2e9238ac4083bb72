//! Asking an agent for moves, in several games at once and from move to move.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::network::NetworkSession;
use super::{Agent, Method, heuristic, rollouts};
use crate::Stop;
use crate::engine::game::{Game, Move, MoveList};
use crate::engine::random::Random;
use crate::engine::search::Choice;

/// A game in which an agent is to move. It must not be over.
pub struct Prompt<'a> {
    pub game: &'a Game,
    /// Tells a session's games apart from move to move.
    pub slot: usize,
    /// The moves to choose among: at least one, in the order that the rules give them.
    pub moves: MoveList,
    pub random: &'a mut Random,
}

/// An agent at work on one thread, with the memory that this takes.
pub struct AgentSession {
    pub agent: Agent,
    /// In a match, a network varies its play so that the games are independent.
    is_match: bool,
    network: Option<NetworkSession>,
}

impl AgentSession {
    pub fn new(agent: &Agent, is_match: bool) -> Self {
        Self { agent: agent.clone(), is_match, network: None }
    }

    pub fn forget_earlier_games(&mut self) {
        self.network = None;
    }

    /// The choice in one game, unless it is over.
    pub fn choose_in(&mut self, game: &Game, seed: u64, stop: &Stop) -> Option<Choice> {
        if game.outcome().is_some() {
            return None;
        }
        let (moves, random) =
            (game.position().moves(game.rules()), &mut Agent::random_for(game, seed));
        self.choose(&mut [Prompt { game, slot: 0, moves, random }], stop).pop()
    }

    /// A choice for each prompt. Once `stop` is requested, each is the best found so far.
    pub fn choose(&mut self, prompts: &mut [Prompt<'_>], stop: &Stop) -> Vec<Choice> {
        let each = prompts.iter_mut();
        let mut choices: Vec<Choice> = match &self.agent.method {
            Method::Random => {
                each.map(|prompt| Choice::bare(any(&prompt.moves, prompt.random))).collect()
            }
            &Method::Heuristic { depth } => each
                .map(|prompt| {
                    let (best, effort) =
                        heuristic::best_moves(prompt.game, &prompt.moves, depth, stop);
                    Choice { effort, ..Choice::bare(any(&best, prompt.random)) }
                })
                .collect(),
            &Method::Rollouts { simulations } => {
                each.map(|prompt| rollouts::choose(prompt, simulations, stop)).collect()
            }
            Method::Network { network, options } => {
                let session = self.network.get_or_insert_with(|| NetworkSession::new(&**network));
                session.choose(prompts, options, self.is_match, stop)
            }
        };
        if self.agent.blunder > 0.0 {
            for (choice, prompt) in choices.iter_mut().zip(prompts) {
                if prompt.random.random::<f32>() < self.agent.blunder {
                    choice.replace_move(any(&prompt.moves, prompt.random));
                }
            }
        }
        choices
    }
}

pub(super) fn any(moves: &[Move], random: &mut Random) -> Move {
    *moves.choose(random).expect("a game that is not over has a move")
}
