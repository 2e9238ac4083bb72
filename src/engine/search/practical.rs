//! The practical value's one use: a term in the tigers' choice at the root.
//!
//! A search expects good replies, so it steers away from the very places where real children fail
//! to finish. The practical value knows those places, and no search improves on it.

use arrayvec::ArrayVec;

use super::cache::{Cache, Ticket};
use super::tree::Node;
use super::{SearchRequest, SearchSettings};
use crate::engine::game::{MAX_MOVES, Side, Value};

/// Below this value the game may well be drawn, and the tigers do not gamble with it.
const LOST: f32 = 0.25;

pub struct PracticalTerm {
    /// The surer the tigers are to lose to good play, the less they risk by expecting worse.
    weight: f32,
    at_root: Value,
    /// After each of the request's moves.
    after: ArrayVec<Value, MAX_MOVES>,
}

impl PracticalTerm {
    /// There is none unless the network has the head, and the tigers are to move and expect to lose.
    pub fn new(
        request: &SearchRequest<'_>,
        root: Ticket,
        cache: &mut Cache,
        settings: &SearchSettings,
    ) -> Option<Self> {
        let (position, rules) = (request.game.position(), request.game.rules());
        let at_root = cache.practical(root)?;
        let weight = settings.practical_weight * (cache.value(root).0 - LOST);
        if !request.is_practical || position.to_move() != Side::Tigers || weight <= 0.0 {
            return None;
        }
        let successors = request.moves.iter().map(|&legal| position.after(legal, rules));
        let tickets: Vec<Ticket> = successors.map(|after| cache.request(after)).collect();
        cache.evaluate();
        let after = tickets.into_iter().filter_map(|ticket| cache.practical(ticket)).collect();
        Some(Self { weight, at_root, after })
    }

    /// What is added to the Q of the move at `place`, which leads to `node` if it has been tried.
    pub fn bonus(&self, place: usize, node: Option<&Node>) -> f32 {
        let value = node.map_or(self.at_root, |node| node.ending().unwrap_or(self.after[place]));
        self.weight * value.for_side(Side::Tigers)
    }
}
