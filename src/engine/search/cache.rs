//! What the network has said lately. A game's next search meets much of the last one's tree again.

use std::collections::hash_map::{Entry, HashMap};

use foldhash::fast::FixedState;

use crate::engine::game::{Move, Position, Rules, Value};
use crate::engine::net::{Evaluator, Prediction};

/// Past this many positions, the next search starts afresh.
pub(super) const CAPACITY: usize = 1 << 16;

/// Stands for a position's prediction, once [`Cache::evaluate`] has run.
#[derive(Debug, Clone, Copy, Default)]
pub struct Ticket(u32);

/// A legal move with its logit.
pub type Logit = (Move, f32);

/// An evaluator that is asked about each position once.
pub struct Cache {
    evaluator: Box<dyn Evaluator>,
    rules: Rules,
    tickets: HashMap<u64, Ticket, FixedState>,
    values: Vec<Value>,
    /// Where each position's logits start, and last where the next one's will.
    starts: Vec<u32>,
    logits: Vec<Logit>,
    /// The positions whose tickets follow those of `values`.
    pending: Vec<Position>,
}

impl Cache {
    pub fn new(evaluator: Box<dyn Evaluator>) -> Self {
        let (tickets, values, logits, pending) = Default::default();
        Self {
            evaluator,
            rules: Rules::default(),
            tickets,
            values,
            starts: vec![0],
            logits,
            pending,
        }
    }

    /// May void every ticket, so it is called between searches. Other rules have other legal
    /// moves, so they start afresh too.
    pub fn prepare(&mut self, rules: &Rules) {
        if self.values.len() > CAPACITY || self.rules != *rules {
            self.rules = *rules;
            self.tickets.clear();
            self.values.clear();
            self.starts.truncate(1);
            self.logits.clear();
        }
    }

    #[inline]
    pub fn request(&mut self, position: Position) -> Ticket {
        match self.tickets.entry(position.key()) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                self.pending.push(position);
                *entry.insert(Ticket((self.values.len() + self.pending.len() - 1) as u32))
            }
        }
    }

    /// Runs the network on the new positions among those requested, and returns their number.
    pub fn evaluate(&mut self) -> usize {
        if self.pending.is_empty() {
            return 0;
        }
        let predictions = self.evaluator.evaluate(&self.pending, &self.rules);
        // In a loop of their own, the values do not wait on the move generator's branches.
        self.values.extend(predictions.iter().map(Prediction::value));
        for (position, prediction) in self.pending.iter().zip(predictions) {
            position.for_each_move(&self.rules, |legal| {
                self.logits.push((legal, prediction.logit(legal)))
            });
            self.starts.push(self.logits.len() as u32);
        }
        self.pending.drain(..).len()
    }

    #[inline]
    pub fn value(&self, ticket: Ticket) -> Value {
        self.values[ticket.0 as usize]
    }

    /// For every legal move.
    #[inline]
    pub fn logits(&self, ticket: Ticket) -> &[Logit] {
        let [start, end] = [0, 1].map(|next| self.starts[ticket.0 as usize + next]);
        &self.logits[start as usize..end as usize]
    }
}
