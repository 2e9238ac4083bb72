//! Gumbel MCTS (Danihelka et al., 2022), for many games at once over "evaluate this batch".

mod cache;
mod formulas;
mod halving;
#[cfg(test)]
mod tests;
mod tree;

use cache::{Cache, Ticket};
use halving::Halving;
use tree::Tree;

use crate::game::{Game, MAX_MOVES, Move, MoveList, Value};
use crate::net::Evaluator;
use crate::random::Random;
use crate::settings::{Flag, section};
use crate::{Result, Stop};

pub const MAX_SIMULATIONS: u32 = 1_000_000;
/// A generous bound on what one simulation adds to a tree and to the cache.
const BYTES_PER_SIMULATION: u64 = 512;

section! {
    /// How one move is searched.
    SearchSettings in "search" {
        simulations: u32 = 16, 1..=MAX_SIMULATIONS;
        /// How many of the root's moves are tried.
        considered: usize = 8, 2..=MAX_MOVES;
        /// The paper's c_scale.
        value_scale: f32 = 0.1, 0.001..=10.0;
        /// The paper's c_visit.
        visit_offset: f32 = 50.0, 0.0..=1000.0;
        /// Keeps noise between nearly equal moves from being rescaled into a strong preference.
        min_value_range: f32 = 0.05, 0.001..=2.0;
        /// What a result is worth one ply earlier, so that a quick win beats a slow one.
        discount: f32 = 0.99, 0.5..=1.0;
        /// 0 backs up plain means; higher comes nearer to minimax.
        backup_sharpness: f32 = 100.0, 0.0..=1000.0;
        sees_repetition: bool = true, Flag;
    }
}

impl SearchSettings {
    /// For playing to win rather than to learn. Nothing compounds here, and plain means are faster.
    pub fn for_play(simulations: u32) -> Self {
        let considered = (simulations as usize / 8).clamp(4, MAX_MOVES);
        Self { simulations, considered, backup_sharpness: 0.0, ..Self::default() }
    }
}

/// A game to find a move in. It must not be over.
pub struct Root<'a> {
    pub game: &'a Game,
    /// The moves to choose among: at least one, in the order that the rules give them.
    pub moves: MoveList,
    /// The source of Gumbel noise; without one the search is deterministic.
    pub noise: Option<&'a mut Random>,
}

/// What a search found.
#[derive(Debug, Clone)]
pub struct Finding {
    pub chosen: Move,
    pub value: Value,
    /// The network's value, before any search.
    pub estimate: Value,
    /// The improved policy, in the order of [`Root::moves`].
    pub policy: [f32; MAX_MOVES],
}

/// One network's searches under one rule set. It remembers the network's answers, and its trees
/// keep their memory from move to move.
pub struct Search {
    cache: Cache,
    trees: Vec<Tree>,
    /// The trees whose newest leaf needs its value.
    waiting: Vec<usize>,
    pub simulations: u64,
    /// The simulations that needed the network.
    pub evaluations: u64,
}

impl Search {
    pub fn new(evaluator: Box<dyn Evaluator>) -> Self {
        let (trees, waiting, simulations, evaluations) = Default::default();
        Self { cache: Cache::new(evaluator), trees, waiting, simulations, evaluations }
    }

    /// A generous estimate in bytes, for this many simulations over all the roots of one run.
    pub const fn memory_needed(simulations: u64) -> u64 {
        (simulations + cache::CAPACITY as u64) * BYTES_PER_SIMULATION
    }

    /// Searches every root in step, with one call to the evaluator for each simulation.
    pub fn run(
        &mut self,
        roots: &mut [Root<'_>],
        settings: &SearchSettings,
        stop: &Stop,
    ) -> Result<Vec<Finding>> {
        let Some(rules) = roots.first().map(|root| root.game.rules()) else {
            return Ok(Vec::new());
        };
        self.cache.make_room();
        let tickets: Vec<Ticket> =
            roots.iter().map(|root| self.cache.request(root.game.position())).collect();
        self.cache.evaluate(rules);
        self.trees.resize_with(self.trees.len().max(roots.len()), Tree::default);
        let mut plans = Vec::with_capacity(roots.len());
        for ((root, tree), ticket) in roots.iter_mut().zip(&mut self.trees).zip(tickets) {
            let (plan, order) = Halving::new(root, self.cache.logits(ticket), settings);
            tree.reset(root.game.position(), self.cache.value(ticket), &order);
            plans.push(plan);
        }
        for _ in 0..settings.simulations {
            stop.check()?;
            self.gather(roots, &mut plans, settings);
            self.simulations += roots.len() as u64;
            self.evaluations += self.cache.evaluate(rules) as u64;
            for &tree in &self.waiting {
                self.trees[tree].apply(&self.cache, settings);
            }
        }
        Ok(plans
            .iter_mut()
            .zip(&self.trees)
            .map(|(plan, tree)| plan.finding(tree, settings))
            .collect())
    }

    /// Descends once in every tree.
    fn gather(&mut self, roots: &[Root<'_>], plans: &mut [Halving], settings: &SearchSettings) {
        self.waiting.clear();
        for (index, ((root, plan), tree)) in
            roots.iter().zip(plans).zip(&mut self.trees).enumerate()
        {
            if tree.descend(plan.next(tree, settings), root.game, &mut self.cache, settings) {
                self.waiting.push(index);
            }
        }
    }
}
