//! Giving a node its edges, each with a first Q-value and a prior.
//!
//! With lookahead, the network values every successor and the priors follow from those values.
//! Without it, the policy gives the priors and the first Q-values follow from them.

use arrayvec::ArrayVec;

use super::backup::Context;
use super::graph::{Edge, Graph, NodeIndex, Proof};
use super::settings::{SearchSettings, value_range};
use crate::engine::game::{MAX_MOVES, Move, Position, Value};
use crate::engine::net::{Evaluator, Prediction, softmax};

impl Graph {
    #[inline]
    pub fn expand_by_lookahead(
        &mut self,
        index: NodeIndex,
        evaluator: &mut dyn Evaluator,
        context: Context<'_>,
    ) {
        let (position, rules) = (self.node(index).position, context.game.rules());
        let moves = position.moves(rules);
        let successors = position.successors(&moves, rules);
        let values = &mut [Value::DRAW; MAX_MOVES][..moves.len()];
        evaluator.values_after(&position, &successors, rules, values);
        self.add_edges(index, &moves, &successors, values, context);
    }

    pub fn expand_by_policy(
        &mut self,
        index: NodeIndex,
        prediction: &Prediction,
        context: Context<'_>,
    ) {
        let (node, rules) = (&mut self.nodes[index as usize], context.game.rules());
        (node.estimate, node.has_priors) = (prediction.value(), true);
        let (position, moves) = (node.position, node.position.moves(rules));
        let (q, settings) = (node.estimate.for_side(position.to_move()), context.settings);
        let slope = settings.fpu_reduction * value_range(q, settings.min_value_range);
        let highest = prediction.logit(prediction.likeliest(&moves));
        let guess = |&legal| {
            let q = q - slope * (highest - prediction.logit(legal));
            Value::seen_by(position.to_move(), q.max(-1.0))
        };
        let values: ArrayVec<_, MAX_MOVES> = moves.iter().map(guess).collect();
        self.add_edges(index, &moves, &position.successors(&moves, rules), &values, context);
        self.set_priors(index, |edge| prediction.logit(edge.legal));
    }

    #[inline]
    fn add_edges(
        &mut self,
        index: NodeIndex,
        moves: &[Move],
        successors: &[Position],
        values: &[Value],
        context: Context<'_>,
    ) {
        let (node, game) = (&mut self.nodes[index as usize], context.game);
        let (mover, is_last_ply) = (node.position.to_move(), node.plies_left == Some(1));
        let edge = |((&legal, successor), &value): ((_, &Position), _)| {
            let mut edge = Edge::new(legal, value);
            if let Some(winner) = successor.winner(game.rules()) {
                edge.successor_value = Value::win_for(winner);
                edge.proof = Some(Proof::Win(winner));
            } else if is_last_ply {
                (edge.successor_value, edge.proof) = (Value::DRAW, Some(Proof::Draw));
            } else {
                edge.repeats = game.times_seen(successor) as u8;
            }
            edge.rate(mover, context);
            edge
        };
        let first = self.edges.len() as u32;
        self.edges.extend(moves.iter().zip(successors).zip(values).map(edge));
        (node.edges, node.checked_at) = (first..self.edges.len() as u32, game.moves().len() as u32);
        self.visit(index, context.settings);
    }

    /// Makes a node ready to choose among its moves. The game may have gone on since it was expanded,
    /// and have had some of its successors.
    #[inline]
    pub fn prepare(&mut self, index: NodeIndex, context: Context<'_>) {
        let (node, game) = (&mut self.nodes[index as usize], context.game);
        if node.checked_at == game.moves().len() as u32 {
            return;
        }
        let last_checked = std::mem::replace(&mut node.checked_at, game.moves().len() as u32);
        let (position, since) = (node.position, &game.positions()[last_checked as usize + 1..]);
        if !since.iter().any(|seen| position.may_step_to(seen)) {
            return;
        }
        for place in node.edge_range() {
            let edge = &mut self.edges[place];
            edge.repeats = game.times_seen(&position.after(edge.legal, game.rules())) as u8;
            if edge.repeats > 0 {
                self.refresh(place, position.to_move(), context);
            }
        }
    }

    /// A softmax of the moves' Q-values, unless the node has priors already.
    #[inline]
    pub fn require_priors(&mut self, index: NodeIndex, settings: &SearchSettings) {
        let node = &mut self.nodes[index as usize];
        if !std::mem::replace(&mut node.has_priors, true) {
            let range = value_range(node.value.0, settings.min_value_range);
            let slope = (settings.prior_temperature * range).recip();
            self.set_priors(index, |edge| slope * edge.q);
        }
    }

    #[inline]
    fn set_priors(&mut self, index: NodeIndex, logit: impl Fn(&Edge) -> f32) {
        let edges = &mut self.edges[self.nodes[index as usize].edge_range()];
        let priors = softmax(edges.iter().map(logit));
        edges.iter_mut().zip(priors).for_each(|(edge, prior)| edge.prior = prior);
    }
}
