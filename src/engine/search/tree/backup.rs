//! Carrying a leaf's value, or a proof, back up the tree.

use super::{Node, NodeIndex, Proof, Tree, larger};
use crate::engine::game::{Side, Value};
use crate::engine::search::SearchSettings;
use crate::engine::search::formulas::backup_weight;

impl Tree {
    #[inline]
    pub(super) fn back_up(&mut self, leaf: NodeIndex, settings: &SearchSettings) {
        let mut may_be_proven = self.node(leaf).proof.is_some();
        for step in (0..self.path.len()).rev() {
            let index = self.path[step] as usize;
            self.nodes[index].visits += 1;
            self.update(index, may_be_proven, settings);
            may_be_proven = self.nodes[index].proof.is_some();
        }
    }

    /// Works out a node's value from its successors, of which it must have one.
    #[inline]
    pub(super) fn update(&mut self, index: usize, may_be_proven: bool, settings: &SearchSettings) {
        let node = &self.nodes[index];
        let proven = if may_be_proven { self.prove(node, settings) } else { None };
        if let Some((value, proof)) = proven {
            (self.nodes[index].value, self.nodes[index].proof) = (value, Some(proof));
            return;
        }
        let value = if settings.backup_sharpness == 0.0 {
            self.mean(node, settings)
        } else {
            self.soft_best(node, settings)
        };
        self.rate(index, value, settings);
    }

    /// The mean over the node's visits, of which the first gave its own estimate.
    #[inline]
    fn mean(&self, node: &Node, settings: &SearchSettings) -> Value {
        let (mut sum, mut visits) = (node.estimate.0, 1.0);
        for (_, successor) in self.successors(node) {
            sum += successor.visits as f32 * successor.q(Side::Children, settings);
            visits += successor.visits as f32;
        }
        Value(sum / visits)
    }

    /// A mean that leans towards the best move. The node's own estimate stands for the moves not
    /// yet tried, and counts for as much of the policy as they hold.
    #[inline]
    fn soft_best(&self, node: &Node, settings: &SearchSettings) -> Value {
        let mover = node.position.to_move();
        let estimate = node.estimate.for_side(mover);
        let (mut best, mut untried_prior) = (f32::MIN, 1.0);
        for (prior, successor) in self.successors(node) {
            (best, untried_prior) =
                (larger(best, successor.q(mover, settings)), untried_prior - prior);
        }
        let untried_prior = larger(untried_prior, 0.0);
        // A better move is hoped for only as far as any are untried.
        best += untried_prior * larger(estimate - best, 0.0);
        let mut total = untried_prior * backup_weight(larger(best - estimate, 0.0), settings);
        let mut sum = total * estimate;
        for (_, successor) in self.successors(node) {
            let q = successor.q(mover, settings);
            let weight = successor.visits as f32 * backup_weight(best - q, settings);
            (sum, total) = (sum + weight * q, total + weight);
        }
        Value::seen_by(mover, sum / total)
    }

    /// A node's exact value, if one move is a proven win or every move is proven.
    fn prove(&self, node: &Node, settings: &SearchSettings) -> Option<(Value, Proof)> {
        let mover = node.position.to_move();
        let proven = || {
            let successors = self.successors(node);
            successors
                .filter_map(|(_, successor)| Some((successor.q(mover, settings), successor.proof?)))
        };
        let by_q = |a: &(f32, Proof), b: &(f32, Proof)| a.0.total_cmp(&b.0);
        let (q, proof) =
            match proven().filter(|&(_, proof)| proof == Proof::Win(mover)).max_by(by_q) {
                Some(quickest_win) => quickest_win,
                None if proven().count() == node.edges().len() => proven().max_by(by_q)?,
                None => return None,
            };
        Some((Value::seen_by(mover, q), proof))
    }
}
