//! What a move is worth given its successor, and a node given its moves.

use super::SearchSettings;
use super::graph::{Edge, Graph, NodeIndex, Proof};
use crate::engine::game::{Game, Side, Value};

/// What the values of one search depend on.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub game: &'a Game,
    pub settings: &'a SearchSettings,
}

impl Edge {
    /// Works out its Q-value from its successor's value, and from the game's history.
    #[inline]
    pub fn rate(&mut self, mover: Side, Context { game, settings }: Context<'_>) {
        let cost = if self.legal.eaten().is_some() { settings.capture_cost } else { 0.0 };
        self.q = self.successor_value.before_move(settings.discount, cost).for_side(mover);
        if self.repeats > 1 && settings.sees_repetition {
            let draw = Value::seen_by(game.position().to_move(), -settings.contempt);
            (self.q, self.proof) = (draw.for_side(mover), Some(Proof::Draw));
        } else if self.repeats == 1 && self.q > 0.0 {
            self.q *= 1.0 - settings.repetition_penalty;
        }
    }
}

impl Graph {
    /// Brings an edge up to date with its successor, which other lines may have searched since.
    #[inline]
    pub fn refresh(&mut self, edge: usize, mover: Side, context: Context<'_>) {
        let edge = &mut self.edges[edge];
        if let Some(successor) = edge.successor() {
            let successor = &self.nodes[successor as usize];
            (edge.successor_value, edge.proof) = (successor.value, successor.proof);
        }
        edge.rate(mover, context);
    }

    /// Counts a visit, and works out the node's value anew. It begins near the network's estimate, and
    /// comes ever nearer to the best move's Q-value. A mean over the visits would hold each bad move
    /// that was tried against its side, and so would stop gaining from more search.
    #[inline]
    pub fn visit(&mut self, index: NodeIndex, settings: &SearchSettings) {
        let node = &mut self.nodes[index as usize];
        let (edges, mover) = (&self.edges[node.edge_range()], node.position.to_move());
        node.visits = node.visits.saturating_add(1);
        let (mut best, mut has_proofs) = (f32::MIN, false);
        for edge in edges {
            // Unlike `f32::max` this is one instruction, since no Q-value is NaN.
            best = if edge.q > best { edge.q } else { best };
            has_proofs |= edge.proof.is_some();
        }
        if has_proofs && let Some(decisive) = decisive(edges, mover) {
            (node.value, node.proof) = (Value::seen_by(mover, decisive.q), decisive.proof);
            return;
        }
        let weight = settings.estimate_weight / (settings.estimate_weight + node.visits as f32);
        let q = best + weight * (node.estimate.for_side(mover) - best);
        node.value = Value::seen_by(mover, q);
    }
}

/// The move that proves a node: its quickest win, or its best if all are proven.
fn decisive(edges: &[Edge], mover: Side) -> Option<&Edge> {
    let are_all_proven = edges.iter().all(|edge| edge.proof.is_some());
    let wins = |edge: &&Edge| edge.proof == Some(Proof::Win(mover));
    let by_q = |a: &&Edge, b: &&Edge| a.q.total_cmp(&b.q);
    let quickest_win = edges.iter().filter(wins).max_by(by_q);
    quickest_win.or_else(|| edges.iter().filter(|_| are_all_proven).max_by(by_q))
}
