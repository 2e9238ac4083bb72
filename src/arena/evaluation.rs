//! One player against another on both sides, with the sides kept apart.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Tally;
use super::interval::{counted, share};
use super::pairs::{Elo, Pairs, Verdict};
use crate::engine::game::Side;
use crate::engine::text::{aligned, count_of};

/// A player's results on one side.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Score {
    /// Games won.
    pub wins: usize,
    /// Games lost.
    pub losses: usize,
    /// Games drawn by repetition.
    pub repetitions: usize,
    /// Games drawn by the move limit.
    pub move_limits: usize,
    /// Games in which either player broke down. They count as nothing else, and shares and means
    /// are of the other games.
    #[serde(default)]
    pub forfeits: usize,
    /// Those of the forfeits that were this player's.
    #[serde(default)]
    pub own_forfeits: usize,
    /// The games' mean length.
    pub mean_plies: f64,
    /// Games played.
    pub games: usize,
    /// Games that differ in at least one move. Only these narrow the intervals.
    pub distinct_games: usize,
    /// The 95% interval for the share of games won.
    pub win_interval: [f64; 2],
    /// The 95% interval for the share of games lost.
    pub loss_interval: [f64; 2],
}

/// A player's results on each side. It prints as a table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The results with the tigers.
    pub as_tigers: Score,
    /// The results with the children.
    pub as_children: Score,
    #[serde(default)]
    pub(crate) pairs: Pairs,
    #[serde(default)]
    pub(crate) verdict: Verdict,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) elo: Option<Elo>,
}

impl Score {
    fn of(tally: &Tally, side: Side) -> Self {
        let (wins, losses) = (tally.wins(side), tally.wins(side.opponent()));
        Self {
            wins,
            losses,
            repetitions: tally.repetitions,
            move_limits: tally.move_limits,
            forfeits: tally.forfeits(),
            own_forfeits: [tally.tigers_forfeits, tally.children_forfeits][side as usize],
            mean_plies: tally.mean_plies,
            games: tally.games,
            distinct_games: tally.distinct_games,
            win_interval: tally.interval(wins),
            loss_interval: tally.interval(losses),
        }
    }

    /// Its points in percent, unless no game was played out.
    pub(crate) fn percent(&self) -> Option<f64> {
        (self.played_out() > 0).then(|| 100.0 * self.points())
    }

    /// From 0 to 1, with a draw as a half.
    pub(crate) fn points(&self) -> f64 {
        0.5 + (share(self.wins, self.played_out()) - share(self.losses, self.played_out())) / 2.0
    }

    pub(crate) const fn played_out(&self) -> usize {
        self.games.saturating_sub(self.forfeits)
    }

    /// Won, drawn and lost, and then any forfeits: `12-3-0`.
    pub(crate) fn record(&self) -> String {
        let (Self { wins, losses, .. }, draws) = (self, self.repetitions + self.move_limits);
        match self.forfeits {
            0 => format!("{wins}-{draws}-{losses}"),
            forfeits => format!("{wins}-{draws}-{losses} +{}", count_of(forfeits, "forfeit")),
        }
    }
}

impl Evaluation {
    pub(crate) fn of([as_tigers, as_children]: &[Tally; 2], pairs: Pairs) -> Self {
        Self {
            as_tigers: Score::of(as_tigers, Side::Tigers),
            as_children: Score::of(as_children, Side::Children),
            pairs,
            verdict: pairs.verdict(),
            elo: Some(pairs.elo()),
        }
    }

    pub(crate) const fn side(&self, side: Side) -> &Score {
        match side {
            Side::Tigers => &self.as_tigers,
            Side::Children => &self.as_children,
        }
    }

    /// The table, without the verdict.
    pub(crate) fn table(&self) -> String {
        let row = |side: Side| {
            let score @ Score { repetitions, move_limits, forfeits, mean_plies, .. } =
                self.side(side);
            let wins = counted(score.wins, score.win_interval);
            let losses = counted(score.losses, score.loss_interval);
            let distinct = format!("{} of {}", score.distinct_games, score.games);
            format!(
                "{side}\t{wins}\t{losses}\t{repetitions}\t{move_limits}\t{forfeits}\t{mean_plies:.1}\t{distinct}"
            )
        };
        let headings = "as\twins (95%)\tlosses (95%)\trepetitions\tmove limits\tforfeits\tmean plies\tdistinct";
        aligned(headings, Side::BOTH.map(row))
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.table(), self.pairs.sentence("The player", "its opponent"))
    }
}
