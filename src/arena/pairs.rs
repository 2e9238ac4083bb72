//! The one way to judge a match: by pairs of games from one opening, with the player on each side
//! in turn. In a game this lopsided only that cancels the advantage of a side.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Played;
use super::interval::{ELO, Z, sign_test_p_value};
use crate::engine::game::{Outcome, Side};

/// What a match shows about the player, at 95% confidence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Stronger,
    Weaker,
    #[default]
    Undecided,
}

/// A match's distinct pairs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Pairs {
    /// By the player's points in them: 0, ½, 1, 1½ and 2.
    pub by_points: [usize; 5],
    /// Those in which a game was forfeited.
    pub forfeited: usize,
}

/// The player's lead in Elo, with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Elo {
    pub difference: f64,
    pub low: f64,
    pub high: f64,
}

impl fmt::Display for Elo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [difference, low, high] =
            [self.difference, self.low, self.high].map(|elo| elo.round() as i64);
        write!(f, "Elo difference: {difference:+} ({low:+} to {high:+}, at 95% confidence).")
    }
}

impl Pairs {
    /// Each share of a pair's points, with its count. One imagined pair at each extreme keeps a run
    /// of equal results from looking certain.
    pub fn cautious_scores(&self) -> [(f64, f64); 5] {
        [0, 1, 2, 3, 4].map(|k| (k as f64 / 4.0, self.by_points[k] as f64 + f64::from(k % 4 == 0)))
    }

    /// The interval is a normal one on the scale of Elo, so both of its ends are finite.
    pub fn elo(&self) -> Elo {
        let scores = self.cautious_scores();
        let count: f64 = scores.iter().map(|(_, count)| count).sum();
        let mean_of = |f: &dyn Fn(f64) -> f64| {
            scores.iter().map(|&(score, n)| n * f(score)).sum::<f64>() / count
        };
        let mean = mean_of(&|score| score);
        let error = (mean_of(&|score| (score - mean).powi(2)) / count).sqrt();
        let difference = ELO * libm::log(mean / (1.0 - mean));
        let radius = ELO * Z * error / (mean * (1.0 - mean));
        Elo { difference, low: difference - radius, high: difference + radius }
    }

    /// Counts the player's game as tigers and its game as children.
    pub fn add(&mut self, pair: &[Played; 2]) {
        let half_points = |(played, side): (&Played, Side)| match played.outcome {
            Outcome::Win(winner) => 2 * usize::from(winner == side),
            Outcome::Repetition | Outcome::MoveLimit => 1,
        };
        if pair.iter().any(|played| played.forfeit.is_some()) {
            self.forfeited += 1;
        } else {
            self.by_points[pair.iter().zip(Side::BOTH).map(half_points).sum::<usize>()] += 1;
        }
    }

    pub fn played_out(&self) -> usize {
        self.by_points.iter().sum()
    }

    /// An engine may break down just when it is losing. So a verdict must hold even if every
    /// forfeited pair had gone against it.
    pub fn verdict(&self) -> Verdict {
        let [much_worse, worse, _, better, much_better] = self.by_points;
        let leads = |narrow: [usize; 2], wide: [usize; 2]| {
            narrow[0] + 2 * wide[0] > narrow[1] + 2 * wide[1]
                && sign_test_p_value(narrow, wide) < 0.05
        };
        if leads([better, worse], [much_better, much_worse + self.forfeited]) {
            Verdict::Stronger
        } else if leads([worse, better], [much_worse, much_better + self.forfeited]) {
            Verdict::Weaker
        } else {
            Verdict::Undecided
        }
    }

    /// The verdict and its grounds, about players with these names.
    pub fn sentence(&self, player: impl fmt::Display, opponent: impl fmt::Display) -> String {
        let [much_worse, worse, level, better, much_better] = self.by_points;
        let verdict = match self.verdict() {
            Verdict::Stronger => format!("{player} is stronger than {opponent}, at 95% confidence"),
            Verdict::Weaker => format!("{player} is weaker than {opponent}, at 95% confidence"),
            Verdict::Undecided => {
                format!("{player} is not shown to be stronger or weaker than {opponent}")
            }
        };
        let forfeits = match self.forfeited {
            0 => String::new(),
            count => format!(" {count} more had a forfeit, from which nothing is concluded."),
        };
        format!(
            "{verdict}: of {} distinct pairs of games it did better in {}, worse in {} and the same in {level}.{forfeits}",
            self.played_out(),
            better + much_better,
            worse + much_worse
        )
    }
}
