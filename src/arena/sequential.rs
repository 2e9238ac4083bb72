//! A sequential probability ratio test of "is A stronger than B".
//!
//! The unit is a pair of games from one opening, with A on each side in turn. In a game this
//! lopsided only that cancels the advantage of a side. The ratio is the generalised one, in its
//! normal approximation, which needs no model of draws.

use std::collections::HashSet;
use std::fmt;

use serde::Serialize;

use super::{Played, Schedule};
use crate::game::{Move, Outcome, Side};
use crate::player::Player;
use crate::{Result, Stop};

/// The chance of each kind of wrong answer.
const ERROR_RATE: f64 = 0.05;
const PAIRS_A_ROUND: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    Stronger,
    NotStronger,
    Undecided,
}

/// Tests "A is `elo` stronger" against "A is no stronger".
#[derive(Debug, Clone, Serialize)]
pub struct Sprt {
    elo: f64,
    /// Distinct pairs by A's points in them: 0, ½, 1, 1½, 2.
    pairs: [usize; 5],
    log_likelihood_ratio: f64,
    bound: f64,
    pub conclusion: Conclusion,
}

impl Sprt {
    pub fn new(elo: f64) -> Self {
        let bound = ((1.0 - ERROR_RATE) / ERROR_RATE).ln();
        Self {
            elo,
            pairs: [0; 5],
            log_likelihood_ratio: 0.0,
            bound,
            conclusion: Conclusion::Undecided,
        }
    }

    /// Counts a pair in which A made `half_points`, from 0 to 4.
    pub fn add(&mut self, half_points: usize) {
        self.pairs[half_points] += 1;
        // One imagined pair at each extreme keeps a run of equal results from looking certain.
        let weights =
            [0, 1, 2, 3, 4].map(|k| (k as f64 / 4.0, self.pairs[k] as f64 + f64::from(k % 4 == 0)));
        let total: f64 = weights.iter().map(|(_, count)| count).sum();
        let spread = |mean: f64| {
            weights.iter().map(|(score, count)| count * (score - mean).powi(2)).sum::<f64>()
        };
        let stronger = 1.0 / (1.0 + 10_f64.powf(-self.elo / 400.0));
        self.log_likelihood_ratio = total / 2.0 * (spread(0.5) / spread(stronger)).ln();
        self.conclusion = match self.log_likelihood_ratio {
            ratio if ratio >= self.bound => Conclusion::Stronger,
            ratio if ratio <= -self.bound => Conclusion::NotStronger,
            _ => Conclusion::Undecided,
        };
    }

    /// Plays the schedule's pairs until the test ends. Returns A's games as tigers and as children.
    pub fn run(
        &mut self,
        a: &Player,
        b: &Player,
        schedule: &Schedule,
        stop: &Stop,
    ) -> Result<[Vec<Played>; 2]> {
        let mut games = [Vec::new(), Vec::new()];
        let mut seen: HashSet<[Vec<Move>; 2]> = HashSet::new();
        for round in schedule.rounds(PAIRS_A_ROUND) {
            let [as_tigers, as_children] = round.both_sides(a, b, stop)?;
            for (first, second) in as_tigers.into_iter().zip(as_children) {
                if seen.insert([first.game.moves().to_vec(), second.game.moves().to_vec()]) {
                    self.add(
                        half_points(&first, Side::Tigers) + half_points(&second, Side::Children),
                    );
                }
                games[0].push(first);
                games[1].push(second);
                if self.conclusion != Conclusion::Undecided {
                    return Ok(games);
                }
            }
        }
        Ok(games)
    }
}

fn half_points(played: &Played, side: Side) -> usize {
    match played.outcome {
        Outcome::Win(winner) => 2 * usize::from(winner == side),
        Outcome::Repetition | Outcome::MoveLimit => 1,
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { elo, log_likelihood_ratio: ratio, bound, .. } = self;
        let conclusion = match self.conclusion {
            Conclusion::Stronger => "stronger".into(),
            Conclusion::NotStronger => format!("not {elo} Elo stronger"),
            Conclusion::Undecided => "undecided; allow more --games".into(),
        };
        let pairs: usize = self.pairs.iter().sum();
        write!(
            f,
            "Sequential test, after {pairs} distinct pairs: {conclusion} (log-likelihood ratio {ratio:.2}, bounds ±{bound:.2})."
        )
    }
}
