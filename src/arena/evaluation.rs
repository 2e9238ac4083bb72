//! One player against another on both sides, with the sides kept apart.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::interval::{counted, leader, share};
use super::{Played, Schedule, Tally, play};
use crate::game::{Rules, Side};
use crate::player::Player;
use crate::{Result, Stop};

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
}

/// Plays `games` games on each side, from seeded random openings.
///
/// ```
/// use laohu::{Player, evaluate, game::Rules};
///
/// let rules = Rules::default();
/// let player = Player::load("heuristic:depth=2", &rules)?;
/// let result = evaluate(&player, &Player::load("random", &rules)?, &rules, 10, 1)?;
/// assert_eq!(result.as_tigers.wins, 10);
/// # Ok::<(), laohu::Error>(())
/// ```
///
/// # Errors
/// If an outside engine cannot be started, or tables cannot be read.
pub fn evaluate(
    player: &Player,
    opponent: &Player,
    rules: &Rules,
    games: usize,
    seed: u64,
) -> Result<Evaluation> {
    let played =
        Schedule::new(*rules, games, seed).both_sides(player, opponent, &Stop::default())?;
    Ok(Evaluation::of(&played))
}

impl Schedule {
    /// The games with `player` as tigers, and those with it as children.
    pub fn both_sides(
        &self,
        player: &Player,
        opponent: &Player,
        stop: &Stop,
    ) -> Result<[Vec<Played>; 2]> {
        let (as_tigers, as_children) = rayon::join(
            || play(player, opponent, self, stop),
            || play(opponent, player, self, stop),
        );
        Ok([as_tigers?, as_children?])
    }
}

impl Score {
    fn of(games: &[Played], side: Side) -> Self {
        let tally = Tally::of(games);
        let (wins, losses) = (tally.wins(side), tally.wins(side.opponent()));
        Self {
            wins,
            losses,
            repetitions: tally.repetitions,
            move_limits: tally.move_limits,
            mean_plies: tally.mean_plies,
            games: tally.games,
            distinct_games: tally.distinct_games,
            win_interval: tally.interval(wins),
            loss_interval: tally.interval(losses),
        }
    }

    /// From 0 to 1, with a draw as a half.
    pub(crate) fn points(&self) -> f64 {
        0.5 + (share(self.wins, self.games) - share(self.losses, self.games)) / 2.0
    }
}

impl Evaluation {
    pub(crate) fn of([as_tigers, as_children]: &[Vec<Played>; 2]) -> Self {
        Self {
            as_tigers: Score::of(as_tigers, Side::Tigers),
            as_children: Score::of(as_children, Side::Children),
        }
    }

    pub(crate) const fn side(&self, side: Side) -> &Score {
        match side {
            Side::Tigers => &self.as_tigers,
            Side::Children => &self.as_children,
        }
    }

    /// Whether the player wins more games than it loses, at 95% confidence.
    pub(crate) fn verdict(&self) -> String {
        let both = |count: fn(&Score) -> usize| count(&self.as_tigers) + count(&self.as_children);
        let (wins, losses) = (both(|score| score.wins), both(|score| score.losses));
        if wins + losses == 0 {
            return "Every game was drawn, so neither player was shown to be stronger.".into();
        }
        let rivals = [("stronger,", wins), ("weaker,", losses)];
        let verdict = leader(rivals, both(|score| score.distinct_games), both(|score| score.games));
        let verdict = verdict.unwrap_or("too close to call");
        format!("Over both sides, {wins} won and {losses} lost: {verdict} at 95% confidence.")
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "as        wins (95%)       losses (95%)     repetitions  move limits  mean plies  distinct"
        )?;
        for side in Side::BOTH {
            let score = self.side(side);
            writeln!(
                f,
                "{side:<10}{:<17}{:<17}{:<13}{:<13}{:<12.1}{} of {}",
                counted(score.wins, score.win_interval),
                counted(score.losses, score.loss_interval),
                score.repetitions,
                score.move_limits,
                score.mean_plies,
                score.distinct_games,
                score.games
            )?;
        }
        f.write_str(&self.verdict())
    }
}
