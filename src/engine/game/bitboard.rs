//! Sets of points, and the questions that the rules ask about them.

use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use bytemuck::{Pod, Zeroable};

use super::board::{Direction, POINTS, Point};

/// A set of points, with bit 5 × (rank − 1) + file for each. `!` gives the rest of the board.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Bitboard(pub u32);

impl Bitboard {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self((1 << POINTS) - 1);
    pub const HOMES: Self = Self::rank(0);
    /// Ranks 2 to 5.
    pub const FIELD: Self = Self(Self::ALL.0 & !Self::HOMES.0);
    /// Ranks 3 to 5, where tigers are placed.
    pub const TIGER_RANKS: Self = Self(Self::FIELD.0 & !Self::rank(1).0);
    /// The points that would be dark on a chessboard whose `a1` is light.
    pub const DARK: Self = Self(0xaa_aaaa);

    /// Ranks are counted from 0.
    pub const fn rank(rank: u8) -> Self {
        Self(0b11111 << (5 * rank))
    }

    /// Files are counted from 0.
    pub const fn file(file: u8) -> Self {
        Self(0x10_8421 << file)
    }

    #[inline]
    pub const fn of(point: Point) -> Self {
        Self(1 << point.0)
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub const fn contains(self, point: Point) -> bool {
        self.intersects(Self::of(point))
    }

    #[inline]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub const fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    #[inline]
    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    #[inline]
    pub const fn without_lowest(self) -> Self {
        Self(self.0 & self.0.wrapping_sub(1))
    }

    /// The members, lowest first.
    #[inline]
    pub fn points(mut self) -> impl Iterator<Item = Point> {
        std::iter::from_fn(move || {
            let lowest = (!self.is_empty()).then(|| Point(self.0.trailing_zeros() as u8));
            self = self.without_lowest();
            lowest
        })
    }

    /// Moves every point one step. Those that would leave the board vanish.
    #[inline]
    pub const fn shifted(self, way: Direction) -> Self {
        Self(match way {
            Direction::Right => (self.0 & !Self::file(4).0) << 1,
            Direction::Left => (self.0 & !Self::file(0).0) >> 1,
            Direction::Up => (self.0 << 5) & Self::ALL.0,
            Direction::Down => self.0 >> 5,
        })
    }

    /// The points from which one step in this direction leads into the set.
    #[inline]
    pub const fn reached_by(self, way: Direction) -> Self {
        self.shifted(way.opposite())
    }

    /// Every point that is one step from a member.
    #[inline]
    pub fn neighbours(self) -> Self {
        Direction::ALL.into_iter().map(|way| self.shifted(way)).collect()
    }

    /// With left and right swapped.
    #[inline]
    pub const fn mirrored(self) -> Self {
        let (a, b, c) = (Self::file(0).0, Self::file(1).0, Self::file(2).0);
        Self((self.0 & a) << 4 | (self.0 & b) << 2 | self.0 & c | self.0 >> 2 & b | self.0 >> 4 & a)
    }

    /// Whether three tigers here stand in the fixed triangle: `b4` with two of `a4`, `a5` and `b5`,
    /// or the mirror of that.
    #[inline]
    pub const fn is_fixed_triangle(self) -> bool {
        const SHIELD: Bitboard = Bitboard(1 << 16);
        const CORNER: Bitboard = Bitboard(SHIELD.0 | 1 << 15 | 1 << 20 | 1 << 21);
        let left = self.intersects(SHIELD) && self.is_within(CORNER);
        let right = self.intersects(SHIELD.mirrored()) && self.is_within(CORNER.mirrored());
        (left || right) && self.count() == 3
    }

    /// Every way to choose `count` of the members.
    pub fn subsets(self, count: u8) -> Vec<Self> {
        if count == 0 {
            return vec![Self::EMPTY];
        }
        let with_highest = |point: Point| {
            let lower = Self(self.0 & ((1 << point.0) - 1)).subsets(count - 1);
            lower.into_iter().map(move |rest| rest | Self::of(point))
        };
        self.points().flat_map(with_highest).collect()
    }

    /// The members' names, such as `b4`.
    pub fn names(self) -> Vec<String> {
        self.points().map(|point| point.to_string()).collect()
    }
}

/// No point makes the empty set.
impl From<Option<Point>> for Bitboard {
    #[inline]
    fn from(point: Option<Point>) -> Self {
        point.map_or(Self::EMPTY, Self::of)
    }
}

/// The union.
impl FromIterator<Self> for Bitboard {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::EMPTY, BitOr::bitor)
    }
}

impl BitAnd for Bitboard {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Bitboard {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitXor for Bitboard {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl BitOrAssign for Bitboard {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitXorAssign for Bitboard {
    #[inline]
    fn bitxor_assign(&mut self, other: Self) {
        self.0 ^= other.0;
    }
}

impl Not for Bitboard {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}
