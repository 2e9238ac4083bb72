//! Sets of the 300 places for two tigers, with the tigers' moves as shifts of whole words.
//!
//! Take the board as a torus. A pair is then a point and the offset to its partner, and the pairs
//! with one offset are a set of points. Of an offset and its opposite only one is needed, which
//! leaves 12 words of 25 bits.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, Zeroable};

use crate::engine::game::Bitboard;
use crate::engine::game::board::{Direction, POINTS, Point};

/// The stored offsets, as files to the right and ranks up.
const OFFSETS: [(usize, usize); 12] = [
    (1, 0),
    (2, 0),
    (0, 1),
    (1, 1),
    (2, 1),
    (3, 1),
    (4, 1),
    (0, 2),
    (1, 2),
    (2, 2),
    (3, 2),
    (4, 2),
];

/// For each stored offset, the point that it leads to from each point.
const PARTNERS: [[Point; POINTS]; 12] = {
    let (mut partners, mut index) = ([[Point(0); POINTS]; 12], 0);
    while index < 12 * POINTS {
        let ((right, up), point) = (OFFSETS[index / POINTS], index % POINTS);
        partners[index / POINTS][point] =
            Point(((point / 5 + up) % 5 * 5 + (point + right) % 5) as u8);
        index += 1;
    }
    partners
};

#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct TigerPairs(pub [Bitboard; 12]);

/// Pairs in which it matters which tiger is which: for each offset, by rank and file, the points
/// of the first tiger.
#[derive(Clone, Copy, Default)]
pub struct Ordered([[Bitboard; 5]; 5]);

/// The points from which an offset leads into `set`.
#[inline(always)]
const fn behind(Bitboard(set): Bitboard, right: usize, up: usize) -> Bitboard {
    let (staying, all) = (Bitboard::file(0).0 * (0b11111 >> right), Bitboard::ALL.0);
    let set = (set >> right) & staying | (set << (5 - right)) & !staying & all;
    Bitboard((set >> (5 * up) | set << (25 - 5 * up)) & all)
}

const fn opposite(distance: usize) -> usize {
    (5 - distance) % 5
}

/// Repeats a statement for each stored offset, so that every shift is by a constant.
macro_rules! for_each_offset {
    (|$word:ident, $right:ident, $up:ident| $body:expr) => {
        for_each_offset!(|$word, $right, $up| $body; 0 1 2 3 4 5 6 7 8 9 10 11)
    };
    (|$word:ident, $right:ident, $up:ident| $body:expr; $($index:literal)*) => {{
        $(let ($word, ($right, $up)) = ($index, OFFSETS[$index]); $body;)*
    }};
}

impl TigerPairs {
    pub const NONE: Self = Self([Bitboard::EMPTY; 12]);

    /// Both tigers on points of `set`.
    pub fn within(set: Bitboard) -> Self {
        let mut pairs = Self::NONE;
        for_each_offset!(|word, right, up| pairs.0[word] = set & behind(set, right, up));
        pairs
    }

    pub fn contains(&self, tigers: Bitboard) -> bool {
        *self & Self::within(tigers) != Self::NONE
    }

    /// The pairs that pass a test, which sees each once.
    #[inline]
    pub fn filter(mut self, mut keep: impl FnMut(Point, Point) -> bool) -> Self {
        for (word, partners) in self.0.iter_mut().zip(&PARTNERS) {
            let kept = |first: Point| u32::from(keep(first, partners[first.index()])) << first.0;
            *word = word.points().map(kept).map(Bitboard).collect();
        }
        self
    }

    /// The points of one of the pairs.
    pub fn any(self) -> Option<Bitboard> {
        let in_word = |(word, partners): (&Bitboard, &[Point; POINTS])| {
            let first = word.points().next()?;
            Some(Bitboard::of(first) | Bitboard::of(partners[first.index()]))
        };
        self.0.iter().zip(&PARTNERS).find_map(in_word)
    }

    pub fn count(&self) -> u64 {
        bytemuck::cast::<_, [u64; 6]>(*self).iter().map(|word| u64::from(word.count_ones())).sum()
    }

    #[inline]
    pub fn mirrored(self) -> Self {
        let w = self.0.map(Bitboard::mirrored);
        // Within a rank, the partner ends up on the other side, and becomes the first.
        let [one, two] = [behind(w[0], 1, 0), behind(w[1], 2, 0)];
        Self([one, two, w[2], w[6], w[5], w[4], w[3], w[7], w[11], w[10], w[9], w[8]])
    }

    #[inline]
    pub fn ordered(self) -> Ordered {
        let mut both = Ordered::default();
        for_each_offset!(|word, right, up| {
            both.0[up][right] = self.0[word];
            both.0[opposite(up)][opposite(right)] =
                behind(self.0[word], opposite(right), opposite(up));
        });
        both
    }

    /// The pairs from which one tiger's step leads into this set.
    #[inline]
    pub fn before_a_step(self) -> Self {
        let (after, mut before) = (self.ordered(), Ordered::default());
        before.add_moves(&after, Direction::Right, 1, Bitboard::ALL);
        before.add_moves(&after, Direction::Left, 1, Bitboard::ALL);
        before.add_moves(&after, Direction::Up, 1, Bitboard::ALL);
        before.add_moves(&after, Direction::Down, 1, Bitboard::ALL);
        before.unordered()
    }
}

impl Ordered {
    /// Adds the pairs whose first tiger gets into `after` by going `distance` points in one
    /// direction, to a point among `landings`.
    #[inline(always)]
    pub fn add_moves(&mut self, after: &Self, way: Direction, distance: usize, landings: Bitboard) {
        // The partner stays put, so its offset shrinks by the move.
        let (right, up) = match way {
            Direction::Right => (opposite(distance), 0),
            Direction::Left => (distance, 0),
            Direction::Up => (0, opposite(distance)),
            Direction::Down => (0, distance),
        };
        for rank in 0..5 {
            for file in 0..5 {
                let landed = after.0[(rank + up) % 5][(file + right) % 5] & landings;
                self.0[rank][file] |= (0..distance).fold(landed, |set, _| set.reached_by(way));
            }
        }
    }

    #[inline]
    pub fn unordered(&self) -> TigerPairs {
        let mut pairs = TigerPairs::NONE;
        for_each_offset!(|word, right, up| {
            pairs.0[word] =
                self.0[up][right] | behind(self.0[opposite(up)][opposite(right)], right, up);
        });
        pairs
    }
}

/// The derived one calls `memcmp`.
impl PartialEq for TigerPairs {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).map(|(&a, b)| a ^ b).collect::<Bitboard>().is_empty()
    }
}

impl BitOr for TigerPairs {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitXor for TigerPairs {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] ^ other.0[word]))
    }
}

impl BitAnd for TigerPairs {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl Not for TigerPairs {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(std::array::from_fn(|word| !self.0[word]))
    }
}
