//! A move, and its number among the network's actions.

use std::fmt;

use arrayvec::ArrayVec;

use super::board::{Direction, Point};

/// Four directions from each point, then a placement on each point.
pub const ACTIONS: usize = 125;
const FIRST_PLACEMENT: u8 = 100;
/// Each of the 40 lines can be taken one way, and the 4 between homes both ways.
pub const MAX_MOVES: usize = 44;

pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// A step, a jump or a tiger's placement. It prints as `b4b3`, `b3b1` or `T@b4`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    action: u8,
    to: Point,
}

impl Move {
    /// A step (`distance` 1) or a jump (2).
    #[inline]
    pub(super) const fn along(from: Point, direction: Direction, distance: i8) -> Self {
        let to = Point(from.0.wrapping_add_signed(distance * direction.offset()));
        Self { action: 4 * from.0 + direction as u8, to }
    }

    #[inline]
    pub(crate) const fn placement(to: Point) -> Self {
        Self { action: FIRST_PLACEMENT + to.0, to }
    }

    /// Its index in a network's policy, from 0 to 124.
    pub const fn action(self) -> usize {
        self.action as usize
    }

    /// The moves as text, in alphabetical order.
    pub(crate) fn names(moves: &[Self]) -> Vec<String> {
        let mut names: Vec<String> = moves.iter().map(Self::to_string).collect();
        crate::engine::order::sort_few(&mut names, |a, b| a < b);
        names
    }

    /// Where the piece stood; nowhere for a placement.
    #[inline]
    pub(crate) const fn from(self) -> Option<Point> {
        if self.action < FIRST_PLACEMENT { Some(Point(self.action / 4)) } else { None }
    }

    pub(crate) const fn to(self) -> Point {
        self.to
    }

    /// The point that a jump passes over.
    #[inline]
    pub(crate) fn eaten(self) -> Option<Point> {
        let (from, to) = (self.from()?.0, self.to.0);
        matches!(from.abs_diff(to), 2 | 10).then_some(Point((from + to) / 2))
    }

    #[inline]
    pub(crate) const fn mirrored(self) -> Self {
        Self { action: Self::mirrored_action(self.action()) as u8, to: self.to.mirrored() }
    }

    #[inline]
    pub(crate) const fn mirrored_action(action: usize) -> usize {
        match (action as u8).checked_sub(FIRST_PLACEMENT) {
            Some(point) => (FIRST_PLACEMENT + Point(point).mirrored().0) as usize,
            // Right and left swap; up and down stay.
            None => 4 * Point(action as u8 / 4).mirrored().index() + [1, 0, 2, 3][action % 4],
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.from() {
            Some(from) => write!(f, "{from}{}", self.to),
            None => write!(f, "T@{}", self.to),
        }
    }
}

impl serde::Serialize for Move {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
