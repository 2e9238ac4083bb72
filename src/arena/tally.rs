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

    /// The games of several tallies together.
    pub fn pooled<'a>(tallies: impl IntoIterator<Item = &'a Self>) -> Self {
        tallies.into_iter().fold(Self::default(), |all, one| {
            let mean = |of: fn(&Self) -> f64| {
                let sum = of(&all) * all.played_out() as f64 + of(one) * one.played_out() as f64;
                sum / (all.played_out() + one.played_out()).max(1) as f64
            };
            Self {
                games: all.games + one.games,
                distinct_games: all.distinct_games + one.distinct_games,
                tigers: all.tigers + one.tigers,
                children: all.children + one.children,
                repetitions: all.repetitions + one.repetitions,
                move_limits: all.move_limits + one.move_limits,
                tigers_forfeits: all.tigers_forfeits + one.tigers_forfeits,
                children_forfeits: all.children_forfeits + one.children_forfeits,
                mean_plies: mean(|tally| tally.mean_plies),
                mean_eaten: mean(|tally| tally.mean_eaten),
            }
        })
    }

    /// The side that does better here than in `other`, at 95% confidence over so many such comparisons.
    pub fn favours_beside(&self, other: &Self, comparisons: usize) -> Option<Side> {
        let lead = |tally: &Self| {
            share(tally.children, tally.played_out()) - share(tally.tigers, tally.played_out())
        };
        let both = Self::pooled([self, other]);
        let variance = share(both.decided(), both.played_out()) - lead(&both).powi(2);
        let spread = variance * (share(1, self.distinct_games) + share(1, other.distinct_games));
        let gap = lead(self) - lead(other);
        let p_value = libm::erfc(gap.abs() / (2.0 * spread).sqrt());
        let gainer = if gap > 0.0 { Side::Children } else { Side::Tigers };
        (p_value * (comparisons as f64) < 0.05).then_some(gainer)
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
