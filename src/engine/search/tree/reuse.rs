//! Keeping the part of a tree that the game went into.
//!
//! Whether a position repeats depends on the game so far, which has grown. So the part is copied
//! node by node, each is checked again, and values and proofs are worked out anew from the leaves.

use super::draws::repeats;
use super::{Node, NodeIndex, Proof, Tree};
use crate::engine::game::{Game, Move, Value};
use crate::engine::search::cache::Cache;
use crate::engine::search::{SearchRequest, SearchSettings};

/// A part with more visits than this many searches make is dropped, which bounds the memory.
const MOST_SEARCHES_KEPT: u32 = 4;

/// Tried moves, each with the node that it leads to.
type Branches = Vec<(Move, NodeIndex)>;

impl Tree {
    /// Makes this the tree of a new turn. `last` are the last root's branches, and the result is
    /// the new one's.
    pub fn move_on(
        &mut self,
        last: impl Iterator<Item = (Move, NodeIndex)>,
        request: &SearchRequest<'_>,
        cache: &mut Cache,
        settings: &SearchSettings,
    ) -> Branches {
        let game = request.game;
        self.horizon = if request.sees_move_limit { game.plies_left() } else { usize::MAX };
        self.repetition = Value::seen_by(game.position().to_move(), -settings.contempt);
        let has_same_rules = std::mem::replace(&mut self.rules, *game.rules()) == *game.rules();
        let goes_on = has_same_rules
            && !self.history.is_empty()
            && game.positions().starts_with(&self.history);
        let mut branches = Vec::new();
        if settings.keeps_tree && goes_on {
            branches = self.follow(last.collect(), &game.moves()[self.history.len() - 1..]);
        }
        let visits: u32 = branches.iter().map(|&(_, node)| self.node(node).visits).sum();
        if visits > MOST_SEARCHES_KEPT * settings.simulations {
            branches.clear();
        }
        self.history.clear();
        if settings.keeps_tree {
            self.history.extend(game.positions());
        }
        if branches.is_empty() {
            self.nodes.clear();
            self.edges.clear();
        } else {
            self.keep(&mut branches, game, cache, settings);
        }
        branches
    }

    fn follow(&self, mut branches: Branches, played: &[Move]) -> Branches {
        for &played in played {
            let Some(&(_, node)) = branches.iter().find(|(legal, _)| *legal == played) else {
                return Vec::new();
            };
            let tried = self.tried_edges(self.node(node)).iter();
            branches = tried.map(|edge| (edge.legal, edge.successor)).collect();
        }
        branches
    }

    /// Drops all but these branches, and renumbers them.
    fn keep(
        &mut self,
        branches: &mut Branches,
        game: &Game,
        cache: &mut Cache,
        settings: &SearchSettings,
    ) {
        let (old_nodes, old_edges) =
            (std::mem::take(&mut self.nodes), std::mem::take(&mut self.edges));
        for (_, node) in branches.iter_mut() {
            *node = self.add(old_nodes[*node as usize]);
        }
        // The nodes are their own queue, so successors always come after their parent.
        let mut depths = vec![1; self.nodes.len()];
        let mut index = 0;
        while let Some(&old) = self.nodes.get(index) {
            let is_won = old.tried == 0 && matches!(old.proof, Some(Proof::Win(_)));
            let repeats = repeats(&old.position, game, settings);
            self.nodes[index].is_repeated = repeats > 0;
            if let Some(drawn) =
                self.drawn(old.position, depths[index], repeats, settings).filter(|_| !is_won)
            {
                self.nodes[index] =
                    Node { visits: old.visits, follows_capture: old.follows_capture, ..drawn };
            } else if old.edge_count > 0 {
                self.nodes[index].first_edge = self.edges.len() as u32;
                for (place, mut edge) in old_edges[old.edges()].iter().copied().enumerate() {
                    if place < usize::from(old.tried) {
                        edge.successor = self.add(old_nodes[edge.successor as usize]);
                        depths.push(depths[index] + 1);
                    }
                    self.edges.push(edge);
                }
            } else {
                self.nodes[index].first_edge = 0;
                if old.proof.is_none() {
                    self.nodes[index].ticket = cache.request(old.position);
                    self.rate(index, old.estimate, settings);
                }
            }
            index += 1;
        }
        for index in (0..self.nodes.len()).rev() {
            if self.nodes[index].tried > 0 {
                self.update(index, true, settings);
            }
        }
    }
}
