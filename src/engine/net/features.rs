//! What the network is told about a position. Every feature is 0 or 1, and follows from the raw
//! board by matrix products and element-wise operations, as the exported graph needs.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use crate::engine::game::board::POINTS;

use crate::engine::game::{Bitboard, MAX_CHILDREN, Position, Side};

/// One feature for each number of children, from 0.
pub const COUNTS: usize = MAX_CHILDREN as usize + 1;
/// No position has more features that are 1.
pub const MOST_ACTIVE: usize = 128;

// Where each group starts. The first four have one feature for each point.
pub const TIGERS: usize = 0;
pub const CHILDREN: usize = 25;
pub const THREATENED: usize = 50;
pub const TIGER_ROOM: usize = 75;
/// For heights 2 to 5 in turn, the homes that hold at least that many.
pub const STACKS: usize = 100;
pub const TIGERS_TO_MOVE: usize = 120;
pub const CHILD_COUNT: usize = 121;
/// The number of children again, in odd positions only.
pub const ODD_CHILD_COUNT: usize = CHILD_COUNT + COUNTS;
/// For even positions and then for odd ones: each tiger's point, by each child's point.
pub const PAIRS: usize = ODD_CHILD_COUNT + COUNTS;

/// The indices of the features that are 1.
pub type Active = ArrayVec<u16, MOST_ACTIVE>;

/// A set of features. A model names the one that it takes, so a set never changes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Features {
    /// The pieces, the threats, the tigers' room and the number of children.
    #[default]
    Board,
    /// Those, and every pair of a tiger and a child. Even and odd positions are in effect two
    /// games, so each kind has pairs of its own.
    Pairs,
}

impl Features {
    pub const NAMES: [(&str, Self); 2] = [("board", Self::Board), ("pairs", Self::Pairs)];

    pub const fn count(self) -> usize {
        match self {
            Self::Board => ODD_CHILD_COUNT,
            Self::Pairs => PAIRS + 2 * POINTS * POINTS,
        }
    }

    #[inline(always)]
    pub fn active(self, position: &Position) -> Active {
        let mut active = Active::new();
        let mut add = |start: usize, set: Bitboard| {
            set.points().for_each(|point| active.push((start + point.index()) as u16));
        };
        let stacks =
            (0..4).map(|level| Bitboard(position.homes_with(level + 2).0 << (5 * level))).collect();
        add(TIGERS, position.tigers());
        add(CHILDREN, position.children());
        add(THREATENED, position.threatened());
        add(TIGER_ROOM, position.tiger_room());
        add(STACKS, stacks);
        add(TIGERS_TO_MOVE, Bitboard((position.to_move() == Side::Tigers).into()));
        add(CHILD_COUNT, Bitboard(1 << position.child_count()));
        if self == Self::Pairs {
            let is_odd = position.is_odd();
            add(ODD_CHILD_COUNT, Bitboard(u32::from(is_odd) << position.child_count()));
            for tiger in position.tigers().points() {
                let row = usize::from(is_odd) * POINTS + tiger.index();
                add(PAIRS + row * POINTS, position.children());
            }
        }
        active
    }
}
