//! Ratings from a round robin: one for each player as tigers, and another as children.
//!
//! The tigers' expected score is logistic in their rating less the children's, a draw being half
//! a point. The fit is Bradley and Terry's, with a wide normal prior. Each
//! rating also has one imagined draw, shared among its opponents, so that a clean sweep is rated like the rest.

use std::fmt;

use itertools::iproduct;
use serde::Serialize;

use super::Tally;
use super::interval::{ELO, Z, share};
use crate::engine::game::Side;

const PRIOR_DEVIATION: f64 = 1000.0 / ELO;
const MOST_NEWTON_STEPS: usize = 100;

/// In Elo. The mean of all ratings, on both sides, is 0.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Rating {
    pub elo: f64,
    /// The 95% interval, which allows for the uncertainty of every other rating. One who lost every game has
    /// no lower end, and one who won every game no upper end.
    pub low: Option<f64>,
    pub high: Option<f64>,
}

type Square = Vec<Vec<f64>>;

/// `table[t][c]` holds player `t` as tigers against player `c` as children. Returns each player's
/// ratings as tigers and as children.
pub fn rate(table: &[Vec<Tally>]) -> Vec<[Rating; 2]> {
    // Player p's two ratings are at 2p and 2p + 1, in log odds.
    let (mut fitted, mut covariance) = (vec![0.0; 2 * table.len()], Square::new());
    for _ in 0..MOST_NEWTON_STEPS {
        let (gradient, information) = derivatives(table, &fitted);
        covariance = inverse(information);
        let step_of = |row: &Vec<f64>| row.iter().zip(&gradient).map(|(a, b)| a * b).sum::<f64>();
        let steps = Vec::from_iter(covariance.iter().map(step_of));
        let longest = steps.iter().fold(0.0, |longest, step| step.abs().max(longest));
        fitted.iter_mut().zip(steps).for_each(|(rating, step)| *rating += step / longest.max(1.0));
        if longest < 1e-9 {
            break;
        }
    }
    // Games say nothing of the mean, so its variance is the prior's alone.
    let variance_of_mean = PRIOR_DEVIATION.powi(2) / fitted.len() as f64;
    let tally = |player: usize, side: Side, other: usize| match side {
        Side::Tigers => &table[player][other],
        Side::Children => &table[other][player],
    };
    let rating = |player: usize, side: Side| {
        let [lost_all, won_all] = [0.0, 1.0].map(|extreme| {
            let mut all = (0..table.len()).map(|other| tally(player, side, other));
            all.all(|tally| tally.played_out() == 0 || points(tally, side) == extreme)
        });
        let place = 2 * player + side as usize;
        let elo = ELO * fitted[place];
        let radius = ELO * Z * (covariance[place][place] - variance_of_mean).sqrt();
        let (low, high) = ((!lost_all).then_some(elo - radius), (!won_all).then_some(elo + radius));
        Rating { elo, low, high }
    };
    (0..table.len()).map(|player| Side::BOTH.map(|side| rating(player, side))).collect()
}

/// The share of the points that a side made.
fn points(tally: &Tally, side: Side) -> f64 {
    share(2 * tally.wins(side) + tally.draws(), 2 * tally.played_out())
}

/// The gradient of the log posterior, and its information matrix.
fn derivatives(table: &[Vec<Tally>], fitted: &[f64]) -> (Vec<f64>, Square) {
    let (prior, imagined) = (PRIOR_DEVIATION.powi(-2), share(1, table.len()));
    let mut gradient = Vec::from_iter(fitted.iter().map(|rating| -prior * rating));
    let mut information = vec![vec![0.0; fitted.len()]; fitted.len()];
    (0..fitted.len()).for_each(|place| information[place][place] = prior);
    for (row, column) in iproduct!(0..table.len(), 0..table.len()) {
        let (tally, tigers, children) = (&table[row][column], 2 * row, 2 * column + 1);
        let real = tally.distinct_games as f64;
        let expected = 1.0 / (1.0 + (fitted[children] - fitted[tigers]).exp());
        let excess = real * (points(tally, Side::Tigers) - expected) + imagined * (0.5 - expected);
        let variance = (real + imagined) * expected * (1.0 - expected);
        for (one, other, sign) in [(tigers, children, 1.0), (children, tigers, -1.0)] {
            gradient[one] += sign * excess;
            information[one][one] += variance;
            information[one][other] -= variance;
        }
    }
    (gradient, information)
}

/// By Gauss-Jordan. The matrix is positive definite, so no rows need to be swapped.
fn inverse(mut matrix: Square) -> Square {
    for pivot in 0..matrix.len() {
        let divisor = std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        matrix[pivot].iter_mut().for_each(|entry| *entry /= divisor);
        let pivot_row = matrix[pivot].clone();
        for (_, row) in matrix.iter_mut().enumerate().filter(|&(place, _)| place != pivot) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
    }
    matrix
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
