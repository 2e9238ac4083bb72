//! One game's search: simulations that go down the graph by PUCT, expand a node and back up.

use std::collections::BinaryHeap;
use std::hint::select_unpredictable;
use std::iter::from_fn;

use super::backup::Context;
use super::graph::{Graph, Node, NodeIndex, Proof};
use super::settings::{MAX_NODES, SearchSettings, value_range};
use crate::engine::game::{Game, Move, Position, Rules, Value};
use crate::engine::net::{Evaluator, Prediction};

/// A move limit that is further away than any line reaches is left out, so that more lines transpose.
const HORIZON: usize = 32;

#[derive(Default)]
pub struct Mcts {
    pub(super) graph: Graph,
    pub(super) root: NodeIndex,
    /// A bit for each of the root's moves that may not be played.
    pub(super) forbidden: u64,
    /// Those that have run since the search began.
    pub(super) simulations: u64,
    /// Each node that the running simulation has passed, and the edge that it took there.
    path: Vec<(NodeIndex, usize)>,
    /// The node that is to be expanded next.
    leaf: Option<NodeIndex>,
    /// The game that the graph belongs to.
    start: Option<(Rules, Position)>,
    moves: Vec<Move>,
}

impl Mcts {
    /// Turns to a game that is not over, to choose among the `allowed` moves or all. The graph is kept
    /// if this is the last game, with or without more moves.
    pub fn begin(&mut self, game: &Game, allowed: Option<&[Move]>, settings: &SearchSettings) {
        let start = Some((*game.rules(), game.positions()[0]));
        if self.start != start || !game.moves().starts_with(&self.moves) {
            self.forget();
            self.start = start;
        }
        let last_ply = self.moves.len();
        if game.moves().len() > last_ply && self.graph.nodes.len() > settings.kept_nodes() {
            self.graph.retain(|node| node.checked_at == last_ply as u32);
        }
        self.moves.extend(&game.moves()[last_ply..]);
        self.forbidden = allowed.map_or(0, |allowed| {
            let moves = game.position().moves(game.rules());
            moves.iter().rfold(0, |bits, legal| bits << 1 | u64::from(!allowed.contains(legal)))
        });
        self.simulations = 0;
        self.find_root(game);
    }

    pub fn forget(&mut self) {
        self.graph.clear();
        self.moves.clear();
    }

    fn find_root(&mut self, game: &Game) {
        let plies_left = (game.plies_left() <= HORIZON).then_some(game.plies_left() as u8);
        self.root = self.graph.find_or_add(game.position(), plies_left, Value::DRAW);
        self.leaf = (!self.graph.node(self.root).is_expanded()).then_some(self.root);
    }

    /// Runs simulations for as long as `goes_on` says, given how many have run. It stops early with a
    /// position whose prediction it needs, and [`Self::apply`] must then follow.
    pub fn advance(
        &mut self,
        evaluator: &mut dyn Evaluator,
        context: Context<'_>,
        goes_on: impl Fn(u64) -> bool,
    ) -> Option<Position> {
        loop {
            if let Some(leaf) = self.leaf {
                if !context.settings.lookahead {
                    return Some(self.graph.node(leaf).position);
                }
                self.graph.expand_by_lookahead(leaf, evaluator, context);
                if self.path.is_empty() {
                    // No edge has given the root an estimate, so its best move does.
                    self.adopt_best_q(leaf);
                }
                self.back_up(context);
            }
            self.graph.prepare(self.root, context);
            if !goes_on(self.simulations) || self.is_settled() {
                return None;
            }
            if self.graph.nodes.len() >= MAX_NODES {
                self.prune(context.game);
            }
            self.simulations += 1;
            self.leaf = self.descend(context);
            if self.leaf.is_none() {
                self.back_up(context);
            }
        }
    }

    pub fn apply(&mut self, prediction: &Prediction, context: Context<'_>) {
        if let Some(leaf) = self.leaf {
            self.graph.expand_by_policy(leaf, prediction, context);
            self.back_up(context);
        }
    }

    fn adopt_best_q(&mut self, index: NodeIndex) {
        let best = self.graph.edges_of(index).iter().map(|edge| edge.q).fold(-1.0, f32::max);
        let node = &mut self.graph.nodes[index as usize];
        node.estimate = Value::seen_by(node.position.to_move(), best);
        node.value = if node.proof.is_some() { node.value } else { node.estimate };
    }

    /// Whether a move wins at once, or all are proven. After a longer proof, a quicker win may remain.
    #[inline]
    fn is_settled(&self) -> bool {
        let root = self.graph.node(self.root);
        if root.proof.is_none() && self.forbidden == 0 {
            return false;
        }
        let win = Some(Proof::Win(root.position.to_move()));
        self.allowed_edges().any(|edge| edge.proof == win && edge.successor_value.0.abs() == 1.0)
            || self.allowed_edges().all(|edge| edge.proof.is_some())
    }

    /// Goes down from the root, and returns the node to expand if it comes to one.
    #[inline]
    fn descend(&mut self, context: Context<'_>) -> Option<NodeIndex> {
        let (mut index, mut barred) = (self.root, self.forbidden);
        loop {
            self.graph.prepare(index, context);
            self.graph.require_priors(index, context.settings);
            self.graph.nodes[index as usize].is_on_path = true;
            let (edge, successor) = self.take_edge(index, barred, context);
            self.path.push((index, edge));
            let (edge, next) =
                (&mut self.graph.edges[edge], &self.graph.nodes[successor? as usize]);
            edge.visits = edge.visits.saturating_add(1);
            if !next.is_expanded() {
                return successor;
            }
            let range = value_range(next.value.0, context.settings.min_value_range);
            let is_out_of_date =
                (next.value.0 - edge.successor_value.0).abs() > context.settings.q_epsilon * range;
            if is_out_of_date || next.proof.is_some() {
                return None;
            }
            (index, barred) = (successor?, 0);
        }
    }

    /// The best edge that closes no cycle, with its successor if there is any such edge.
    ///
    /// An edge back into the path is refreshed and passed over. Each time, the discount takes something
    /// off the values around that cycle, so they sink towards a draw unless a move out of it holds them
    /// up. No value depends on the path, and so all lines can share it.
    #[inline]
    fn take_edge(
        &mut self,
        index: NodeIndex,
        mut barred: u64,
        context: Context<'_>,
    ) -> (usize, Option<NodeIndex>) {
        let node = self.graph.node(index);
        let (position, plies_left, first) =
            (node.position, node.plies_left, node.edge_range().start);
        while let Some(place) = self.select(index, barred, context) {
            let edge = self.graph.edges[first + place];
            let successor = edge.successor().unwrap_or_else(|| {
                let after = position.after(edge.legal, context.game.rules());
                let plies_left = plies_left.map(|plies| plies - 1);
                self.graph.find_or_add(after, plies_left, edge.successor_value)
            });
            self.graph.edges[first + place].link(successor);
            if !self.graph.node(successor).is_on_path {
                return (first + place, Some(successor));
            }
            self.graph.refresh(first + place, position.to_move(), context);
            barred |= 1 << place;
        }
        (first, None)
    }

    /// The place of the move with the highest PUCT score, among those that are neither barred nor proven.
    #[inline]
    fn select(&self, index: NodeIndex, barred: u64, context: Context<'_>) -> Option<usize> {
        let (node, settings) = (self.graph.node(index), context.settings);
        let range = value_range(node.value.0, settings.min_value_range);
        let exploration = settings.c_puct * range * (node.visits as f32).sqrt();
        let (mut best, mut highest) = (usize::MAX, f32::MIN);
        for (place, edge) in self.graph.edges_of(index).iter().enumerate() {
            let score = edge.q + exploration * edge.prior / (1.0 + edge.visits as f32);
            let is_better = (score > highest) & edge.proof.is_none() & (barred >> place & 1 == 0);
            (best, highest) = select_unpredictable(is_better, (place, score), (best, highest));
        }
        (best != usize::MAX).then_some(best)
    }

    #[inline]
    fn back_up(&mut self, context: Context<'_>) {
        self.leaf = None;
        while let Some((index, edge)) = self.path.pop() {
            let node = &mut self.graph.nodes[index as usize];
            node.is_on_path = false;
            let mover = node.position.to_move();
            self.graph.refresh(edge, mover, context);
            self.graph.visit(index, context.settings);
        }
    }

    /// Keeps at most half of the graph. Leaves go first, since the edges to them remember their values.
    /// Then go the nodes that were used longest ago, and of those the least visited.
    fn prune(&mut self, game: &Game) {
        let priority = |node: &Node| (node.visits > 1, node.checked_at, node.visits);
        // `select_nth_unstable` would add 5 kB to the WebAssembly engine.
        let mut priorities = BinaryHeap::from_iter(self.graph.nodes.iter().map(priority));
        let median = from_fn(|| priorities.pop()).nth((self.graph.nodes.len() - 1) / 2);
        self.graph.retain(|node| Some(priority(node)) > median || node.position == game.position());
        self.find_root(game);
    }
}
