//! Choosing the move to visit below the root, by the improved policy.

use super::{Node, NodeIndex, Tree, larger, smaller};
use crate::engine::game::{MAX_MOVES, Side, Value};
use crate::engine::net::exp;
use crate::engine::search::SearchSettings;
use crate::engine::search::formulas::{mixed_value, sigma_slope, visit_deficit};

/// A node's completed Q-values, reduced to what the improved policy needs. All untried moves
/// share one value, so the work grows with the tried moves alone.
pub struct CompletedQ {
    pub untried_q: f32,
    untried_prior: f32,
    best_q: f32,
    pub slope: f32,
    visits: f32,
}

impl CompletedQ {
    /// `tried` gives each tried move's prior and node, and `untried` the prior of any other move.
    #[inline]
    pub fn new<'a>(
        mover: Side,
        estimate: Value,
        tried: impl Iterator<Item = (f32, &'a Node)>,
        untried: Option<f32>,
        settings: &SearchSettings,
    ) -> Self {
        let (mut visits, mut most_visits, mut mass, mut weighted) = (0, 0, 0.0, 0.0);
        let (mut worst, mut best) = (f32::MAX, f32::MIN);
        for (prior, node) in tried {
            let q = node.q(mover, settings);
            (visits, most_visits) = (visits + node.visits, node.visits.max(most_visits));
            (mass, weighted) = (mass + prior, weighted + prior * q);
            (worst, best) = (smaller(worst, q), larger(best, q));
        }
        let tried_mean = weighted / larger(mass, f32::MIN_POSITIVE);
        let mut untried_q = mixed_value(estimate.for_side(mover), visits as f32, tried_mean);
        let mut untried_prior = 0.0;
        if let Some(prior) = untried {
            (worst, best) = (smaller(worst, untried_q), larger(best, untried_q));
            // Rounding can make the tried priors add up to 1.
            untried_prior = larger(1.0 - mass, prior);
        } else {
            // It stands for no move, but a boost above the best one's could overflow.
            untried_q = best;
        }
        let slope = sigma_slope(most_visits as f32, best - worst, settings);
        Self { untried_q, untried_prior, best_q: best, slope, visits: visits as f32 }
    }

    /// What the improved policy multiplies a prior by, before it is normalised.
    #[inline]
    pub fn boost(&self, q: f32) -> f32 {
        exp(self.slope * (q - self.best_q))
    }
}

impl Tree {
    /// The place of the edge to take at a node below the root.
    #[inline]
    pub(super) fn select(&mut self, index: NodeIndex, settings: &SearchSettings) -> usize {
        let tried = usize::from(self.node(index).tried);
        if tried == 0 {
            self.bring_forward_best_untried(index, 0);
            return 0;
        }
        // The likeliest untried edge must stand right after the tried ones. Most nodes are never
        // passed twice, so it is first put there on the second pass, when the node has two
        // visits: the one that made it, and the one that tried its first edge.
        if self.node(index).visits == 2 {
            self.bring_forward_best_untried(index, 1);
        }
        let node = self.node(index);
        let mover = node.position.to_move();
        let untried = self.edges[node.edges()].get(tried).map(|edge| edge.prior);
        let completed =
            CompletedQ::new(mover, node.estimate, self.successors(node), untried, settings);
        let mut weights = [0.0; MAX_MOVES];
        let untried_boost = completed.boost(completed.untried_q);
        let mut total = completed.untried_prior * untried_boost;
        for ((prior, successor), weight) in self.successors(node).zip(&mut weights) {
            *weight = prior * completed.boost(successor.q(mover, settings));
            total += *weight;
        }
        let mut best = (tried, untried.map_or(f32::MIN, |prior| prior * untried_boost / total));
        for (place, ((_, successor), weight)) in self.successors(node).zip(weights).enumerate() {
            let deficit = visit_deficit(weight / total, successor.visits as f32, completed.visits);
            if deficit > best.1 {
                best = (place, deficit);
            }
        }
        if best.0 == tried {
            self.bring_forward_best_untried(index, tried + 1);
        }
        best.0
    }

    /// Puts the likeliest of the edges from `place` on at `place`: a selection sort, done only
    /// as far as the search gets.
    #[inline]
    fn bring_forward_best_untried(&mut self, index: NodeIndex, place: usize) {
        let rest = &mut self.edges[self.nodes[index as usize].edges()][place..];
        let mut best = (0, f32::MIN);
        for (offset, edge) in rest.iter().enumerate() {
            best = std::hint::select_unpredictable(edge.prior > best.1, (offset, edge.prior), best);
        }
        if best.0 > 0 {
            rest.swap(0, best.0);
        }
    }
}
