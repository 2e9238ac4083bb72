//! Why a move is not allowed.

use std::fmt;

use serde::Serialize;

use super::board::{Direction, Point};
use super::{Bitboard, Move, Position, Rules, Side};

/// A move that could not be played.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The rules do not allow the move.
    #[error("`{chosen}` cannot be played in {position}: {objection}")]
    Refused {
        /// The move.
        chosen: Move,
        /// Where it was tried.
        position: Position,
        /// What is wrong with it.
        objection: Objection,
    },
    /// No legal move has this number.
    #[error("action {action} is no legal move in {position}")]
    NoSuchAction {
        /// The number.
        action: usize,
        /// Where it was tried.
        position: Position,
    },
}

impl From<IllegalMove> for crate::Error {
    fn from(error: IllegalMove) -> Self {
        Self::Input(error.to_string())
    }
}

/// What is wrong with a move. It prints as a sentence for the player.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is explained by the sentence that it prints as")]
pub enum Objection {
    Unreadable,
    GameOver,
    PlaceFirst,
    AllPlaced,
    PlacementPoint,
    NotYourPiece,
    Occupied,
    HomeFull,
    TooFar,
    NothingToJump,
    StackProtected,
    FixedTriangle,
    MustCapture,
    NoRetreat,
}

impl Position {
    /// What is wrong with a move that is not legal. A placement comes from nowhere.
    pub(crate) fn objection(&self, from: Option<Point>, to: Point, rules: &Rules) -> Objection {
        let is_vacant = self.vacant().contains(to);
        let from = match (from, self.is_setting_up(rules)) {
            (None, false) => return Objection::AllPlaced,
            (None, true) if !is_vacant => return Objection::Occupied,
            (None, true) if !rules.placement_points().contains(to) => {
                return Objection::PlacementPoint;
            }
            (None, true) => return Objection::FixedTriangle,
            (Some(_), true) => return Objection::PlaceFirst,
            (Some(from), false) => Bitboard::of(from),
        };
        let is_tiger = self.to_move() == Side::Tigers;
        let is_step = Direction::ALL.into_iter().any(|way| from.shifted(way) == Bitboard::of(to));
        let jump = Direction::ALL
            .into_iter()
            .find(|&way| is_tiger && from.shifted(way).shifted(way) == Bitboard::of(to));
        match jump.map(|way| from.shifted(way)) {
            _ if !from.intersects(if is_tiger { self.tigers() } else { self.children() }) => {
                Objection::NotYourPiece
            }
            None if !is_step => Objection::TooFar,
            _ if !is_tiger
                && (from & !rules.may_retreat()).shifted(Direction::Down) == Bitboard::of(to) =>
            {
                Objection::NoRetreat
            }
            _ if !is_tiger && to.is_home() && self.children_at(to) > 0 => Objection::HomeFull,
            _ if !is_vacant => Objection::Occupied,
            Some(over) if !over.intersects(self.children()) => Objection::NothingToJump,
            Some(over) if !over.intersects(self.prey(rules)) => Objection::StackProtected,
            _ if rules.forbids(self.tigers() ^ from | Bitboard::of(to)) => Objection::FixedTriangle,
            _ => Objection::MustCapture,
        }
    }
}

impl fmt::Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unreadable => "write a step as b4b3, a jump as b3b1, and a placement as T@b4",
            Self::GameOver => "the game is over",
            Self::MustCapture => "under these rules a tiger who can eat must eat",
            Self::NoRetreat => "under these rules a child may not step back there",
            Self::PlaceFirst => "the tigers must be placed first, as in T@b4",
            Self::AllPlaced => "all the tigers are placed",
            Self::PlacementPoint => {
                "tigers start on ranks 3 to 5, or on the points that the rules fix"
            }
            Self::NotYourPiece => "the side to move has no piece there",
            Self::Occupied => "that point is taken",
            Self::HomeFull => "that home is full",
            Self::TooFar => "a piece goes one step along a line, and only a tiger jumps",
            Self::NothingToJump => "there is no child to jump over",
            Self::StackProtected => "a stack cannot be jumped under these rules",
            Self::FixedTriangle => "it would make the forbidden fixed triangle",
        })
    }
}
