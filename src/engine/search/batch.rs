//! Searching several games side by side, so that a network which is slow to call gets their leaves
//! in one batch.

use super::backup::Context;
use super::mcts::Mcts;
use super::{SearchResult, SearchSettings};
use crate::engine::game::{Game, MoveList, Position};
use crate::engine::net::Evaluator;

/// A game in which a move is wanted. It must not be over.
pub struct Turn<'a> {
    pub game: &'a Game,
    /// Tells the games of a batch apart from move to move, so that each keeps its own graph.
    pub slot: usize,
    /// The moves to choose among, if not all: at least one, in the order that the rules give them.
    pub allowed: Option<MoveList>,
}

impl<'a> Turn<'a> {
    pub const fn new(game: &'a Game, slot: usize) -> Self {
        Self { game, slot, allowed: None }
    }

    pub fn moves(&self) -> MoveList {
        self.allowed.clone().unwrap_or_else(|| self.game.position().moves(self.game.rules()))
    }
}

/// One network's searches, with a graph for each slot.
pub struct BatchSearch {
    evaluator: Box<dyn Evaluator>,
    pub settings: SearchSettings,
    searches: Vec<Mcts>,
    /// The places of the turns that wait for a prediction, and their leaves.
    waiting: Vec<usize>,
    leaves: Vec<Position>,
}

impl BatchSearch {
    pub fn new(evaluator: Box<dyn Evaluator>, settings: SearchSettings) -> Self {
        let (searches, waiting, leaves) = Default::default();
        Self { evaluator, settings, searches, waiting, leaves }
    }

    pub fn evaluator(&mut self) -> &mut dyn Evaluator {
        &mut *self.evaluator
    }

    /// Turns to these games, which must all have the same rules.
    pub fn begin(&mut self, turns: &[Turn<'_>]) {
        for Turn { game, slot, allowed } in turns {
            self.searches.resize_with(self.searches.len().max(slot + 1), Mcts::default);
            self.searches[*slot].begin(game, allowed.as_deref(), &self.settings);
        }
    }

    /// Drops a slot's graph, so that its next search does not depend on any before.
    pub fn forget(&mut self, slot: usize) {
        self.searches.get_mut(slot).into_iter().for_each(Mcts::forget);
    }

    /// Searches each game that has begun for as long as `goes_on` says, given its simulations so far.
    /// A search ends sooner if its result is certain.
    pub fn run(&mut self, turns: &[Turn<'_>], goes_on: impl Fn(u64) -> bool) {
        let Self { evaluator, settings, searches, waiting, leaves } = self;
        waiting.clear();
        waiting.extend(0..turns.len());
        loop {
            leaves.clear();
            waiting.retain(|&place| {
                let Turn { game, slot, .. } = turns[place];
                let leaf =
                    searches[slot].advance(&mut **evaluator, Context { game, settings }, &goes_on);
                leaves.extend(leaf);
                leaf.is_some()
            });
            let Some(&first) = waiting.first() else { return };
            let predictions = evaluator.evaluate(leaves, turns[first].game.rules());
            for (&place, prediction) in waiting.iter().zip(predictions) {
                let Turn { game, slot, .. } = turns[place];
                searches[slot].apply(prediction, Context { game, settings });
            }
        }
    }

    /// What has been found in a game, once [`Self::run`] has had it.
    pub fn result(&self, slot: usize) -> SearchResult<'_> {
        SearchResult { search: &self.searches[slot], settings: &self.settings }
    }

    /// Those that a game's search has run since it began.
    pub fn simulations(&self, slot: usize) -> u64 {
        self.searches[slot].simulations
    }
}
