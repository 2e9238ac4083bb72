//! Searching many games in step, so that each simulation is one call to the network.

use super::cache::{CAPACITY, Cache, Ticket};
use super::root::{Root, SearchResult};
use super::{Choice, SearchSettings};
use crate::Stop;
use crate::engine::game::{Game, MoveList};
use crate::engine::net::Evaluator;
use crate::engine::random::Random;

/// A generous bound on what one simulation adds to a tree, its kept copy and the cache.
const BYTES_PER_SIMULATION: u64 = 1024;

/// A game to find a move in. It must not be over.
pub struct Turn<'a> {
    pub game: &'a Game,
    /// Tells the games of a batch apart from move to move, so that each keeps its own tree.
    pub slot: usize,
    /// The moves to choose among: at least one, in the order that the rules give them.
    pub moves: MoveList,
    /// The source of Gumbel noise, and its scale. Without it the search is deterministic.
    pub noise: Option<(&'a mut Random, f32)>,
    /// Self-play is blind to the move limit, since the network that it teaches is.
    pub sees_move_limit: bool,
    /// Whether tigers may hope for mistakes. In training against themselves they do not.
    pub is_practical: bool,
}

impl<'a> Turn<'a> {
    /// The only game, with every legal move and no noise.
    pub fn plain(game: &'a Game) -> Self {
        let moves = game.position().moves(game.rules());
        Self { game, slot: 0, moves, noise: None, sees_move_limit: true, is_practical: true }
    }
}

/// One network's searches. It remembers the network's answers, and a tree for each slot.
pub struct BatchSearch {
    cache: Cache,
    settings: SearchSettings,
    roots: Vec<Root>,
    /// The slot of each game that is being searched.
    slots: Vec<usize>,
    /// The slots whose newest leaf needs its value.
    waiting: Vec<usize>,
    pub simulations: u64,
    /// The simulations that needed the network.
    pub evaluations: u64,
}

impl BatchSearch {
    pub fn new(evaluator: Box<dyn Evaluator>) -> Self {
        let (settings, roots, slots, waiting, simulations, evaluations) = Default::default();
        let cache = Cache::new(evaluator);
        Self { cache, settings, roots, slots, waiting, simulations, evaluations }
    }

    /// A generous estimate in bytes, for this many simulations over all the games of one batch.
    pub const fn memory_needed(simulations: u64) -> u64 {
        (simulations + CAPACITY as u64 / 2) * BYTES_PER_SIMULATION
    }

    /// Searches every game until its budget is spent, or until `stop` is requested.
    pub fn run(&mut self, turns: &mut [Turn<'_>], settings: &SearchSettings, stop: &Stop) {
        self.begin(turns, settings);
        let games: Vec<&Game> = turns.iter().map(|turn| turn.game).collect();
        while self.step(&games) && !stop.is_requested() {}
    }

    /// All the games must have the same rules.
    pub fn begin(&mut self, turns: &mut [Turn<'_>], settings: &SearchSettings) {
        self.settings = settings.clone();
        self.slots = turns.iter().map(|turn| turn.slot).collect();
        let Some(&last_slot) = self.slots.iter().max() else { return };
        self.roots.resize_with(self.roots.len().max(last_slot + 1), Root::default);
        self.cache.prepare(turns[0].game.rules());
        let tickets: Vec<Ticket> =
            turns.iter().map(|turn| self.cache.request(turn.game.position())).collect();
        self.cache.evaluate();
        for (turn, ticket) in turns.iter_mut().zip(tickets) {
            self.roots[turn.slot].begin(turn, ticket, &mut self.cache, settings);
        }
        // Kept trees ask again about their leaves, which the cache may have dropped.
        self.cache.evaluate();
    }

    /// Runs a simulation in each of the games that began, and returns whether any had one to run.
    pub fn step(&mut self, games: &[&Game]) -> bool {
        let before = self.simulations;
        self.waiting.clear();
        for (&slot, game) in self.slots.iter().zip(games) {
            let Some(needs_value) = self.roots[slot].descend(game, &mut self.cache, &self.settings)
            else {
                continue;
            };
            self.simulations += 1;
            if needs_value {
                self.waiting.push(slot);
            }
        }
        self.evaluations += self.cache.evaluate() as u64;
        for &slot in &self.waiting {
            self.roots[slot].apply(&self.cache, &self.settings);
        }
        self.simulations > before
    }

    /// What has been found so far in one of the games, numbered as they began.
    pub fn result(&self, game: usize) -> SearchResult {
        self.roots[self.slots[game]].result(&self.settings)
    }

    /// The same, with the candidates and the expected line.
    pub fn choice(&self, game: usize) -> Choice {
        self.roots[self.slots[game]].choice(&self.settings)
    }
}
