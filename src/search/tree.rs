//! One game's search tree, in two flat arrays. A simulation adds at most one node, so a game
//! that cycles cannot make a descent endless.

use arrayvec::ArrayVec;

use super::SearchSettings;
use super::formulas::{mixed_value, sigma_slope, visit_deficit};
use crate::game::{Game, MAX_MOVES, Move, Position, Side, Value};
use crate::net::{Evaluation, exp};

struct Node {
    position: Position,
    /// The network's value.
    estimate: Value,
    /// The mean of the values backed up through here, or the proven value.
    mean: Value,
    visits: u32,
    first_edge: u32,
    edge_count: u8,
    /// The first `tried` edges have a child.
    tried: u8,
    proven: bool,
}

#[derive(Clone, Copy)]
struct Edge {
    /// A logit until the node has a choice to weigh, since most nodes never get that far, and a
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

/// A node's completed Q-values, reduced to what the improved policy needs. All untried moves
/// share one value, so the work grows with the tried moves alone.
struct Completed {
    untried_gain: f32,
    untried_prior: f32,
    best_gain: f32,
    slope: f32,
    visits: f32,
}

impl Completed {
    /// What the improved policy multiplies a prior by, before it is normalised.
    #[inline]
    fn boost(&self, gain: f32) -> f32 {
        exp(self.slope * (gain - self.best_gain))
    }
}

impl Node {
    const fn edges(&self) -> std::ops::Range<usize> {
        self.first_edge as usize..self.first_edge as usize + self.edge_count as usize
    }

    /// What moving here is worth to `mover`.
    #[inline]
    fn gain(&self, mover: Side, settings: &SearchSettings) -> f32 {
        settings.discount * self.mean.for_side(mover)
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
        (self.nodes[child].mean, self.nodes[child].proven) = (result, true);
        self.back_up(child, settings);
        None
    }

    #[inline]
    fn push_node(&mut self, position: Position, first_edge: usize) {
        self.nodes.push(Node {
            position,
            estimate: Value::DRAW,
            mean: Value::DRAW,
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
        node.mean = node.estimate;
        for edge in &mut self.edges[node.edges()] {
            edge.prior = evaluation.logit(edge.legal);
        }
    }

    #[inline]
    fn back_up(&mut self, leaf: usize, settings: &SearchSettings) {
        let (mut value, mut proven) = (self.nodes[leaf].mean, self.nodes[leaf].proven);
        for step in (1..self.path.len()).rev() {
            let index = self.path[step] as usize;
            let proof = if proven { self.proof(index, settings) } else { None };
            proven = proof.is_some();
            value = proof.unwrap_or(Value(value.0 * settings.discount));
            let node = &mut self.nodes[index];
            node.visits += 1;
            node.mean.0 += (value.0 - node.mean.0) / if proven { 1.0 } else { node.visits as f32 };
            node.proven = proven;
        }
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

    /// Each tried edge's prior and child.
    #[inline]
    fn children(&self, node: &Node) -> impl Iterator<Item = (f32, &Node)> {
        let tried = &self.edges[node.first_edge as usize..][..node.tried.into()];
        tried.iter().map(|edge| (edge.prior, &self.nodes[edge.child as usize]))
    }

    #[inline]
    fn softmax_priors(&mut self, index: usize) {
        let edges = &mut self.edges[self.nodes[index].edges()];
        let highest = edges.iter().map(|edge| edge.prior).fold(f32::MIN, larger);
        edges.iter_mut().for_each(|edge| edge.prior = exp(edge.prior - highest));
        let share = edges.iter().map(|edge| edge.prior).sum::<f32>().recip();
        edges.iter_mut().for_each(|edge| edge.prior *= share);
    }

    /// The edge to take at a node below the root.
    #[inline]
    fn select(&mut self, index: usize, settings: &SearchSettings) -> usize {
        let tried = usize::from(self.nodes[index].tried);
        if tried == 0 {
            self.bring_forward_best_untried(index, 0);
            return 0;
        }
        if self.nodes[index].visits == 2 {
            self.softmax_priors(index);
            self.bring_forward_best_untried(index, 1);
        }
        let node = &self.nodes[index];
        let completed = self.complete(node, settings);
        let mut weights = [0.0; MAX_MOVES];
        let untried_boost = completed.boost(completed.untried_gain);
        let mut total = completed.untried_prior * untried_boost;
        for ((prior, child), weight) in self.children(node).zip(&mut weights) {
            *weight = prior * completed.boost(child.gain(node.position.to_move(), settings));
            total += *weight;
        }
        let next = self.edges[node.edges()].get(tried);
        let mut best = (tried, next.map_or(f32::MIN, |edge| edge.prior * untried_boost / total));
        for (edge, ((_, child), weight)) in self.children(node).zip(weights).enumerate() {
            let deficit = visit_deficit(weight / total, child.visits as f32, completed.visits);
            if deficit > best.1 {
                best = (edge, deficit);
            }
        }
        if best.0 == tried {
            self.bring_forward_best_untried(index, tried + 1);
        }
        best.0
    }

    /// Puts the likeliest of the edges from `place` on at `place`: a selection sort, done only
    /// as far as the search gets.
    #[inline]
    fn bring_forward_best_untried(&mut self, index: usize, place: usize) {
        let rest = &mut self.edges[self.nodes[index].edges()][place..];
        let mut best = (0, f32::MIN);
        for (offset, edge) in rest.iter().enumerate() {
            best = std::hint::select_unpredictable(edge.prior > best.1, (offset, edge.prior), best);
        }
        if best.0 > 0 {
            rest.swap(0, best.0);
        }
    }

    /// Needs at least one tried edge.
    #[inline]
    fn complete(&self, node: &Node, settings: &SearchSettings) -> Completed {
        let mover = node.position.to_move();
        let (mut visits, mut most_visits, mut mass, mut weighted) = (0, 0, 0.0, 0.0);
        let (mut worst, mut best) = (f32::MAX, f32::MIN);
        for (prior, child) in self.children(node) {
            let gain = child.gain(mover, settings);
            (visits, most_visits) = (visits + child.visits, child.visits.max(most_visits));
            (mass, weighted) = (mass + prior, weighted + prior * gain);
            (worst, best) = (smaller(worst, gain), larger(best, gain));
        }
        let untried_gain =
            mixed_value(node.estimate.for_side(mover), visits as f32, weighted / mass);
        let mut untried_prior = 0.0;
        if let Some(next) = self.edges[node.edges()].get(usize::from(node.tried)) {
            (worst, best) = (smaller(worst, untried_gain), larger(best, untried_gain));
            // Rounding can make the tried priors add up to 1.
            untried_prior = larger(1.0 - mass, next.prior);
        }
        let slope = sigma_slope(most_visits as f32, best - worst, settings);
        Completed { untried_gain, untried_prior, best_gain: best, slope, visits: visits as f32 }
    }
}

/// What the root's plan reads. Edges are numbered as [`Tree::reset`] was given them.
impl Tree {
    pub fn root_move(&self, edge: usize) -> Move {
        self.edges[edge].legal
    }

    pub fn root_estimate(&self) -> (Side, Value) {
        (self.nodes[0].position.to_move(), self.nodes[0].estimate)
    }

    /// The mover's Q-value of a tried edge.
    #[inline]
    pub fn root_gain(&self, edge: usize, settings: &SearchSettings) -> f32 {
        self.nodes[self.edges[edge].child as usize].gain(self.nodes[0].position.to_move(), settings)
    }

    pub fn root_slope(&self, settings: &SearchSettings) -> f32 {
        self.complete(&self.nodes[0], settings).slope
    }

    /// The quickest of the proven wins.
    pub fn root_proven_win(&self, settings: &SearchSettings) -> Option<usize> {
        let proven =
            self.children(&self.nodes[0]).enumerate().filter(|(_, (_, child))| child.proven);
        let gains = proven.map(|(edge, _)| (edge, self.root_gain(edge, settings)));
        gains
            .filter(|(_, gain)| *gain > 0.0)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(edge, _)| edge)
    }

    /// π′ = softmax(logits + σ(completed Q)).
    pub fn root_policy(&self, settings: &SearchSettings) -> ArrayVec<f32, MAX_MOVES> {
        let root = &self.nodes[0];
        let completed = self.complete(root, settings);
        let untried_boost = completed.boost(completed.untried_gain);
        let weight = |(index, edge): (usize, &Edge)| {
            let is_tried = index < root.tried.into();
            let boost = || completed.boost(self.root_gain(index, settings));
            edge.prior * if is_tried { boost() } else { untried_boost }
        };
        let edges = self.edges[root.edges()].iter().enumerate();
        let mut policy: ArrayVec<f32, MAX_MOVES> = edges.map(weight).collect();
        let total: f32 = policy.iter().sum();
        policy.iter_mut().for_each(|weight| *weight /= total);
        policy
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
