//! What the root's plan reads. Edges are numbered as [`Tree::reset`] was given them.

use arrayvec::ArrayVec;

use super::{Edge, Tree};
use crate::game::{MAX_MOVES, Move, Side, Value};
use crate::search::SearchSettings;

impl Tree {
    pub fn root_move(&self, edge: usize) -> Move {
        self.edges[edge].legal
    }

    pub fn root_estimate(&self) -> (Side, Value) {
        (self.nodes[0].position.to_move(), self.nodes[0].estimate)
    }

    /// The mover's Q-value of a tried edge.
    #[inline]
    pub fn root_gain(&self, edge: usize, settings: &SearchSettings) -> f32 {
        self.nodes[self.edges[edge].child as usize].gain(self.nodes[0].position.to_move(), settings)
    }

    pub fn root_slope(&self, settings: &SearchSettings) -> f32 {
        self.complete(&self.nodes[0], settings).slope
    }

    /// The quickest of the proven wins.
    pub fn root_proven_win(&self, settings: &SearchSettings) -> Option<usize> {
        let proven =
            self.children(&self.nodes[0]).enumerate().filter(|(_, (_, child))| child.proven);
        let gains = proven.map(|(edge, _)| (edge, self.root_gain(edge, settings)));
        gains
            .filter(|(_, gain)| *gain > 0.0)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(edge, _)| edge)
    }

    /// π′ = softmax(logits + σ(completed Q)).
    pub fn root_policy(&self, settings: &SearchSettings) -> ArrayVec<f32, MAX_MOVES> {
        let root = &self.nodes[0];
        let completed = self.complete(root, settings);
        let untried_boost = completed.boost(completed.untried_gain);
        let weight = |(index, edge): (usize, &Edge)| {
            let is_tried = index < root.tried.into();
            let boost = || completed.boost(self.root_gain(index, settings));
            edge.prior * if is_tried { boost() } else { untried_boost }
        };
        let edges = self.edges[root.edges()].iter().enumerate();
        let mut policy: ArrayVec<f32, MAX_MOVES> = edges.map(weight).collect();
        let total: f32 = policy.iter().sum();
        policy.iter_mut().for_each(|weight| *weight /= total);
        policy
    }
}
