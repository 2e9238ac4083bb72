//! Ratings from a round robin: one for each player as tigers, and another as children.
//!
//! The tigers' expected score is logistic in their rating less the children's, a draw being half
//! a point. The fit is Bradley and Terry's, with a wide normal prior. Each
//! rating also has one imagined draw, shared among its opponents, so that a clean sweep is rated like the rest.

use std::fmt;

use serde::Serialize;

use super::Tally;
use super::interval::{ELO, Z, share};
use crate::engine::game::Side;

const PRIOR_DEVIATION: f64 = 1000.0 / ELO;
const FITTING_ROUNDS: usize = 3000;

/// In Elo. The mean of all ratings, on both sides, is 0.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Rating {
    pub elo: f64,
    /// The 95% interval, which allows for the uncertainty of every other rating. One who lost every game has
    /// no lower end, and one who won every game no upper end.
    pub low: Option<f64>,
    pub high: Option<f64>,
}

/// One opponent's rating, the distinct games against it, and the share of points made in them.
type Meeting = (f64, f64, f64);

/// `table[t][c]` holds player `t` as tigers against player `c` as children. Returns each player's
/// ratings as tigers and as children.
pub fn rate(table: &[Vec<Tally>]) -> Vec<[Rating; 2]> {
    let mut fitted = vec![[0.0; 2]; table.len()];
    let tally = |player: usize, side: Side, other: usize| match side {
        Side::Tigers => &table[player][other],
        Side::Children => &table[other][player],
    };
    let meetings = |fitted: &[[f64; 2]], player: usize, side: Side| -> Vec<Meeting> {
        let meeting = |(other, ratings): (usize, &[f64; 2])| {
            let tally = tally(player, side, other);
            let (games, real) = (weight(tally, table.len()), tally.distinct_games as f64);
            let points = real * points(tally, side) + 0.5 * (games - real);
            (ratings[side.opponent() as usize], games, points / games)
        };
        fitted.iter().enumerate().map(meeting).collect()
    };
    for _ in 0..FITTING_ROUNDS {
        for (player, side) in
            (0..table.len()).flat_map(|player| Side::BOTH.map(|side| (player, side)))
        {
            let step = newton_step(fitted[player][side as usize], &meetings(&fitted, player, side));
            fitted[player][side as usize] += step.clamp(-1.0, 1.0);
        }
        let mean = fitted.as_flattened().iter().sum::<f64>() / (2 * table.len()) as f64;
        fitted.as_flattened_mut().iter_mut().for_each(|rating| *rating -= mean);
    }
    let variances = variances(table, &fitted);
    let rating = |player: usize, side: Side| {
        let [lost_all, won_all] = [0.0, 1.0].map(|extreme| {
            let mut all = (0..table.len()).map(|other| tally(player, side, other));
            all.all(|tally| tally.played_out() == 0 || points(tally, side) == extreme)
        });
        let elo = ELO * fitted[player][side as usize];
        let radius = ELO * Z * variances[2 * player + side as usize].sqrt();
        let (low, high) = ((!lost_all).then_some(elo - radius), (!won_all).then_some(elo + radius));
        Rating { elo, low, high }
    };
    (0..table.len()).map(|player| Side::BOTH.map(|side| rating(player, side))).collect()
}

/// The share of the points that a side made.
fn points(tally: &Tally, side: Side) -> f64 {
    share(2 * tally.wins(side) + tally.draws(), 2 * tally.played_out())
}

/// The games that a meeting counts as, with its part of the imagined draw.
fn weight(tally: &Tally, players: usize) -> f64 {
    tally.distinct_games as f64 + share(1, players)
}

fn expected(rating: f64, opponent: f64) -> f64 {
    1.0 / (1.0 + (opponent - rating).exp())
}

fn newton_step(rating: f64, meetings: &[Meeting]) -> f64 {
    let prior = PRIOR_DEVIATION.powi(-2);
    let (slope, curvature) = meetings.iter().fold(
        (-prior * rating, prior),
        |(slope, curvature), &(opponent, games, points)| {
            let expected = expected(rating, opponent);
            (slope + games * (points - expected), curvature + games * expected * (1.0 - expected))
        },
    );
    slope / curvature
}

/// The variance of each rating less the mean of all, from the inverse of the information matrix.
fn variances(table: &[Vec<Tally>], fitted: &[[f64; 2]]) -> Vec<f64> {
    let size = 2 * table.len();
    let mut matrix = vec![vec![0.0; size]; size];
    (0..size).for_each(|rating| matrix[rating][rating] = PRIOR_DEVIATION.powi(-2));
    for (tigers, row) in table.iter().enumerate() {
        for (children, tally) in row.iter().enumerate() {
            let expected = expected(fitted[tigers][0], fitted[children][1]);
            let information = weight(tally, table.len()) * expected * (1.0 - expected);
            for (one, other) in [(2 * tigers, 2 * children + 1), (2 * children + 1, 2 * tigers)] {
                matrix[one][one] += information;
                matrix[one][other] -= information;
            }
        }
    }
    // Gauss-Jordan in place. The matrix is positive definite, so no rows need to be swapped.
    for pivot in 0..size {
        let divisor = std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        matrix[pivot].iter_mut().for_each(|entry| *entry /= divisor);
        let pivot_row = matrix[pivot].clone();
        for row in (0..size).filter(|&row| row != pivot) {
            let factor = std::mem::take(&mut matrix[row][pivot]);
            matrix[row]
                .iter_mut()
                .zip(&pivot_row)
                .for_each(|(entry, above)| *entry -= factor * above);
        }
    }
    // Games say nothing of the mean, so its variance is the prior's alone.
    let of_mean = PRIOR_DEVIATION.powi(2) / size as f64;
    (0..size).map(|rating| matrix[rating][rating] - of_mean).collect()
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = |elo: f64| elo.round() as i64;
        let elo = whole(self.elo);
        f.pad(&match (self.low.map(whole), self.high.map(whole)) {
            (Some(low), Some(high)) => format!("{elo} ({low} to {high})"),
            (Some(low), None) => format!("{elo} ({low} or more)"),
            (None, Some(high)) => format!("{elo} ({high} or less)"),
            (None, None) => "unknown".into(),
        })
    }
}
