//! The one way to judge a match: by pairs of games from one opening, with the player on each side
//! in turn. In a game this lopsided only that cancels the advantage of a side.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Played;
use super::interval::{ELO, Z, greatest_lead_by_chance};
use crate::engine::game::{Outcome, Side};
use crate::engine::text::count_of;

/// No lead of so few half points passes the test. It is the margin where nearly all pairs were tied.
const LEAST_MARGIN: usize = 5;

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
        let difference = self.difference.round() as i64;
        // An end that was rounded to 0 would not show which side of it it is on.
        let [low, high] =
            [self.low, self.high].map(|end| end.abs().round().max(1.0).copysign(end) as i64);
        write!(f, "Elo difference: {difference:+} ({low:+} to {high:+}, at 95% confidence).")
    }
}

impl Pairs {
    /// Each share of a pair's points, with its count. One imagined pair at each extreme keeps a run
    /// of equal results from looking certain.
    pub fn regularised_scores(&self) -> [(f64, f64); 5] {
        [0, 1, 2, 3, 4].map(|k| (k as f64 / 4.0, self.by_points[k] as f64 + f64::from(k % 4 == 0)))
    }

    /// An engine may break down just when it is losing. So each end holds even if every forfeited pair
    /// had gone against it.
    pub fn elo(&self) -> Elo {
        let mut opponents = *self;
        opponents.by_points.reverse();
        Elo { difference: self.elo_less(0.0), low: self.least_elo(), high: -opponents.least_elo() }
    }

    /// Where the exact test shows a lead, this is what it leaves of that. Otherwise it is the end of a
    /// score interval, which allows for pairs that were lost outright being too rare to have been seen.
    fn least_elo(mut self) -> f64 {
        self.by_points[0] += self.forfeited;
        let [much_worse, worse, _, better, much_better] = self.by_points;
        let (narrow, wide) = (better + worse, much_better + much_worse);
        let by_chance = greatest_lead_by_chance(narrow, wide).max(LEAST_MARGIN) as f64 + 0.5;
        if self.lead() > by_chance {
            return self.elo_less(by_chance);
        }
        let variance = (narrow + 4 * wide) as f64;
        self.elo_less(by_chance.max(Z * Z + Z * (variance + Z * Z).sqrt()))
    }

    /// In half points.
    fn lead(&self) -> f64 {
        self.by_points.iter().zip(-2..).map(|(&pairs, lead)| pairs as f64 * f64::from(lead)).sum()
    }

    /// The Elo of the player's lead, less a margin. One imagined pair at each extreme keeps it finite.
    fn elo_less(&self, margin: f64) -> f64 {
        let most = 2.0 * (self.played_out() + 2) as f64;
        let lead = (self.lead() - margin).max(0.5 - most);
        ELO * libm::log((most + lead) / (most - lead))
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

    /// Whether the interval leaves 0 out, which is just when the exact test passes.
    pub fn verdict(&self) -> Verdict {
        match self.elo() {
            elo if elo.low > 0.0 => Verdict::Stronger,
            elo if elo.high < 0.0 => Verdict::Weaker,
            _ => Verdict::Undecided,
        }
    }

    /// The verdict and its grounds, about players with these names.
    pub fn sentence(&self, player: impl fmt::Display, opponent: impl fmt::Display) -> String {
        let [much_worse, worse, tied, better, much_better] = self.by_points;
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
            "{verdict}: of {} of games it did better in {}, worse in {} and the same in {tied}.{forfeits}",
            count_of(self.played_out(), "distinct pair"),
            better + much_better,
            worse + much_worse
        )
    }
}
