//! The positions that a search has reached, each once however many lines lead to it.

use std::collections::HashMap;
use std::ops::Range;

use foldhash::fast::FixedState;

use crate::engine::game::{Move, Position, Side, Value};

pub type NodeIndex = u32;

/// A result that no further search can change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    Win(Side),
    /// By repetition or the move limit, so it holds only in this game.
    Draw,
}

pub struct Node {
    pub position: Position,
    /// The plies until the move limit, if that is near enough to count.
    pub plies_left: Option<u8>,
    /// The network's value.
    pub estimate: Value,
    /// What the search has made of it so far.
    pub value: Value,
    pub proof: Option<Proof>,
    pub visits: u32,
    /// Empty until the node is expanded.
    pub edges: Range<u32>,
    /// Most nodes are never passed through, so priors are worked out when one first is.
    pub has_priors: bool,
    /// The simulation that is running has passed through it.
    pub is_on_path: bool,
    /// How long the game was when its edges were last checked for repetitions.
    pub checked_at: u32,
}

/// A move, with what was known of its successor when a simulation last took it.
#[derive(Clone, Copy)]
pub struct Edge {
    pub legal: Move,
    pub successor_value: Value,
    pub proof: Option<Proof>,
    /// How often the game has had the successor.
    pub repeats: u8,
    /// What the move is worth to the side that makes it.
    pub q: f32,
    pub prior: f32,
    pub visits: u32,
    successor: NodeIndex,
}

const UNLINKED: NodeIndex = NodeIndex::MAX;

impl Edge {
    #[inline]
    pub const fn new(legal: Move, successor_value: Value) -> Self {
        let (proof, successor) = (None, UNLINKED);
        Self { legal, successor_value, proof, repeats: 0, q: 0.0, prior: 0.0, visits: 0, successor }
    }

    /// None until a simulation has taken it.
    #[inline]
    pub const fn successor(&self) -> Option<NodeIndex> {
        if self.successor == UNLINKED { None } else { Some(self.successor) }
    }

    #[inline]
    pub const fn link(&mut self, successor: NodeIndex) {
        self.successor = successor;
    }
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// The transposition table.
    indices: HashMap<u64, NodeIndex, FixedState>,
}

impl Node {
    #[inline]
    pub const fn edge_range(&self) -> Range<usize> {
        self.edges.start as usize..self.edges.end as usize
    }

    #[inline]
    pub const fn is_expanded(&self) -> bool {
        self.edges.start < self.edges.end
    }
}

/// Near the move limit, a position with fewer plies left is another node.
#[inline]
fn key(position: &Position, plies_left: Option<u8>) -> u64 {
    position.mixed_key().wrapping_add(plies_left.map_or(0, u64::from))
}

impl Graph {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.edges.clear();
        self.indices.clear();
    }

    #[inline]
    pub fn node(&self, index: NodeIndex) -> &Node {
        &self.nodes[index as usize]
    }

    #[inline]
    pub fn edges_of(&self, index: NodeIndex) -> &[Edge] {
        &self.edges[self.node(index).edge_range()]
    }

    /// The node of a position, which is added with this estimate if it is new.
    #[inline]
    pub fn find_or_add(
        &mut self,
        position: Position,
        plies_left: Option<u8>,
        estimate: Value,
    ) -> NodeIndex {
        *self.indices.entry(key(&position, plies_left)).or_insert_with(|| {
            self.nodes.push(Node {
                position,
                plies_left,
                estimate,
                value: estimate,
                proof: None,
                visits: 0,
                edges: 0..0,
                has_priors: false,
                is_on_path: false,
                checked_at: 0,
            });
            self.nodes.len() as NodeIndex - 1
        })
    }

    /// Keeps only the nodes that are wanted. An edge to any other remembers what that was worth.
    pub fn retain(&mut self, is_wanted: impl Fn(&Node) -> bool) {
        let mut kept = 0;
        let renumber = |node: &Node| match is_wanted(node) {
            true => {
                kept += 1;
                kept - 1
            }
            false => UNLINKED,
        };
        let new_indices: Vec<NodeIndex> = self.nodes.iter().map(renumber).collect();
        self.nodes.retain(is_wanted);
        self.indices.clear();
        let mut edges = Vec::new();
        for (node, index) in self.nodes.iter_mut().zip(0..) {
            let first = edges.len() as u32;
            edges.extend(self.edges[node.edge_range()].iter().map(|&edge| Edge {
                successor: edge.successor().map_or(UNLINKED, |old| new_indices[old as usize]),
                ..edge
            }));
            node.edges = first..edges.len() as u32;
            self.indices.insert(key(&node.position, node.plies_left), index);
        }
        self.edges.clear();
        self.edges.extend(edges);
    }
}
