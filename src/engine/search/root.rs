//! The root of one game's search: which moves are tried, and which is chosen.

use arrayvec::ArrayVec;

use super::cache::{Cache, Ticket};
use super::formulas::{backup_weight, gumbel};
use super::halving::{Halving, Visit};
use super::tree::{CompletedQ, Node, NodeIndex, Proof, Tree};
use super::{Candidate, Choice, SearchRequest, SearchSettings};
use crate::engine::game::{Game, MAX_MOVES, Move, Side, Value};
use crate::engine::net::exp;
use crate::engine::order::sort_few;

/// What a search found.
#[derive(Debug, Clone)]
pub struct SearchResult {
    pub chosen: Move,
    pub value: Value,
    /// The improved policy, in the order of [`SearchRequest::moves`].
    pub policy: [f32; MAX_MOVES],
}

#[derive(Clone, Copy)]
struct RootMove {
    legal: Move,
    prior: f32,
    /// Its logit, plus its Gumbel noise.
    score: f32,
    /// Where it leads, once it has been tried.
    node: Option<NodeIndex>,
}

/// Places in [`Root::moves`].
type Places = ArrayVec<usize, MAX_MOVES>;

#[derive(Default)]
pub struct Root {
    tree: Tree,
    moves: ArrayVec<RootMove, MAX_MOVES>,
    tigers_to_move: bool,
    estimate: Value,
    halving: Halving,
    /// The moves that halving has not dropped.
    running: Places,
    simulations: u32,
    budget: u32,
}

impl Root {
    /// `ticket` is that of the game's position, which the cache must have evaluated.
    pub fn begin(
        &mut self,
        request: &mut SearchRequest<'_>,
        ticket: Ticket,
        cache: &mut Cache,
        settings: &SearchSettings,
    ) {
        let (game, position) = (request.game, request.game.position());
        let last_moves = self.moves.iter().filter_map(|tried| Some((tried.legal, tried.node?)));
        let kept = self.tree.move_on(last_moves, request, cache, settings);
        (self.tigers_to_move, self.estimate) =
            (position.to_move() == Side::Tigers, cache.value(ticket));

        let mut wanted = request.moves.iter().peekable();
        let logits = cache.logits(ticket).iter().filter(|(m, _)| wanted.next_if_eq(&m).is_some());
        self.moves.clear();
        self.moves.extend(logits.map(|&(legal, logit)| {
            let node = kept.iter().find(|(tried, _)| *tried == legal).map(|&(_, node)| node);
            RootMove { legal, prior: 0.0, score: logit, node }
        }));
        let highest = self.moves.iter().map(|each| each.score).fold(f32::MIN, f32::max);
        self.moves.iter_mut().for_each(|each| each.prior = exp(each.score - highest));
        let total: f32 = self.moves.iter().map(|each| each.prior).sum();
        for each in &mut self.moves {
            each.prior /= total;
            if let Some((random, scale)) = &mut request.noise {
                each.score += *scale * gumbel(random);
            }
        }

        (self.simulations, self.budget) = (0, settings.simulations);
        // However little the policy thinks of it, a win in one is found, and ends the search.
        let wins = |each: &&mut RootMove| {
            position.after(each.legal, game.rules()).winner(game.rules())
                == Some(position.to_move())
        };
        for winning in self.moves.iter_mut().filter(wins) {
            winning.node = Some(self.tree.add_win(position.after(winning.legal, game.rules())));
            self.budget = 0;
        }
        let mut merits = [(0, 0.0); MAX_MOVES];
        merits.iter_mut().zip(&self.moves).for_each(|(merit, each)| merit.1 = each.score);
        self.running = best_first((0..self.moves.len()).collect(), &merits);
        self.running.truncate(settings.considered.min(settings.simulations as usize));
        self.halving = Halving::new(settings.simulations, self.running.len());
    }

    /// Begins a simulation, if one is left to run. Returns whether its leaf needs a value, and
    /// [`Self::apply`] must then follow.
    #[inline]
    pub fn descend(
        &mut self,
        game: &Game,
        cache: &mut Cache,
        settings: &SearchSettings,
    ) -> Option<bool> {
        if self.simulations >= self.budget {
            return None;
        }
        let Some(place) = self.next_move(settings) else {
            self.budget = 0;
            return None;
        };
        self.simulations += 1;
        let RootMove { legal, node, .. } = &mut self.moves[place];
        Some(self.tree.descend(*legal, node, game, cache, settings))
    }

    #[inline]
    pub fn apply(&mut self, cache: &Cache, settings: &SearchSettings) {
        self.tree.apply(cache, settings);
    }

    /// The move that the next simulation takes; none once every move is proven.
    #[inline]
    fn next_move(&mut self, settings: &SearchSettings) -> Option<usize> {
        let turn = match self.halving.next() {
            Visit::Next(turn) => turn,
            Visit::KeepBest(count) => {
                self.running = self.ranked(self.running.clone(), settings);
                self.running.truncate(count);
                0
            }
        };
        // A proven move has nothing more to tell, and gives its place to the best one outside.
        if self.proof(self.running[turn]).is_some() {
            let unproven = (0..self.moves.len()).filter(|&place| self.proof(place).is_none());
            let unproven = self.ranked(unproven.collect(), settings);
            match unproven.iter().find(|place| !self.running.contains(place)) {
                Some(&substitute) => self.running[turn] = substitute,
                None => return unproven.first().copied(),
            }
        }
        Some(self.running[turn])
    }

    const fn mover(&self) -> Side {
        if self.tigers_to_move { Side::Tigers } else { Side::Children }
    }

    #[inline]
    fn node(&self, place: usize) -> Option<&Node> {
        self.moves[place].node.map(|node| self.tree.node(node))
    }

    #[inline]
    fn proof(&self, place: usize) -> Option<Proof> {
        self.node(place)?.proof
    }

    fn q(&self, place: usize, settings: &SearchSettings) -> Option<f32> {
        self.node(place).map(|node| node.q(self.mover(), settings))
    }

    fn completed_q(&self, settings: &SearchSettings) -> CompletedQ {
        let tried =
            self.moves.iter().filter_map(|each| Some((each.prior, self.tree.node(each.node?))));
        let untried = self.moves.iter().find(|each| each.node.is_none()).map(|each| each.prior);
        CompletedQ::new(self.mover(), self.estimate, tried, untried, settings)
    }

    /// Best first: proven wins, the quickest first, then by g + logit + σ(Q),
    /// and last the proven losses, the slowest first.
    fn ranked(&self, places: Places, settings: &SearchSettings) -> Places {
        let completed = self.completed_q(settings);
        let mut merits = [(0, 0.0); MAX_MOVES];
        for &place in &places {
            let q = self.q(place, settings).unwrap_or(completed.untried_q);
            merits[place] = match self.proof(place) {
                Some(Proof::Win(side)) => (if side == self.mover() { 1 } else { -1 }, q),
                _ => (0, self.moves[place].score + completed.slope * q),
            };
        }
        best_first(places, &merits)
    }

    /// The best of the moves that were tried and not dropped, unless it loses and another may not.
    fn best(&self, settings: &SearchSettings) -> usize {
        let all = self.ranked((0..self.moves.len()).collect(), settings);
        let stands = |place: &usize| match self.proof(*place) {
            Some(proof) => proof != Proof::Win(self.mover().opponent()),
            None => self.running.contains(place) && self.node(*place).is_some(),
        };
        all.iter().copied().find(stands).unwrap_or(all[0])
    }

    pub fn result(&self, settings: &SearchSettings) -> SearchResult {
        let (best, completed) = (self.best(settings), self.completed_q(settings));
        // π′ = softmax(logits + σ(completed Q)).
        let mut policy = [0.0; MAX_MOVES];
        for (place, each) in self.moves.iter().enumerate() {
            let q = self.q(place, settings).unwrap_or(completed.untried_q);
            policy[place] = each.prior * completed.boost(q);
        }
        let total: f32 = policy.iter().sum();
        policy.iter_mut().for_each(|weight| *weight /= total);

        // A plain mean over the visits would count the bad moves that halving has to try.
        let tried =
            || (0..self.moves.len()).filter_map(|at| Some((self.q(at, settings)?, policy[at])));
        let highest = tried().map(|(q, _)| q).fold(f32::MIN, f32::max);
        let (sum, mass) = tried().fold((0.0, 0.0), |(sum, mass), (q, share)| {
            let weight = share * backup_weight(highest - q, settings);
            (sum + weight * q, mass + weight)
        });
        let value = if self.proof(best) == Some(Proof::Win(self.mover())) {
            Value::seen_by(self.mover(), self.q(best, settings).unwrap_or(highest))
        } else if mass > 0.0 {
            Value::seen_by(self.mover(), sum / mass)
        } else {
            self.estimate
        };
        self.obey_proofs(&mut policy, best, settings);
        SearchResult { chosen: self.moves[best].legal, value, policy }
    }

    /// Makes the improved policy agree with the choice, where that rests on proofs: a proven win
    /// takes all of it, and a proven loss gets none unless every move loses.
    fn obey_proofs(&self, policy: &mut [f32; MAX_MOVES], best: usize, settings: &SearchSettings) {
        let is_decided = |place| matches!(self.proof(place), Some(Proof::Win(_)));
        let is_excluded = |&place: &usize| {
            if is_decided(best) {
                !is_decided(place) || self.q(place, settings) != self.q(best, settings)
            } else {
                is_decided(place)
            }
        };
        (0..self.moves.len()).filter(is_excluded).for_each(|place| policy[place] = 0.0);
        let total: f32 = policy.iter().sum();
        policy.iter_mut().for_each(|weight| *weight /= total);
    }

    pub fn choice(&self, settings: &SearchSettings) -> Choice {
        let SearchResult { chosen, value, .. } = self.result(settings);
        let candidate = |place: usize| Candidate {
            legal: self.moves[place].legal,
            visits: self.node(place).map_or(0, |node| node.visits),
            prior: self.moves[place].prior,
            value: self.q(place, settings).map(|q| Value::seen_by(self.mover(), q).0),
            chances: None,
        };
        let ranked = self.ranked((0..self.moves.len()).collect(), settings);
        let mut candidates: Vec<Candidate> = ranked.into_iter().map(candidate).collect();
        let class = |each: &Candidate| (each.legal != chosen, each.visits == 0);
        sort_few(&mut candidates, |a, b| class(a) < class(b));
        let reply = self.moves.iter().find(|each| each.legal == chosen).and_then(|each| each.node);
        let mut line = vec![chosen];
        line.extend(reply.into_iter().flat_map(|node| self.tree.expected_line(node, settings)));
        let proven_winner = match self.proof(self.best(settings)) {
            Some(Proof::Win(winner)) => Some(winner),
            _ => None,
        };
        Choice {
            chosen,
            value: Some(value.0),
            chances: None,
            candidates,
            line,
            effort: self.simulations,
            proven_winner,
        }
    }
}

/// Each place's merit is a class, and a score within that class.
fn best_first(mut places: Places, merits: &[(i32, f32); MAX_MOVES]) -> Places {
    sort_few(&mut places, |&a, &b| merits[a] > merits[b]);
    places
}
