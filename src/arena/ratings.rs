//! Ratings from a round robin: one for each player as tigers, and another as children.
//!
//! The tigers' expected score is logistic in their rating less the children's, a draw being half
//! a point. The fit is Bradley and Terry's, with a wide normal prior so that it is always finite.

use std::f64::consts::LN_10;
use std::fmt;

use serde::Serialize;

use super::Tally;
use super::interval::{Z, share};
use crate::game::Side;

const ELO: f64 = 400.0 / LN_10;
const PRIOR_DEVIATION: f64 = 1000.0 / ELO;
const FITTING_ROUNDS: usize = 3000;

/// In Elo. The mean of all ratings, on both sides, is 0.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Rating {
    /// Missing where the games give only a bound.
    pub elo: Option<f64>,
    /// The 95% interval, with the opponents' ratings taken as given. One who lost every game has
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
    let meetings = |fitted: &[[f64; 2]], player: usize, side: Side| -> Vec<Meeting> {
        let meeting = |(other, ratings): (usize, &[f64; 2])| {
            let tally =
                if side == Side::Tigers { &table[player][other] } else { &table[other][player] };
            let points = share(2 * tally.wins(side) + tally.draws(), 2 * tally.games);
            (ratings[side.opponent() as usize], tally.distinct_games as f64, points)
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
    let rating = |player: usize, side: Side| {
        Rating::new(fitted[player][side as usize], &meetings(&fitted, player, side))
    };
    (0..table.len()).map(|player| Side::BOTH.map(|side| rating(player, side))).collect()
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

impl Rating {
    /// Each end is where the likelihood has fallen as far as 95% allows.
    fn new(fitted: f64, meetings: &[Meeting]) -> Self {
        let log_likelihood = |rating: f64| {
            let term = |&(opponent, games, points): &Meeting| {
                games
                    * (points * expected(rating, opponent).ln()
                        + (1.0 - points) * expected(opponent, rating).ln())
            };
            meetings.iter().map(term).sum::<f64>()
        };
        let [lost_all, won_all] =
            [0.0, 1.0].map(|extreme| meetings.iter().all(|meeting| meeting.2 == extreme));
        // A clean sweep is likeliest at infinity, which this stands in for.
        let peak = fitted + 30.0 * (f64::from(won_all) - f64::from(lost_all));
        let floor = log_likelihood(peak) - Z * Z / 2.0;
        let end = |direction: f64| {
            let (mut inside, mut outside) = (peak, peak + 100.0 * direction);
            for _ in 0..50 {
                let middle = f64::midpoint(inside, outside);
                *if log_likelihood(middle) > floor { &mut inside } else { &mut outside } = middle;
            }
            ELO * inside
        };
        Self {
            elo: (!lost_all && !won_all).then_some(ELO * fitted),
            low: (!lost_all).then(|| end(-1.0)),
            high: (!won_all).then(|| end(1.0)),
        }
    }
}

impl fmt::Display for Rating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = |elo: f64| elo.round() as i64;
        f.pad(&match (self.elo.map(whole), self.low.map(whole), self.high.map(whole)) {
            (Some(elo), Some(low), Some(high)) => format!("{elo} ({low} to {high})"),
            (_, Some(low), _) => format!("at least {low}"),
            (_, _, Some(high)) => format!("at most {high}"),
            _ => "unknown".into(),
        })
    }
}
