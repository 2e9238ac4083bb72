//! What the network is told about a position. Every feature is 0 or 1, and follows from the raw
//! board by matrix products and element-wise operations, as the exported graph needs.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::rule_features;
use crate::engine::game::board::POINTS;
use crate::engine::game::{MAX_CHILDREN, Position, Rules, Side};

/// One feature for each number of children, from 0.
pub const COUNTS: usize = MAX_CHILDREN as usize + 1;
/// How many values [`phase`] has.
pub const PHASES: usize = 4 * COUNTS;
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

/// See [`rule_features`].
pub const RULES: usize = PAIRS + 2 * POINTS * POINTS;

/// The indices of the features that are 1.
pub type Active = ArrayVec<u16, MOST_ACTIVE>;

/// A set of features. A model names the one that it takes, so a set never changes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Features {
    /// The pieces, the threats, the tigers' room and the number of children.
    #[default]
    Board,
    /// Those, and every pair of a tiger and a child. Even and odd positions are in effect two
    /// games, so each kind has pairs of its own.
    Pairs,
    /// Those, and the rules.
    Rules,
}

impl Features {
    pub const fn name(self) -> &'static str {
        ["board", "pairs", "rules"][self as usize]
    }

    pub const fn count(self) -> usize {
        match self {
            Self::Board => ODD_CHILD_COUNT,
            Self::Pairs => RULES,
            Self::Rules => RULES + rule_features::COUNT,
        }
    }

    #[inline(always)]
    pub fn active(self, position: &Position, rules: &Rules) -> Active {
        self.of(position, position.is_odd(), rules).active()
    }

    /// The parity is given, so that a caller can describe what a position's successors share.
    #[inline(always)]
    pub fn of(self, position: &Position, is_odd: bool, rules: &Rules) -> FeatureSet {
        let stack = |level: u8| position.homes_with(level + 2).0 << (5 * level);
        let mut set = FeatureSet::default();
        set.add(TIGERS, position.tigers().0);
        set.add(CHILDREN, position.children().0);
        set.add(THREATENED, position.threatened().0);
        set.add(TIGER_ROOM, position.tiger_room().0);
        set.add(STACKS, stack(0) | stack(1) | stack(2) | stack(3));
        set.add(TIGERS_TO_MOVE, (position.to_move() == Side::Tigers).into());
        set.add(CHILD_COUNT, 1 << position.child_count());
        if self != Self::Board {
            set.add(ODD_CHILD_COUNT, u32::from(is_odd) << position.child_count());
            set.tigers = u64::from(position.tigers().0) << (POINTS * usize::from(is_odd));
            set.children = position.children().0.into();
        }
        if self == Self::Rules {
            set.of_rules = rule_features::bits(&set, rules);
        }
        set
    }
}

/// The features that are 1, as bits.
#[derive(Clone, Copy, Default)]
pub struct FeatureSet {
    /// A bit for each feature below [`PAIRS`].
    singles: [u64; PAIRS.div_ceil(64)],
    /// Each of these is paired with each child. Those of odd positions come after the others.
    tigers: u64,
    children: u64,
    of_rules: u64,
}

/// A feature, and 1 if it comes on or −1 if it goes off.
pub type Change = (u16, i16);
pub type Changes = ArrayVec<Change, { 2 * MOST_ACTIVE }>;

impl FeatureSet {
    /// Sets a group of features that begins at `start`.
    #[inline(always)]
    fn add(&mut self, start: usize, bits: u32) {
        let (word, shifted) = (start / 64, u128::from(bits) << (start % 64));
        self.singles[word] |= shifted as u64;
        if let Some(next) = self.singles.get_mut(word + 1) {
            *next |= (shifted >> 64) as u64;
        }
    }

    /// The features from `start` on, which must lie below [`PAIRS`].
    #[inline(always)]
    pub fn group(&self, start: usize, count: usize) -> u64 {
        let word = |index: usize| u128::from(self.singles.get(index).copied().unwrap_or(0));
        let both = word(start / 64) | word(start / 64 + 1) << 64;
        (both >> (start % 64)) as u64 & ((1 << count) - 1)
    }

    /// One feature below [`PAIRS`].
    pub fn only(feature: usize) -> Self {
        let mut set = Self::default();
        set.add(feature, 1);
        set
    }

    /// Lowest first.
    #[inline(always)]
    pub fn active(&self) -> Active {
        let mut active = Active::new();
        self.for_each_change(&Self::default(), |(feature, _)| active.push(feature));
        active
    }

    /// Visits what makes this set of an `earlier` one.
    #[inline(always)]
    pub fn for_each_change(&self, earlier: &Self, mut visit: impl FnMut(Change)) {
        let mut compare = |start: usize, now: u64, then: u64| {
            for bit in bits(now ^ then) {
                visit(((start + bit) as u16, 2 * (now >> bit & 1) as i16 - 1));
            }
        };
        for word in 0..self.singles.len() {
            compare(64 * word, self.singles[word], earlier.singles[word]);
        }
        for tiger in bits(self.tigers | earlier.tigers) {
            let paired = |set: &Self| set.children * (set.tigers >> tiger & 1);
            compare(PAIRS + tiger * POINTS, paired(self), paired(earlier));
        }
        compare(RULES, self.of_rules, earlier.of_rules);
    }
}

/// The places of a word's ones, lowest first.
#[inline(always)]
fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// Positions that are judged alike share a phase: the number of children, the parity and the side
/// to move. Each has a value head of its own.
#[inline(always)]
pub fn phase(position: &Position) -> usize {
    4 * usize::from(position.child_count())
        + 2 * usize::from(position.is_odd())
        + usize::from(position.to_move() == Side::Tigers)
}
