//! Choosing the move to visit below the root, by the improved policy.

use super::{Node, Tree, larger, smaller};
use crate::game::MAX_MOVES;
use crate::net::exp;
use crate::search::SearchSettings;
use crate::search::formulas::{mixed_value, sigma_slope, visit_deficit};

/// A node's completed Q-values, reduced to what the improved policy needs. All untried moves
/// share one value, so the work grows with the tried moves alone.
pub(super) struct Completed {
    pub untried_gain: f32,
    untried_prior: f32,
    best_gain: f32,
    pub slope: f32,
    visits: f32,
}

impl Completed {
    /// What the improved policy multiplies a prior by, before it is normalised.
    #[inline]
    pub fn boost(&self, gain: f32) -> f32 {
        exp(self.slope * (gain - self.best_gain))
    }
}

impl Tree {
    /// The edge to take at a node below the root.
    #[inline]
    pub(super) fn select(&mut self, index: usize, settings: &SearchSettings) -> usize {
        let tried = usize::from(self.nodes[index].tried);
        if tried == 0 {
            self.bring_forward_best_untried(index, 0);
            return 0;
        }
        if self.nodes[index].visits == 2 {
            self.bring_forward_best_untried(index, 1);
        }
        let node = &self.nodes[index];
        let completed = self.complete(node, settings);
        let mut weights = [0.0; MAX_MOVES];
        let untried_boost = completed.boost(completed.untried_gain);
        let mut total = completed.untried_prior * untried_boost;
        for ((prior, child), weight) in self.children(node).zip(&mut weights) {
            *weight = prior * completed.boost(child.gain(node.position.to_move(), settings));
            total += *weight;
        }
        let next = self.edges[node.edges()].get(tried);
        let mut best = (tried, next.map_or(f32::MIN, |edge| edge.prior * untried_boost / total));
        for (edge, ((_, child), weight)) in self.children(node).zip(weights).enumerate() {
            let deficit = visit_deficit(weight / total, child.visits as f32, completed.visits);
            if deficit > best.1 {
                best = (edge, deficit);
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
    fn bring_forward_best_untried(&mut self, index: usize, place: usize) {
        let rest = &mut self.edges[self.nodes[index].edges()][place..];
        let mut best = (0, f32::MIN);
        for (offset, edge) in rest.iter().enumerate() {
            best = std::hint::select_unpredictable(edge.prior > best.1, (offset, edge.prior), best);
        }
        if best.0 > 0 {
            rest.swap(0, best.0);
        }
    }

    /// Needs at least one tried edge.
    #[inline]
    pub(super) fn complete(&self, node: &Node, settings: &SearchSettings) -> Completed {
        let mover = node.position.to_move();
        let (mut visits, mut most_visits, mut mass, mut weighted) = (0, 0, 0.0, 0.0);
        let (mut worst, mut best) = (f32::MAX, f32::MIN);
        for (prior, child) in self.children(node) {
            let gain = child.gain(mover, settings);
            (visits, most_visits) = (visits + child.visits, child.visits.max(most_visits));
            (mass, weighted) = (mass + prior, weighted + prior * gain);
            (worst, best) = (smaller(worst, gain), larger(best, gain));
        }
        let untried_gain =
            mixed_value(node.estimate.for_side(mover), visits as f32, weighted / mass);
        let mut untried_prior = 0.0;
        if let Some(next) = self.edges[node.edges()].get(usize::from(node.tried)) {
            (worst, best) = (smaller(worst, untried_gain), larger(best, untried_gain));
            // Rounding can make the tried priors add up to 1.
            untried_prior = larger(1.0 - mass, next.prior);
        }
        let slope = sigma_slope(most_visits as f32, best - worst, settings);
        Completed { untried_gain, untried_prior, best_gain: best, slope, visits: visits as f32 }
    }
}
