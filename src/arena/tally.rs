//! Counts of how games ended.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::Played;
use super::interval::{share, wilson};
use crate::engine::game::{Outcome, Side};

/// The results of games in which each player kept one side.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub games: usize,
    /// Games that were played out, and differ in at least one move.
    pub distinct_games: usize,
    pub tigers: usize,
    pub children: usize,
    pub repetitions: usize,
    pub move_limits: usize,
    /// Games in which the tigers' player broke down, or the children's. They count as nothing else.
    pub tigers_forfeits: usize,
    pub children_forfeits: usize,
    pub mean_plies: f64,
    pub mean_eaten: f64,
}

/// Makes a [`Tally`] a game at a time. It keeps eight bytes of each, to know those that repeat.
#[derive(Default)]
pub struct Counter {
    tally: Tally,
    seen: HashSet<u64>,
    plies: usize,
    eaten: usize,
}

impl Counter {
    pub fn add(&mut self, played: &Played) {
        let tally = &mut self.tally;
        tally.games += 1;
        *match (played.forfeiter(), played.outcome) {
            (Some(Side::Tigers), _) => &mut tally.tigers_forfeits,
            (Some(Side::Children), _) => &mut tally.children_forfeits,
            (None, Outcome::Win(Side::Tigers)) => &mut tally.tigers,
            (None, Outcome::Win(Side::Children)) => &mut tally.children,
            (None, Outcome::Repetition) => &mut tally.repetitions,
            (None, Outcome::MoveLimit) => &mut tally.move_limits,
        } += 1;
        if played.forfeit.is_none() {
            self.seen.insert(played.fingerprint());
            self.plies += played.game.moves().len();
            self.eaten += played.game.moves().iter().filter(|each| each.eaten().is_some()).count();
        }
    }

    pub fn tally(&self) -> Tally {
        Tally {
            distinct_games: self.seen.len(),
            mean_plies: share(self.plies, self.tally.played_out()),
            mean_eaten: share(self.eaten, self.tally.played_out()),
            ..self.tally
        }
    }
}

impl Tally {
    pub fn of(games: &[Played]) -> Self {
        let mut counter = Counter::default();
        games.iter().for_each(|played| counter.add(played));
        counter.tally()
    }

    pub const fn forfeits(&self) -> usize {
        self.tigers_forfeits + self.children_forfeits
    }

    /// The games that were not forfeited, of which every share is taken.
    pub const fn played_out(&self) -> usize {
        self.games - self.forfeits()
    }

    pub const fn decided(&self) -> usize {
        self.tigers + self.children
    }

    pub const fn count(&self, outcome: Outcome) -> usize {
        match outcome {
            Outcome::Win(Side::Tigers) => self.tigers,
            Outcome::Win(Side::Children) => self.children,
            Outcome::Repetition => self.repetitions,
            Outcome::MoveLimit => self.move_limits,
        }
    }

    pub const fn wins(&self, side: Side) -> usize {
        self.count(Outcome::Win(side))
    }

    pub const fn draws(&self) -> usize {
        self.repetitions + self.move_limits
    }

    /// The shares that the tigers and the children won.
    pub fn win_shares(&self) -> [f64; 2] {
        Side::BOTH.map(|side| share(self.wins(side), self.played_out()))
    }

    /// The 95% interval for the share that `count` of these games make. A game that was played
    /// twice is no new evidence, so only distinct games narrow it.
    pub fn interval(&self, count: usize) -> [f64; 2] {
        wilson(share(count, self.played_out()), self.distinct_games)
    }
}
