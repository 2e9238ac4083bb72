//! Counts of how games ended.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::Played;
use super::interval::{share, wilson};
use crate::game::{Outcome, Side};

/// The results of games in which each player kept one side.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub games: usize,
    /// Games that differ in at least one move.
    pub distinct_games: usize,
    pub tigers: usize,
    pub children: usize,
    pub repetitions: usize,
    pub move_limits: usize,
    pub mean_plies: f64,
    pub mean_eaten: f64,
}

impl Tally {
    pub fn of(games: &[Played]) -> Self {
        let count = |outcome| games.iter().filter(|played| played.outcome == outcome).count();
        let lines = || games.iter().map(|played| played.game.moves());
        let jumps = lines().flatten().filter(|played| played.eaten().is_some());
        Self {
            games: games.len(),
            distinct_games: lines().collect::<HashSet<_>>().len(),
            tigers: count(Outcome::Win(Side::Tigers)),
            children: count(Outcome::Win(Side::Children)),
            repetitions: count(Outcome::Repetition),
            move_limits: count(Outcome::MoveLimit),
            mean_plies: share(lines().map(<[_]>::len).sum(), games.len()),
            mean_eaten: share(jumps.count(), games.len()),
        }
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
        Side::BOTH.map(|side| share(self.wins(side), self.games))
    }

    /// The 95% interval for the share that `count` of these games make. A game that was played
    /// twice is no new evidence, so only distinct games narrow it.
    pub fn interval(&self, count: usize) -> [f64; 2] {
        wilson(share(count, self.games), self.distinct_games)
    }
}
