//! What the network has said lately. A game's next search meets much of the last one's tree again.

use std::collections::hash_map::{Entry, HashMap};
use std::ops::Range;

use foldhash::fast::FixedState;

use crate::game::{Move, Position, Rules, Value};
use crate::net::Evaluator;

/// Past this many positions, the next search starts afresh.
pub(super) const CAPACITY: usize = 1 << 16;

/// Stands for a position's evaluation, once [`Cache::evaluate`] has run.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ticket(u32);

/// A legal move with its logit.
pub type Logit = (Move, f32);

struct Known {
    value: Value,
    logits: Range<u32>,
}

/// An evaluator that is asked about each position once. It serves one rule set.
pub struct Cache {
    evaluator: Box<dyn Evaluator>,
    tickets: HashMap<u64, Ticket, FixedState>,
    known: Vec<Known>,
    logits: Vec<Logit>,
    /// The positions whose tickets follow those of `known`.
    pending: Vec<Position>,
}

impl Cache {
    pub fn new(evaluator: Box<dyn Evaluator>) -> Self {
        let (known, logits, pending) = Default::default();
        Self { evaluator, tickets: HashMap::default(), known, logits, pending }
    }

    /// May void every ticket, so it is called between searches.
    pub fn make_room(&mut self) {
        if self.known.len() > CAPACITY {
            self.tickets.clear();
            self.known.clear();
            self.logits.clear();
        }
    }

    #[inline]
    pub fn request(&mut self, position: Position) -> Ticket {
        match self.tickets.entry(position.key()) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                self.pending.push(position);
                *entry.insert(Ticket((self.known.len() + self.pending.len() - 1) as u32))
            }
        }
    }

    /// Runs the network on the new positions among those requested, and returns their number.
    pub fn evaluate(&mut self, rules: &Rules) -> usize {
        for (position, evaluation) in
            self.pending.iter().zip(self.evaluator.evaluate(&self.pending))
        {
            let first = self.logits.len() as u32;
            position
                .for_each_move(rules, |legal| self.logits.push((legal, evaluation.logit(legal))));
            self.known
                .push(Known { value: evaluation.value(), logits: first..self.logits.len() as u32 });
        }
        self.pending.drain(..).len()
    }

    #[inline]
    pub fn value(&self, ticket: Ticket) -> Value {
        self.known[ticket.0 as usize].value
    }

    /// For every legal move.
    #[inline]
    pub fn logits(&self, ticket: Ticket) -> &[Logit] {
        let Range { start, end } = self.known[ticket.0 as usize].logits;
        &self.logits[start as usize..end as usize]
    }
}
