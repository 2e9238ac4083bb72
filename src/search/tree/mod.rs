//! One game's search tree, in two flat arrays. A simulation adds at most one node, so a game
//! that cycles cannot make a descent endless.

mod backup;
mod root;
mod select;

use super::SearchSettings;
use crate::game::{Game, Move, Position, Side, Value};
use crate::net::Evaluation;

struct Node {
    position: Position,
    /// The network's value.
    estimate: Value,
    /// What the search has made of it so far, or the proven value.
    value: Value,
    visits: u32,
    first_edge: u32,
    edge_count: u8,
    /// The first `tried` edges have a child.
    tried: u8,
    proven: bool,
}

#[derive(Clone, Copy)]
struct Edge {
    /// A logit until the search goes on through the node, which most nodes never see, and a
    /// probability after.
    prior: f32,
    child: u32,
    legal: Move,
}

#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The nodes above the current leaf, root first.
    path: Vec<u32>,
}

impl Node {
    const fn edges(&self) -> std::ops::Range<usize> {
        self.first_edge as usize..self.first_edge as usize + self.edge_count as usize
    }

    /// What moving here is worth to `mover`.
    #[inline]
    fn gain(&self, mover: Side, settings: &SearchSettings) -> f32 {
        settings.discount * self.value.for_side(mover)
    }
}

impl Tree {
    pub fn reset(&mut self, position: Position, moves: &[Move], evaluation: &Evaluation) {
        self.nodes.clear();
        self.edges.clear();
        self.edges.extend(moves.iter().map(|&legal| Edge { prior: 0.0, child: 0, legal }));
        self.push_node(position, 0);
        self.take_evaluation(evaluation);
        self.softmax_priors(0);
    }

    /// Goes down from the root by `first_edge`. Returns the leaf if it needs the network, and
    /// [`Self::apply`] must then follow.
    #[inline]
    pub fn descend(
        &mut self,
        first_edge: usize,
        game: &Game,
        settings: &SearchSettings,
    ) -> Option<Position> {
        self.path.clear();
        let (mut index, mut edge) = (0, first_edge);
        loop {
            self.path.push(index as u32);
            let node = &self.nodes[index];
            if edge == usize::from(node.tried) {
                return self.expand(index, game, settings);
            }
            index = self.edges[node.first_edge as usize + edge].child as usize;
            if self.nodes[index].proven {
                self.nodes[index].visits += 1;
                self.back_up(index, settings);
                return None;
            }
            edge = self.select(index, settings);
        }
    }

    /// Finishes the simulation whose leaf [`Self::descend`] returned.
    #[inline]
    pub fn apply(&mut self, evaluation: &Evaluation, settings: &SearchSettings) {
        self.take_evaluation(evaluation);
        self.back_up(self.nodes.len() - 1, settings);
    }

    /// Gives a node's next untried edge its child.
    #[inline]
    fn expand(
        &mut self,
        parent: usize,
        game: &Game,
        settings: &SearchSettings,
    ) -> Option<Position> {
        let (child, rules) = (self.nodes.len(), game.rules());
        let parent = &mut self.nodes[parent];
        let edge = &mut self.edges[parent.first_edge as usize + usize::from(parent.tried)];
        (edge.child, parent.tried) = (child as u32, parent.tried + 1);
        let (mover, position) =
            (parent.position.to_move(), parent.position.after(edge.legal, rules));
        let first_edge = self.edges.len();
        position
            .for_each_move(rules, |legal| self.edges.push(Edge { prior: 0.0, child: 0, legal }));
        let result = if self.edges.len() == first_edge {
            position.winner(rules).map(Value::win_for)
        } else {
            // Children who come back to a position have made no progress, so once is enough.
            let tolerated = usize::from(mover == Side::Tigers);
            let repeats = settings.sees_repetition && game.times_seen(&position) > tolerated;
            (repeats || self.path.len() >= game.plies_left()).then_some(Value::DRAW)
        };
        self.push_node(position, first_edge);
        let Some(result) = result else { return Some(position) };
        (self.nodes[child].value, self.nodes[child].proven) = (result, true);
        self.back_up(child, settings);
        None
    }

    #[inline]
    fn push_node(&mut self, position: Position, first_edge: usize) {
        self.nodes.push(Node {
            position,
            estimate: Value::DRAW,
            value: Value::DRAW,
            visits: 1,
            first_edge: first_edge as u32,
            edge_count: (self.edges.len() - first_edge) as u8,
            tried: 0,
            proven: false,
        });
    }

    /// Stores the network's word on the newest node.
    #[inline]
    fn take_evaluation(&mut self, evaluation: &Evaluation) {
        let Some(node) = self.nodes.last_mut() else { return };
        node.estimate = evaluation.value();
        node.value = node.estimate;
        for edge in &mut self.edges[node.edges()] {
            edge.prior = evaluation.logit(edge.legal);
        }
    }

    /// Each tried edge's prior and child.
    #[inline]
    fn children(&self, node: &Node) -> impl Iterator<Item = (f32, &Node)> {
        let tried = &self.edges[node.first_edge as usize..][..node.tried.into()];
        tried.iter().map(|edge| (edge.prior, &self.nodes[edge.child as usize]))
    }
}

// One instruction each, where `f32::max` and `f32::min` also handle a NaN, which no tree holds.
#[inline]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline]
fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
