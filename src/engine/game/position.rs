//! Where the pieces stand, and whose move it is.

use super::board::{Direction, POINTS, Point};
use super::{Bitboard, Side};

/// The pieces and the side to move. It prints as `...../.T.T./...../...../33333 c`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    tigers: Bitboard,
    /// The points with at least one child.
    children: Bitboard,
    /// Three bits for each home: how many children it holds.
    stacks: u16,
    child_count: u8,
    to_move: Side,
}

impl Position {
    /// Children shared evenly among the homes, from the middle outwards, and no tigers.
    pub(crate) fn at_home(children: u8) -> Self {
        let mut position = Self::empty(Side::Tigers);
        for &file in [2, 1, 3, 0, 4].iter().cycle().take(children.into()) {
            position.add_child(Point(file));
        }
        position
    }

    pub(crate) const fn empty(to_move: Side) -> Self {
        Self {
            tigers: Bitboard::EMPTY,
            children: Bitboard::EMPTY,
            stacks: 0,
            child_count: 0,
            to_move,
        }
    }

    /// Whose move it is.
    pub const fn to_move(&self) -> Side {
        self.to_move
    }

    /// How many children are left.
    pub const fn child_count(&self) -> u8 {
        self.child_count
    }

    /// The board as an exported model takes it, `a1` first: −1 a tiger, 0 empty, k children.
    pub fn cells(&self) -> [i8; POINTS] {
        std::array::from_fn(|index| match Point(index as u8) {
            point if self.tigers.contains(point) => -1,
            point => self.children_at(point) as i8,
        })
    }

    pub(crate) const fn tigers(&self) -> Bitboard {
        self.tigers
    }

    pub(crate) const fn children(&self) -> Bitboard {
        self.children
    }

    pub(crate) fn vacant(&self) -> Bitboard {
        !(self.tigers | self.children)
    }

    #[inline]
    pub(crate) const fn children_at(&self, point: Point) -> u8 {
        if point.is_home() {
            (self.stacks >> (3 * point.0)) as u8 & 7
        } else {
            self.children.contains(point) as u8
        }
    }

    /// The homes that hold `height` children or more, for a height from 1 to 7.
    #[inline]
    pub(crate) const fn homes_with(&self, height: u8) -> Bitboard {
        // Spread the counts to four bits each, so that adding 8 − height carries into the fourth.
        let s = self.stacks as u32;
        let spread =
            s & 7 | (s & 0o70) << 1 | (s & 0o700) << 2 | (s & 0o7000) << 3 | (s >> 12) << 16;
        let sums = spread + (8 - height as u32) * 0x11111;
        Bitboard(sums >> 3 & 1 | sums >> 6 & 2 | sums >> 9 & 4 | sums >> 12 & 8 | sums >> 15 & 16)
    }

    /// The empty points next to a tiger.
    #[inline]
    pub(crate) fn tiger_room(&self) -> Bitboard {
        self.tigers.neighbours() & self.vacant()
    }

    /// The children next to a tiger, with an empty point beyond.
    #[inline]
    pub(crate) fn threatened(&self) -> Bitboard {
        let exposed = |way: Direction| self.tigers.shifted(way) & self.vacant().reached_by(way);
        Direction::ALL.into_iter().map(exposed).collect::<Bitboard>() & self.children
    }

    /// How far the children have come: the sum of their ranks above the first.
    #[inline]
    pub(crate) fn advance(&self) -> u32 {
        // Each rank's height in binary, which takes three counts in place of four.
        let on = |ranks: Bitboard| (self.children & ranks).count();
        let rank = Bitboard::rank;
        on(rank(1) | rank(3)) + 2 * on(rank(2) | rank(3)) + 4 * on(rank(4))
    }

    /// Colour the points like a chessboard, count the pieces on the dark ones, and add 1 if the
    /// tigers are to move. This is whether that sum is odd, which only a capture can change.
    #[inline]
    pub(crate) fn is_odd(&self) -> bool {
        let singles = (self.tigers | self.children & Bitboard::FIELD) & Bitboard::DARK;
        let stacked = self.children_at(Point(1)) + self.children_at(Point(3));
        let tigers_to_move = matches!(self.to_move, Side::Tigers);
        (singles.count() + stacked as u32 + tigers_to_move as u32) % 2 == 1
    }

    pub(crate) const fn with_tigers(self, tigers: Bitboard) -> Self {
        Self { tigers, ..self }
    }

    pub(crate) const fn with_to_move(self, to_move: Side) -> Self {
        Self { to_move, ..self }
    }

    #[inline]
    pub(crate) fn add_child(&mut self, point: Point) {
        if point.is_home() {
            self.stacks += 1 << (3 * point.0);
        }
        self.children |= Bitboard::of(point);
        self.child_count += 1;
    }

    #[inline]
    pub(super) fn remove_child(&mut self, point: Point) {
        if point.is_home() {
            self.stacks -= 1 << (3 * point.0);
        }
        if !point.is_home() || self.children_at(point) == 0 {
            self.children ^= Bitboard::of(point);
        }
        self.child_count -= 1;
    }

    /// Whether one move that eats nobody might give that position. It is a quick test, which errs on the
    /// side of yes.
    #[inline]
    pub(crate) fn may_step_to(&self, other: &Self) -> bool {
        let changed = self.tigers ^ other.tigers | self.children ^ other.children;
        (self.to_move != other.to_move) & changed.without_lowest().without_lowest().is_empty()
    }

    pub(crate) const fn mirrored(self) -> Self {
        let s = self.stacks;
        Self {
            tigers: self.tigers.mirrored(),
            children: self.children.mirrored(),
            stacks: (s & 7) << 12 | (s & 0o70) << 6 | s & 0o700 | (s >> 6) & 0o70 | s >> 12,
            ..self
        }
    }

    /// The whole position in 61 bits: tigers, children off the homes, stacks, side to move.
    #[inline]
    pub(crate) const fn key(&self) -> u64 {
        self.tigers.0 as u64
            | (self.children.0 as u64 >> 5) << 25
            | (self.stacks as u64) << 45
            | (self.to_move as u64) << 60
    }

    /// The key, mixed so that its high bits make a hash.
    #[inline]
    pub(crate) const fn mixed_key(&self) -> u64 {
        self.key().wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    pub(crate) fn from_key(key: u64) -> Self {
        let to_move = if key >> 60 & 1 == 0 { Side::Tigers } else { Side::Children };
        let stacks = (key >> 45) as u16 & 0x7fff;
        let mut position = Self { stacks, ..Self::empty(to_move) };
        let in_the_field = Bitboard((key >> 20) as u32) & Bitboard::FIELD;
        let at_home: u8 = Bitboard::HOMES.points().map(|home| position.children_at(home)).sum();
        position.children = in_the_field | position.homes_with(1);
        position.child_count = in_the_field.count() as u8 + at_home;
        position.with_tigers(Bitboard(key as u32) & Bitboard::ALL)
    }
}
