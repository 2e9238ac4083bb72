//! A sequential probability ratio test of "is the player stronger", over a match's [`Pairs`].
//!
//! The ratio is the generalised one, in its normal approximation, which needs no model of draws.

use std::fmt;

use serde::Serialize;

use super::pairs::{Pairs, Verdict};
use crate::engine::text::count_of;

/// The chance of each kind of wrong answer.
const ERROR_RATE: f64 = 0.05;
/// After this many pairs in a row that tell nothing new, more would tell nothing either.
const MOST_FRUITLESS: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    Stronger,
    NotStronger,
    Undecided,
}

/// Why a test cannot come to a conclusion, however many games it is allowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    RepeatedGames,
    Forfeits,
}

/// Tests "the player is `elo` stronger" against "it is no stronger".
#[derive(Debug, Clone, Serialize)]
pub struct Sprt {
    elo: f64,
    /// Distinct pairs by the player's points in them: 0, ½, 1, 1½, 2.
    pairs: [usize; 5],
    log_likelihood_ratio: f64,
    bound: f64,
    pub conclusion: Conclusion,
    pub obstacle: Option<Obstacle>,
    #[serde(skip)]
    fruitless: usize,
}

impl Sprt {
    pub fn new(elo: f64) -> Self {
        Self {
            elo,
            pairs: [0; 5],
            log_likelihood_ratio: 0.0,
            bound: ((1.0 - ERROR_RATE) / ERROR_RATE).ln(),
            conclusion: Conclusion::Undecided,
            obstacle: None,
            fruitless: 0,
        }
    }

    pub fn has_ended(&self) -> bool {
        self.conclusion != Conclusion::Undecided || self.obstacle.is_some()
    }

    /// The test never asks whether the player is weaker.
    pub fn verdict(&self) -> Verdict {
        if self.conclusion == Conclusion::Stronger { Verdict::Stronger } else { Verdict::Undecided }
    }

    /// To be called after each pair. Returns whether the test has ended.
    pub fn update(&mut self, pairs: &Pairs) -> bool {
        self.fruitless = if pairs.by_points == self.pairs { self.fruitless + 1 } else { 0 };
        self.pairs = pairs.by_points;
        if pairs.forfeited > 0 {
            self.obstacle = Some(Obstacle::Forfeits);
        } else if self.fruitless >= MOST_FRUITLESS {
            self.obstacle = Some(Obstacle::RepeatedGames);
        }
        let weights = pairs.regularised_scores();
        let total: f64 = weights.iter().map(|(_, count)| count).sum();
        let spread = |mean: f64| {
            weights.iter().map(|(score, count)| count * (score - mean).powi(2)).sum::<f64>()
        };
        let stronger = 1.0 / (1.0 + 10_f64.powf(-self.elo / 400.0));
        self.log_likelihood_ratio = total / 2.0 * (spread(0.5) / spread(stronger)).ln();
        self.conclusion = match self.log_likelihood_ratio {
            // The approximation is rough for few pairs, so the exact test must agree.
            ratio if ratio >= self.bound && pairs.verdict() == Verdict::Stronger => {
                Conclusion::Stronger
            }
            ratio if ratio <= -self.bound => Conclusion::NotStronger,
            _ => Conclusion::Undecided,
        };
        self.has_ended()
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { elo, log_likelihood_ratio: ratio, bound, .. } = self;
        let conclusion = match (self.conclusion, self.obstacle) {
            (Conclusion::Stronger, _) => "stronger",
            (Conclusion::NotStronger, _) => &format!("not {elo} Elo stronger"),
            (_, Some(Obstacle::Forfeits)) => "stopped undecided, because a game was forfeited",
            (_, Some(Obstacle::RepeatedGames)) => {
                "stopped undecided, because the players only repeat the same games; vary the openings"
            }
            (_, None) => "undecided; allow more games",
        };
        let pairs = count_of(self.pairs.iter().sum::<usize>(), "distinct pair");
        write!(
            f,
            "Sequential test, after {pairs}: {conclusion} (log-likelihood ratio {ratio:.2}, bounds ±{bound:.2})."
        )
    }
}
