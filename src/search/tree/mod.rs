//! One game's search tree, in two flat arrays. A simulation adds at most one node, so a game
//! that cycles cannot make a descent endless.

mod backup;
mod root;
mod select;

use super::SearchSettings;
use super::cache::{Cache, Logit, Ticket};
use crate::game::{Game, Move, Position, Side, Value};
use crate::net::exp;

struct Node {
    position: Position,
    ticket: Ticket,
    /// The network's value.
    estimate: Value,
    /// What the search has made of it so far, or the proven value.
    value: Value,
    visits: u32,
    /// A node has no edges until the search goes on through it, which most never see.
    first_edge: u32,
    edge_count: u8,
    /// The first `tried` edges have a child.
    tried: u8,
    proven: bool,
}

#[derive(Clone, Copy)]
struct Edge {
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

    const fn leaf(position: Position, ticket: Ticket, value: Value, proven: bool) -> Self {
        Self {
            position,
            ticket,
            estimate: value,
            value,
            visits: 1,
            first_edge: 0,
            edge_count: 0,
            tried: 0,
            proven,
        }
    }
}

impl Tree {
    pub fn reset(&mut self, position: Position, value: Value, logits: &[Logit]) {
        self.nodes.clear();
        self.edges.clear();
        self.nodes.push(Node::leaf(position, Ticket::default(), value, false));
        self.open(0, logits);
    }

    /// Goes down from the root by `first_edge`. Returns whether it asked the cache about a leaf,
    /// and [`Self::apply`] must then follow.
    #[inline]
    pub fn descend(
        &mut self,
        first_edge: usize,
        game: &Game,
        cache: &mut Cache,
        settings: &SearchSettings,
    ) -> bool {
        self.path.clear();
        let (mut index, mut edge) = (0, first_edge);
        loop {
            self.path.push(index as u32);
            let node = &self.nodes[index];
            if edge == usize::from(node.tried) {
                return self.expand(index, game, cache, settings);
            }
            index = self.edges[node.first_edge as usize + edge].child as usize;
            let node = &mut self.nodes[index];
            if node.proven {
                node.visits += 1;
                self.back_up(index, settings);
                return false;
            } else if node.edge_count == 0 {
                let logits = cache.logits(node.ticket);
                self.open(index, logits);
            }
            edge = self.select(index, settings);
        }
    }

    /// Finishes a simulation, once the cache has evaluated its leaf.
    #[inline]
    pub fn apply(&mut self, cache: &Cache, settings: &SearchSettings) {
        let index = self.nodes.len() - 1;
        let leaf = &mut self.nodes[index];
        leaf.estimate = cache.value(leaf.ticket);
        leaf.value = leaf.estimate;
        self.back_up(index, settings);
    }

    /// Gives a node its edges, with the softmax of their logits.
    #[inline]
    fn open(&mut self, index: usize, logits: &[Logit]) {
        let first = self.edges.len();
        let node = &mut self.nodes[index];
        (node.first_edge, node.edge_count) = (first as u32, logits.len() as u8);
        let highest = logits.iter().map(|&(_, logit)| logit).fold(f32::MIN, larger);
        let edge = |&(legal, logit): &Logit| Edge { prior: exp(logit - highest), child: 0, legal };
        self.edges.extend(logits.iter().map(edge));
        let edges = &mut self.edges[first..];
        let share = edges.iter().map(|edge| edge.prior).sum::<f32>().recip();
        edges.iter_mut().for_each(|edge| edge.prior *= share);
    }

    /// Gives a node's next untried edge its child. Returns whether that needs an evaluation.
    #[inline]
    fn expand(
        &mut self,
        parent: usize,
        game: &Game,
        cache: &mut Cache,
        settings: &SearchSettings,
    ) -> bool {
        let (child, rules) = (self.nodes.len(), game.rules());
        let parent = &mut self.nodes[parent];
        let edge = &mut self.edges[parent.first_edge as usize + usize::from(parent.tried)];
        (edge.child, parent.tried) = (child as u32, parent.tried + 1);
        let (mover, position) =
            (parent.position.to_move(), parent.position.after(edge.legal, rules));
        let result = position.winner(rules).map(Value::win_for).or_else(|| {
            // Children who come back to a position have made no progress, so once is enough.
            let tolerated = usize::from(mover == Side::Tigers);
            let repeats = settings.sees_repetition && game.times_seen(&position) > tolerated;
            (repeats || self.path.len() >= game.plies_left()).then_some(Value::DRAW)
        });
        if let Some(result) = result {
            self.nodes.push(Node::leaf(position, Ticket::default(), result, true));
            self.back_up(child, settings);
        } else {
            self.nodes.push(Node::leaf(position, cache.request(position), Value::DRAW, false));
        }
        result.is_none()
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
