//! The root of a search: which moves are considered, how simulations are shared out among them,
//! and which is chosen.

use arrayvec::ArrayVec;

use super::cache::Logit;
use super::formulas::{backup_weight, gumbel, visits_per_phase};
use super::tree::Tree;
use super::{Finding, Root, SearchSettings};
use crate::game::{MAX_MOVES, Value};

#[derive(Clone, Copy)]
struct Ranked {
    /// The move's logit, plus its Gumbel noise.
    score: f32,
    /// Its place in [`Root::moves`].
    origin: u8,
}

/// Sequential halving over the root's edges.
pub struct Halving {
    /// One for each edge, best first.
    ranked: ArrayVec<Ranked, MAX_MOVES>,
    /// The edges still in the running.
    remaining: ArrayVec<u8, MAX_MOVES>,
    considered: usize,
    /// The next of `remaining` to visit.
    turn: usize,
    rounds_left: u32,
}

impl Halving {
    /// The plan, and the moves in the order that the root's edges must have.
    pub fn new(
        root: &mut Root<'_>,
        logits: &[Logit],
        settings: &SearchSettings,
    ) -> (Self, ArrayVec<Logit, MAX_MOVES>) {
        let mut wanted = root.moves.iter().peekable();
        let logits = logits.iter().filter(|(legal, _)| wanted.next_if_eq(&legal).is_some());
        let logits: ArrayVec<Logit, MAX_MOVES> = logits.copied().collect();
        let rank = |(&(_, logit), origin): (&Logit, u8)| {
            let noise = root.noise.as_deref_mut().map_or(0.0, gumbel);
            Ranked { score: logit + noise, origin }
        };
        let mut ranked: ArrayVec<_, MAX_MOVES> = logits.iter().zip(0..).map(rank).collect();
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        let order = ranked.iter().map(|entry| logits[usize::from(entry.origin)]).collect();
        let considered = ranked.len().min(settings.considered).min(settings.simulations as usize);
        let rounds_left = visits_per_phase(settings.simulations, considered, considered);
        let remaining = (0..considered as u8).collect();
        (Self { ranked, remaining, considered, turn: 0, rounds_left }, order)
    }

    /// The edge that the next simulation takes.
    #[inline]
    pub fn next(&mut self, tree: &Tree, settings: &SearchSettings) -> usize {
        if self.turn == self.remaining.len() {
            self.turn = 0;
            self.rounds_left -= 1;
        }
        if self.rounds_left == 0 {
            self.sort_remaining(tree, settings);
            self.remaining.truncate(self.remaining.len().div_ceil(2).max(2));
            self.rounds_left =
                visits_per_phase(settings.simulations, self.considered, self.remaining.len());
        }
        self.turn += 1;
        self.remaining[self.turn - 1].into()
    }

    /// Best first, by g + logits + σ(q).
    fn sort_remaining(&mut self, tree: &Tree, settings: &SearchSettings) {
        let slope = tree.root_slope(settings);
        let score = |edge: u8| {
            self.ranked[usize::from(edge)].score + slope * tree.root_gain(edge.into(), settings)
        };
        self.remaining.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
    }

    pub fn finding(&mut self, tree: &Tree, settings: &SearchSettings) -> Finding {
        self.sort_remaining(tree, settings);
        let proven_win = tree.root_proven_win(settings);
        let chosen = proven_win.unwrap_or(self.remaining[0].into());
        let improved = tree.root_policy(settings);
        let mut policy = [0.0; MAX_MOVES];
        for (entry, &probability) in self.ranked.iter().zip(&improved) {
            policy[usize::from(entry.origin)] = probability;
        }
        // The root's own mean would count the bad moves that halving has to try.
        let gains = (0..self.considered).map(|edge| tree.root_gain(edge, settings));
        let best = gains.clone().fold(f32::MIN, f32::max);
        let (gain, mass) = gains.zip(&improved).fold((0.0, 0.0), |(sum, mass), (gain, share)| {
            let weight = share * backup_weight(best - gain, settings);
            (sum + weight * gain, mass + weight)
        });
        let gain = proven_win.map_or(gain / mass, |edge| tree.root_gain(edge, settings));
        let (side, estimate) = tree.root_estimate();
        Finding {
            chosen: tree.root_move(chosen),
            value: Value::seen_by(side, gain),
            estimate,
            policy,
        }
    }
}
