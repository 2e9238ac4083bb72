//! What one cell says about the advantage.

use std::fmt;

use crate::arena::Tally;
use crate::arena::interval::{leader, share};
use crate::engine::game::Side;
use crate::engine::text::count_of;

/// With fewer distinct games than this, nothing is concluded.
const FEWEST_GAMES: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// This many games were forfeited, and nothing is concluded.
    Forfeited(usize),
    TooFewGames,
    /// No game was won. That is no balance of chances, and is never called one.
    Drawn,
    /// Most games were drawn; of the rest, this side won more, at 95% confidence.
    MostlyDrawn(Option<Side>),
    /// This side won more, at 95% confidence.
    Ahead(Side),
    /// Each side is shown to win about half of the decided games, though perhaps this one more.
    Even(Option<Side>),
    TooClose,
}

impl Standing {
    pub fn of(tally: &Tally) -> Self {
        let decided = tally.decided();
        let wins = [(Side::Tigers, tally.tigers), (Side::Children, tally.children)];
        let leader = leader(wins, tally.distinct_games, tally.games);
        match leader {
            _ if tally.forfeits() > 0 => Self::Forfeited(tally.forfeits()),
            _ if tally.distinct_games < FEWEST_GAMES => Self::TooFewGames,
            _ if decided == 0 => Self::Drawn,
            _ if tally.draws() > decided => Self::MostlyDrawn(leader),
            Some(side) => Self::Ahead(side),
            None => Self::TooClose,
        }
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Forfeited(count) => {
                let games = count_of(count, "game");
                write!(f, "nothing is concluded, since {games} ended in a forfeit")
            }
            Self::TooFewGames => f.write_str("there are too few distinct games to tell"),
            Self::Drawn => f.write_str("every game is drawn"),
            Self::MostlyDrawn(None) => f.write_str("most games are drawn"),
            Self::MostlyDrawn(Some(side)) => {
                write!(f, "most games are drawn, and the {side} win more of the rest")
            }
            Self::Ahead(side) => write!(f, "the {side} have the advantage"),
            Self::Even(None) => f.write_str("the game is even"),
            Self::Even(Some(side)) => {
                write!(f, "the game is nearly even, with the {side} a little ahead")
            }
            Self::TooClose => f.write_str("neither side is shown to be ahead"),
        }
    }
}

/// The share of the decided games that went to the side that won fewer, if at least half of the
/// games were decided and they are enough to go by.
pub fn evenness(tally: &Tally) -> Option<f64> {
    let is_evidence =
        !matches!(Standing::of(tally), Standing::Forfeited(_) | Standing::TooFewGames);
    let fewer = tally.tigers.min(tally.children);
    (is_evidence && tally.decided() >= tally.draws()).then(|| share(fewer, tally.decided()))
}
