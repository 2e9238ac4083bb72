//! The one way to ask for moves: in a match's many games at once, or in one game from move to move.

use std::time::Duration;

use rand::RngExt;

use super::network::NetworkChooser;
use super::outside::{Connection, Decision};
use super::{Agent, SearchLimits, Strategy, heuristic, rollouts};
use crate::engine::game::Game;
use crate::engine::random::{Purpose, Random, any_of, stream};
use crate::engine::search::{Choice, Turn};
use crate::{Result, Stop};

/// An agent at work on one thread, with the search graphs or the process that this takes.
pub struct Session {
    agent: Agent,
    /// In a match, a network varies its play so that the games are independent.
    is_match: bool,
    network: Option<NetworkChooser>,
    connection: Option<Box<dyn Connection>>,
    last: Option<Answered>,
}

/// The last question about a single game, and its answer.
struct Answered {
    game: Game,
    seed: u64,
    choice: Option<Choice>,
    /// What remains of the search, if it has only paused.
    remaining: Option<SearchLimits>,
}

impl Session {
    pub fn new(agent: &Agent) -> Self {
        Self { agent: agent.clone(), is_match: false, network: None, connection: None, last: None }
    }

    pub fn for_match(agent: &Agent) -> Self {
        Self { is_match: true, ..Self::new(agent) }
    }

    pub fn begin_match_game(&mut self) {
        self.is_match = true;
        self.forget_earlier_games();
    }

    pub fn forget_earlier_games(&mut self) {
        (self.network, self.last) = (None, None);
    }

    pub const fn agent(&self) -> &Agent {
        &self.agent
    }

    /// Sets the depth or the number of simulations, if the agent has one.
    pub fn set_effort(&mut self, amount: u32) {
        self.agent.set_effort(amount);
    }

    /// The choice in one game, unless it is over. The search keeps its graph while the game goes on,
    /// and the same question twice in a row gets the same answer.
    pub fn choose(&mut self, game: &Game, seed: u64, stop: &Stop) -> Result<Option<Choice>> {
        if let Some(Answered { choice, remaining: None, .. }) = self.answer_to(game, seed) {
            return Ok(choice.clone());
        }
        self.turn_to(game);
        self.think_on(game, seed, stop)
    }

    /// Like [`Self::choose`], but a network's search pauses after a `slice` of time, with its best move so
    /// far. The same question then goes on with it, and ends where an unbroken search would have.
    pub fn choose_in_slices(
        &mut self,
        game: &Game,
        seed: u64,
        slice: Duration,
        stop: &Stop,
    ) -> Result<Option<Choice>> {
        let limits = match self.answer_to(game, seed) {
            Some(last) => last.remaining,
            None => {
                self.turn_to(game);
                self.agent.limits()
            }
        };
        let Some(limits) = limits else { return self.choose(game, seed, stop) };
        let sliced = self.agent.clone().with_limits(limits.within(slice));
        let (agent, began) = (std::mem::replace(&mut self.agent, sliced), (self.agent.clock)());
        let choice = self.think_on(game, seed, stop);
        let time = (agent.clock)() - began;
        self.agent = agent;
        // A search that ends before its slice does is certain of its result, or has reached a limit.
        if let (Ok(Some(choice)), Some(last), true) = (&choice, &mut self.last, time >= slice) {
            last.remaining = limits.after(choice.effort, time);
        }
        choice
    }

    pub fn is_paused(&self) -> bool {
        self.last.as_ref().is_some_and(|last| last.remaining.is_some())
    }

    fn answer_to(&self, game: &Game, seed: u64) -> Option<&Answered> {
        self.last.as_ref().filter(|last| {
            (last.seed, last.game.rules(), last.game.positions())
                == (seed, game.rules(), game.positions())
        })
    }

    /// Drops the graph, unless this is the last game with more moves.
    pub fn turn_to(&mut self, game: &Game) {
        let goes_on = |last: &Answered| {
            game.moves().len() > last.game.moves().len()
                && game.positions().starts_with(last.game.positions())
        };
        if !self.last.as_ref().is_some_and(goes_on) {
            self.forget_earlier_games();
        }
    }

    /// Searches a game, going on from whatever graph there is.
    pub fn think_on(&mut self, game: &Game, seed: u64, stop: &Stop) -> Result<Option<Choice>> {
        let choice = self.choose_each(std::slice::from_ref(game), seed, stop)?.swap_remove(0);
        self.last =
            Some(Answered { game: game.clone(), seed, choice: choice.clone(), remaining: None });
        Ok(choice)
    }

    /// The choice in each game that is not over.
    pub fn choose_each(
        &mut self,
        games: &[Game],
        seed: u64,
        stop: &Stop,
    ) -> Result<Vec<Option<Choice>>> {
        let mut randoms: Vec<Random> = games.iter().map(|game| random_for(game, seed)).collect();
        let turns = games.iter().zip(&mut randoms).enumerate();
        let turns = turns.map(|(slot, (game, random))| (Turn::new(game, slot), random));
        let open = turns.filter(|(turn, _)| turn.game.outcome().is_none());
        let mut decisions = self.decide(open, stop)?.into_iter();
        let mut choice = |game: &Game| match game.outcome() {
            None => decisions.next().map(Decision::played).transpose(),
            Some(_) => Ok(None),
        };
        games.iter().map(&mut choice).collect()
    }

    /// A decision for each turn, by its game's own random stream. Once `stop` is requested, each is the
    /// best found so far.
    pub fn decide<'a>(
        &mut self,
        turns: impl IntoIterator<Item = (Turn<'a>, &'a mut Random)>,
        stop: &Stop,
    ) -> Result<Vec<Decision>> {
        let (mut turns, mut randoms): (Vec<Turn<'_>>, Vec<&mut Random>) = turns.into_iter().unzip();
        if let Some(filter) = &self.agent.filter {
            for turn in &mut turns {
                turn.allowed = Some(filter.allowed_moves(turn.game)?);
            }
        }
        let each = turns.iter().zip(&mut randoms);
        let mut choices: Vec<Choice> = match &self.agent.strategy {
            Strategy::Random => {
                each.map(|(turn, random)| Choice::bare(any_of(&turn.moves(), random))).collect()
            }
            &Strategy::Heuristic { depth } => {
                each.map(|(turn, random)| by_heuristic(turn, depth, random, stop)).collect()
            }
            &Strategy::Rollouts { simulations } => each
                .map(|(turn, random)| rollouts::choose(turn, simulations, random, stop))
                .collect(),
            Strategy::Network { network, options } => {
                let new = || NetworkChooser::new(&**network, self.agent.clock);
                let chooser = self.network.get_or_insert_with(new);
                let choices = chooser.choose(&turns, &mut randoms, options, self.is_match, stop);
                network.check().map(|()| choices)?
            }
            Strategy::Outside(engine) => {
                let connection = self.connection.get_or_insert_with(|| engine.connect());
                return each
                    .map(|(turn, random)| connection.decide(turn.game, random, stop))
                    .collect();
            }
        };
        if self.agent.blunder > 0.0 {
            for ((choice, turn), random) in choices.iter_mut().zip(&turns).zip(randoms) {
                if random.random::<f32>() < self.agent.blunder {
                    choice.replace_move(any_of(&turn.moves(), random));
                }
            }
        }
        Ok(choices.into_iter().map(Decision::Play).collect())
    }
}

fn by_heuristic(turn: &Turn<'_>, depth: u32, random: &mut Random, stop: &Stop) -> Choice {
    let (best, finished) = heuristic::best_moves(turn.game, &turn.moves(), depth, stop);
    Choice { effort: finished.into(), ..Choice::bare(any_of(&best, random)) }
}

/// The stream for one move. It changes with the ply, or an agent would make the same random choice
/// whenever a position came back.
pub(super) fn random_for(game: &Game, seed: u64) -> Random {
    let index = game.position().key() ^ (game.moves().len() as u64).reverse_bits();
    stream(seed, Purpose::Analysis, index)
}
