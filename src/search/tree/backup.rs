//! Carrying a leaf's value, or a proof, back up the tree.

use super::{Node, Tree, larger};
use crate::game::Value;
use crate::search::SearchSettings;
use crate::search::formulas::backup_weight;

impl Tree {
    #[inline]
    pub(super) fn back_up(&mut self, leaf: usize, settings: &SearchSettings) {
        let (mut value, mut proven) = (self.nodes[leaf].value, self.nodes[leaf].proven);
        for step in (1..self.path.len()).rev() {
            let index = self.path[step] as usize;
            let proof = if proven { self.proof(index, settings) } else { None };
            proven = proof.is_some();
            value = proof.unwrap_or(Value(value.0 * settings.discount));
            self.nodes[index].visits += 1;
            let node = &self.nodes[index];
            let updated = if proven {
                value
            } else if settings.backup_sharpness == 0.0 {
                Value(node.value.0 + (value.0 - node.value.0) / node.visits as f32)
            } else {
                self.soft_best(node, settings)
            };
            (self.nodes[index].value, self.nodes[index].proven) = (updated, proven);
        }
    }

    /// A mean over the children that leans towards the best. The node's own estimate stands for
    /// the moves not yet tried.
    #[inline]
    fn soft_best(&self, node: &Node, settings: &SearchSettings) -> Value {
        let mover = node.position.to_move();
        let estimate = node.estimate.for_side(mover);
        let (best, tried_prior) =
            self.children(node).fold((estimate, 0.0), |(best, mass), (prior, child)| {
                (larger(best, child.gain(mover, settings)), mass + prior)
            });
        let mut total = larger(1.0 - tried_prior, 0.0) * backup_weight(best - estimate, settings);
        let mut sum = total * estimate;
        for (_, child) in self.children(node) {
            let gain = child.gain(mover, settings);
            let weight = child.visits as f32 * backup_weight(best - gain, settings);
            (sum, total) = (sum + weight * gain, total + weight);
        }
        Value::seen_by(mover, sum / total)
    }

    /// A node's exact value, if one move is a proven win or every move is proven.
    fn proof(&self, index: usize, settings: &SearchSettings) -> Option<Value> {
        let node = &self.nodes[index];
        let mover = node.position.to_move();
        let proven = self.children(node).filter(|(_, child)| child.proven);
        let (count, best) = proven.fold((0, f32::MIN), |(count, best), (_, child)| {
            (count + 1, child.gain(mover, settings).max(best))
        });
        (best > 0.0 || count == node.edge_count).then(|| Value::seen_by(mover, best))
    }
}
