//! One game's search tree below the root, in two flat arrays. A simulation adds at most one node,
//! so a game that cycles cannot make a descent endless.

mod backup;
mod draws;
mod reuse;
mod select;
#[cfg(test)]
mod tests;

pub use select::CompletedQ;

use self::draws::repeats;
use super::SearchSettings;
use super::cache::{Cache, Logit, Ticket};
use crate::engine::game::{Game, Move, Position, Rules, Side, Value};
use crate::engine::net::exp;

pub type NodeIndex = u32;

/// A result that no further search can change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    Win(Side),
    /// By repetition or the move limit, so it holds only for this game's history.
    Draw,
}

#[derive(Clone, Copy)]
pub struct Node {
    position: Position,
    ticket: Ticket,
    /// The network's value.
    estimate: Value,
    /// What the search has made of it so far, or the proven value.
    value: Value,
    pub visits: u32,
    /// A node has no edges until the search goes on through it, which most never see.
    first_edge: u32,
    edge_count: u8,
    /// The first `tried` edges have a successor.
    tried: u8,
    pub proof: Option<Proof>,
    /// The children have brought this position about before.
    is_repeated: bool,
    /// The move that leads here eats a child.
    follows_capture: bool,
}

#[derive(Clone, Copy)]
struct Edge {
    prior: f32,
    successor: NodeIndex,
    legal: Move,
}

#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The nodes between the root and the current leaf.
    path: Vec<NodeIndex>,
    /// The game's positions up to the root, where the tree is to be kept.
    history: Vec<Position>,
    /// Those of that game.
    rules: Rules,
    /// How many plies deep the move limit draws the game.
    horizon: usize,
    /// What a draw by repetition is worth.
    repetition: Value,
}

impl Node {
    const fn edges(&self) -> std::ops::Range<usize> {
        self.first_edge as usize..self.first_edge as usize + self.edge_count as usize
    }

    /// What moving here is worth to `mover`.
    #[inline]
    pub fn q(&self, mover: Side, settings: &SearchSettings) -> f32 {
        let cost = f32::from(self.follows_capture) * settings.capture_cost;
        self.value.before_move(settings.discount, cost).for_side(mover)
    }

    const fn leaf(position: Position, ticket: Ticket, value: Value, proof: Option<Proof>) -> Self {
        Self {
            position,
            ticket,
            estimate: value,
            value,
            visits: 1,
            first_edge: 0,
            edge_count: 0,
            tried: 0,
            proof,
            is_repeated: false,
            follows_capture: false,
        }
    }

    fn won(position: Position, winner: Side) -> Self {
        Self::leaf(position, Ticket::default(), Value::win_for(winner), Some(Proof::Win(winner)))
    }
}

impl Tree {
    #[inline]
    pub fn node(&self, index: NodeIndex) -> &Node {
        &self.nodes[index as usize]
    }

    fn add(&mut self, node: Node) -> NodeIndex {
        self.nodes.push(node);
        self.nodes.len() as NodeIndex - 1
    }

    /// Adds a position in which the side that has just moved has won.
    pub fn add_win(&mut self, position: Position) -> NodeIndex {
        self.add(Node::won(position, position.to_move().opponent()))
    }

    /// Goes down from the root by `first_move`, which leads to `first_node` if it has been tried
    /// and must not be proven. Returns whether it asked the cache about a leaf, and
    /// [`Self::apply`] must then follow.
    #[inline]
    pub fn descend(
        &mut self,
        first_move: Move,
        first_node: &mut Option<NodeIndex>,
        game: &Game,
        cache: &mut Cache,
        settings: &SearchSettings,
    ) -> bool {
        self.path.clear();
        let Some(mut index) = *first_node else {
            *first_node = Some(self.nodes.len() as NodeIndex);
            return self.expand(game.position(), first_move, game, cache, settings);
        };
        loop {
            let node = &mut self.nodes[index as usize];
            if node.proof.is_some() {
                node.visits += 1;
                self.back_up(index, settings);
                return false;
            } else if node.edge_count == 0 {
                let logits = cache.logits(node.ticket);
                self.open(index, logits, game, settings);
            }
            self.path.push(index);
            let (place, new_index) = (self.select(index, settings), self.nodes.len() as NodeIndex);
            let node = &mut self.nodes[index as usize];
            let edge = &mut self.edges[node.first_edge as usize + place];
            if place == usize::from(node.tried) {
                (edge.successor, node.tried) = (new_index, node.tried + 1);
                let (parent, legal) = (node.position, edge.legal);
                return self.expand(parent, legal, game, cache, settings);
            }
            index = edge.successor;
        }
    }

    /// Finishes a simulation, once the cache has evaluated its leaf.
    #[inline]
    pub fn apply(&mut self, cache: &Cache, settings: &SearchSettings) {
        let index = self.nodes.len() - 1;
        let leaf = &mut self.nodes[index];
        let estimate = cache.value(leaf.ticket);
        leaf.estimate = estimate;
        self.rate(index, estimate, settings);
        self.back_up(index as NodeIndex, settings);
    }

    /// The moves that the search expects from a node on: proven wins, else the most visited.
    pub fn expected_line(&self, mut index: NodeIndex, settings: &SearchSettings) -> Vec<Move> {
        let mut line = Vec::new();
        loop {
            let node = self.node(index);
            let merit = |edge: &&Edge| {
                let successor = self.node(edge.successor);
                let visits = if node.proof.is_some() { 0.0 } else { successor.visits as f32 };
                2.0 * visits + successor.q(node.position.to_move(), settings)
            };
            let best = self.tried_edges(node).iter().max_by(|a, b| merit(a).total_cmp(&merit(b)));
            let Some(best) = best else { return line };
            line.push(best.legal);
            index = best.successor;
        }
    }

    /// Gives a node its edges, with the softmax of their logits.
    #[inline]
    fn open(&mut self, index: NodeIndex, logits: &[Logit], game: &Game, settings: &SearchSettings) {
        let first = self.edges.len();
        let node = &mut self.nodes[index as usize];
        (node.first_edge, node.edge_count) = (first as u32, logits.len() as u8);
        let highest = logits.iter().map(|&(_, logit)| logit).fold(f32::MIN, larger);
        // The policy knows no history, so it would hide a repetition from one who shuns it.
        let draws = |legal| {
            settings.contempt > 0.0
                && repeats(&node.position.after(legal, game.rules()), game, settings) > 1
        };
        let edge = |&(legal, logit): &Logit| {
            let prior = if draws(legal) { 1.0 } else { exp(logit - highest) };
            Edge { prior, successor: 0, legal }
        };
        self.edges.extend(logits.iter().map(edge));
        let edges = &mut self.edges[first..];
        let share = edges.iter().map(|edge| edge.prior).sum::<f32>().recip();
        edges.iter_mut().for_each(|edge| edge.prior *= share);
    }

    /// Adds the node that a move leads to. Returns whether that needs an evaluation.
    #[inline]
    fn expand(
        &mut self,
        parent: Position,
        legal: Move,
        game: &Game,
        cache: &mut Cache,
        settings: &SearchSettings,
    ) -> bool {
        let position = parent.after(legal, game.rules());
        let repeats = repeats(&position, game, settings);
        let ended = position
            .winner(game.rules())
            .map(|winner| Node::won(position, winner))
            .or_else(|| self.drawn(position, self.path.len() + 1, repeats, settings));
        let unknown = || Node {
            is_repeated: repeats > 0,
            ..Node::leaf(position, cache.request(position), Value::DRAW, None)
        };
        let index = self.add(Node {
            follows_capture: position.child_count() < parent.child_count(),
            ..ended.unwrap_or_else(unknown)
        });
        if ended.is_some() {
            self.back_up(index, settings);
        }
        ended.is_none()
    }

    #[inline]
    fn tried_edges(&self, node: &Node) -> &[Edge] {
        &self.edges[node.first_edge as usize..][..node.tried.into()]
    }

    /// Each tried edge's prior, and the node that it leads to.
    #[inline]
    fn successors(&self, node: &Node) -> impl Iterator<Item = (f32, &Node)> {
        self.tried_edges(node).iter().map(|edge| (edge.prior, self.node(edge.successor)))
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
