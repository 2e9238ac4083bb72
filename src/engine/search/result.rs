//! What a search has found out about the root's moves.

use arrayvec::ArrayVec;

use super::graph::{Edge, Proof};
use super::mcts::Mcts;
use super::settings::{SearchSettings, value_range};
use super::{Candidate, Choice};
use crate::engine::game::{MAX_MOVES, Move, Side, Value};
use crate::engine::net::softmax;
use crate::engine::order::sort_few;

/// The most plies of an expected line.
const LONGEST_LINE: usize = 32;

pub struct SearchResult<'a> {
    pub(super) search: &'a Mcts,
    pub(super) settings: &'a SearchSettings,
}

impl Mcts {
    pub(super) fn allowed_edges(&self) -> impl Iterator<Item = &Edge> + Clone {
        let edges = self.graph.edges_of(self.root).iter().enumerate();
        edges.filter(|(place, _)| self.forbidden >> place & 1 == 0).map(|(_, edge)| edge)
    }
}

impl SearchResult<'_> {
    pub fn mover(&self) -> Side {
        self.search.graph.node(self.search.root).position.to_move()
    }

    /// Whether its Q-value is more than a guess from the policy.
    fn is_valued(&self, edge: &Edge) -> bool {
        self.settings.lookahead || edge.visits > 0 || edge.proof.is_some()
    }

    /// Proven wins come first, then moves with a value, then guesses, and last proven losses.
    #[inline]
    fn rank(&self, edge: &Edge, mover: Side) -> u8 {
        match edge.proof {
            Some(Proof::Win(winner)) => 3 * u8::from(winner == mover),
            _ => 1 + u8::from(self.is_valued(edge)),
        }
    }

    #[inline]
    fn best_by<'e>(
        &self,
        edges: impl Iterator<Item = &'e Edge>,
        mover: Side,
        mut score: impl FnMut(&Edge) -> f32,
    ) -> Option<&'e Edge> {
        let rated = edges.map(|edge| ((self.rank(edge, mover), score(edge)), edge));
        rated.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, edge)| edge)
    }

    fn best_at_root(&self, score: impl FnMut(&Edge) -> f32) -> &Edge {
        let best = self.best_by(self.search.allowed_edges(), self.mover(), score);
        best.expect("a game that is not over has a move")
    }

    /// The best move, with its Q-value.
    pub fn best(&self) -> (Move, f32) {
        let best = self.best_at_root(|edge| edge.q);
        (best.legal, best.q)
    }

    /// The Q-value of a legal move.
    pub fn q_of(&self, legal: Move) -> f32 {
        self.search.allowed_edges().find(|edge| edge.legal == legal).map_or(0.0, |edge| edge.q)
    }

    /// The best move by Q-values that the caller has adjusted, with its own Q-value. `adjusted` also
    /// hears whether the game has had the position that the move leads to. Proven values stay as they
    /// are, so that a won game always comes nearer to its end.
    pub fn best_adjusted(&self, mut adjusted: impl FnMut(f32, bool) -> f32) -> (Move, f32) {
        let chosen = self.best_at_root(|edge| match edge.proof {
            Some(Proof::Win(_)) => edge.q,
            _ => adjusted(edge.q, edge.repeats > 0),
        });
        (chosen.legal, chosen.q)
    }

    /// The improved policy, for each allowed move in turn: a softmax of the Q-values. A proven win
    /// leaves nothing to the moves that are not, and a proven loss gets nothing unless all moves lose.
    pub fn policy(&self, temperature: f32) -> ArrayVec<f32, MAX_MOVES> {
        let (best, mover) = (self.best_at_root(|edge| edge.q), self.mover());
        let slope = (temperature * value_range(best.q, self.settings.min_value_range)).recip();
        let least_rank = [0, 1, 1, 3][usize::from(self.rank(best, mover))];
        softmax(self.search.allowed_edges().map(|edge| {
            match self.rank(edge, mover) >= least_rank {
                true => slope * edge.q.min(best.q),
                false => f32::MIN,
            }
        }))
    }

    /// The move with its reasons. The value is that of the best move, whichever is chosen.
    pub fn choice(&self, chosen: Move) -> Choice {
        let (best, mover) = (self.best_at_root(|edge| edge.q), self.mover());
        let mut edges: Vec<&Edge> = self.search.allowed_edges().collect();
        let order = |edge: &Edge| (edge.legal == chosen, self.rank(edge, mover), edge.q);
        sort_few(&mut edges, |a, b| order(a) > order(b));
        let candidate = |edge: &&Edge| Candidate {
            legal: edge.legal,
            visits: edge.visits,
            prior: edge.prior,
            value: self.is_valued(edge).then(|| Value::seen_by(mover, edge.q).0),
            chances: None,
            proof: edge.proof,
        };
        Choice {
            chosen,
            value: Some(Value::seen_by(mover, best.q).0),
            chances: None,
            candidates: edges.iter().map(candidate).collect(),
            line: self.line(edges[0]),
            effort: self.search.simulations,
            proof: best.proof.filter(|&proof| {
                proof == Proof::Win(mover) || edges.iter().all(|edge| edge.proof.is_some())
            }),
        }
    }

    /// The principal variation that begins with an edge, until it ends or comes round.
    fn line<'e>(&'e self, mut edge: &'e Edge) -> Vec<Move> {
        let (graph, mut passed) = (&self.search.graph, vec![self.search.root]);
        let mut line = vec![edge.legal];
        while let Some(next) = edge.successor().filter(|next| !passed.contains(next))
            && edge.repeats < 2
            && line.len() < LONGEST_LINE
        {
            let valued = graph.edges_of(next).iter().filter(|edge| self.is_valued(edge));
            let mover = graph.node(next).position.to_move();
            let Some(best) = self.best_by(valued, mover, |edge| edge.q) else { break };
            line.push(best.legal);
            passed.push(next);
            edge = best;
        }
        line
    }
}
