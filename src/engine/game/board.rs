//! The 5 × 5 board.

use std::fmt;

/// A set of points, with bit 5 × (rank − 1) + file for each.
pub type Bitboard = u32;

pub const POINTS: usize = 25;
pub const ALL: Bitboard = (1 << POINTS) - 1;
/// Rank 1.
pub const HOMES: Bitboard = 0b11111;
/// Ranks 3 to 5, where tigers are placed.
pub const TIGER_RANKS: Bitboard = ALL & !0x3ff;
pub const FILE_A: Bitboard = 0x108421;
const FILE_E: Bitboard = FILE_A << 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(pub u8);

impl Point {
    pub fn parse(text: &str) -> Option<Self> {
        match *text.as_bytes() {
            [file @ b'a'..=b'e', rank @ b'1'..=b'5'] => Some(Self(5 * (rank - b'1') + file - b'a')),
            _ => None,
        }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        points(ALL)
    }

    pub const fn bit(self) -> Bitboard {
        1 << self.0
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn is_home(self) -> bool {
        self.0 < 5
    }

    pub const fn mirrored(self) -> Self {
        Self(self.0 + 4 - 2 * (self.0 % 5))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.0 % 5), self.0 / 5 + 1)
    }
}

/// In the order that numbers the network's actions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Right,
    Left,
    Up,
    Down,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Right, Self::Left, Self::Up, Self::Down];

    /// Moves every point one step; those that would leave the board vanish.
    #[inline]
    pub const fn shift(self, set: Bitboard) -> Bitboard {
        match self {
            Self::Right => (set & !FILE_E) << 1,
            Self::Left => (set & !FILE_A) >> 1,
            Self::Up => (set << 5) & ALL,
            Self::Down => set >> 5,
        }
    }

    #[inline]
    pub const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    #[inline]
    pub const fn offset(self) -> i8 {
        [1, -1, 5, -5][self as usize]
    }
}

/// The members of a set, lowest first.
#[inline]
pub fn points(mut set: Bitboard) -> impl Iterator<Item = Point> {
    std::iter::from_fn(move || {
        (set != 0).then(|| {
            let lowest = Point(set.trailing_zeros() as u8);
            set &= set - 1;
            lowest
        })
    })
}

/// Every point one step from a member of the set.
#[inline]
pub fn neighbours(set: Bitboard) -> Bitboard {
    Direction::ALL.iter().fold(0, |near, direction| near | direction.shift(set))
}

#[inline]
pub const fn mirrored(set: Bitboard) -> Bitboard {
    (set & FILE_A) << 4
        | (set & FILE_A << 1) << 2
        | set & FILE_A << 2
        | (set >> 2) & FILE_A << 1
        | (set >> 4) & FILE_A
}

/// Whether three tigers stand in the fixed triangle: `b4` with two of `a4`, `a5` and `b5`, or the
/// mirror of that.
#[inline]
pub const fn is_fixed_triangle(tigers: Bitboard) -> bool {
    const SHIELD: Bitboard = 1 << 16;
    const CORNER: Bitboard = SHIELD | 1 << 15 | 1 << 20 | 1 << 21;
    let left = tigers & SHIELD != 0 && tigers & !CORNER == 0;
    let right = tigers & mirrored(SHIELD) != 0 && tigers & !mirrored(CORNER) == 0;
    (left || right) && tigers.count_ones() == 3
}

/// Every way to choose `count` points of a set.
pub fn subsets(set: Bitboard, count: u8) -> Vec<Bitboard> {
    if count == 0 {
        return vec![0];
    }
    let with_highest = |point: Point| {
        let lower = subsets(set & (point.bit() - 1), count - 1);
        lower.into_iter().map(move |rest| rest | point.bit())
    };
    points(set).flat_map(with_highest).collect()
}

/// The points' names: `b4 d4`.
pub fn names(set: Bitboard) -> Vec<String> {
    points(set).map(|point| point.to_string()).collect()
}
