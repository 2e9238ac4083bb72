//! Searching many games in step, so that each simulation is one call to the network.

use super::cache::{CAPACITY, Cache, Ticket};
use super::root::{Root, SearchResult};
use super::{Choice, SearchRequest, SearchSettings};
use crate::Stop;
use crate::engine::game::Game;
use crate::engine::net::Evaluator;

/// A generous bound on what one simulation adds to a tree, its kept copy and the cache.
const BYTES_PER_SIMULATION: u64 = 1024;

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
    pub fn run(
        &mut self,
        requests: &mut [SearchRequest<'_>],
        settings: &SearchSettings,
        stop: &Stop,
    ) {
        self.begin(requests, settings);
        let games: Vec<&Game> = requests.iter().map(|request| request.game).collect();
        while self.step(&games) && !stop.is_requested() {}
    }

    /// All the games must have the same rules.
    pub fn begin(&mut self, requests: &mut [SearchRequest<'_>], settings: &SearchSettings) {
        self.settings = settings.clone();
        self.slots = requests.iter().map(|request| request.slot).collect();
        let Some(&last_slot) = self.slots.iter().max() else { return };
        self.roots.resize_with(self.roots.len().max(last_slot + 1), Root::default);
        self.cache.prepare(requests[0].game.rules());
        let tickets: Vec<Ticket> =
            requests.iter().map(|request| self.cache.request(request.game.position())).collect();
        self.cache.evaluate();
        for (request, ticket) in requests.iter_mut().zip(tickets) {
            self.roots[request.slot].begin(request, ticket, &mut self.cache, settings);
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
