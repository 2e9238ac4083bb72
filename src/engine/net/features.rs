//! What the network is told about a position and its rules. Every feature is 0 or 1, and follows from
//! the raw board by matrix products and element-wise operations, as the exported graph needs.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use crate::engine::game::board::POINTS;
use crate::engine::game::{ACTIONS, MAX_CHILDREN, Move, Position, Retreat, Rules, Side};

/// One for each number of children, from 0.
pub const COUNTS: usize = MAX_CHILDREN as usize + 1;
/// How many values [`stage`] has, and how many [`value_head`] has.
pub const STAGES: usize = 2 * COUNTS;
pub const VALUE_HEADS: usize = 4 * STAGES;
/// A bucket for each point of a tiger: in even positions, and then in odd ones.
pub const BUCKETS: usize = 2 * POINTS;
/// No position has more features that are 1.
pub const MOST_ACTIVE: usize = 128;

// Where each group of features starts. The buckets come first, each with a feature for a child on each
// point. At the tiger's own point, that feature is always 1.
/// For each point: its child has a tiger next to it, and an empty point beyond.
pub const THREATENED: usize = BUCKETS * POINTS;
/// For heights 2 to 5 in turn, the homes that hold at least that many.
pub const STACKS: usize = THREATENED + POINTS;
pub const STAGE: usize = STACKS + 20;
/// The groups of [`Planes::of_rules`].
pub const RULES: usize = STAGE + STAGES;
const RULE_WIDTHS: [usize; 6] = [6, 5, 5, 6, POINTS, 10];
// Only [`Features::Absolute`] has the rest.
pub const CHILDREN: usize = RULES + 57;
/// For each point: it is empty and next to a tiger.
pub const TIGER_ROOM: usize = CHILDREN + POINTS;
pub const TIGERS_TO_MOVE: usize = TIGER_ROOM + POINTS;
/// Where the features of each word of [`FeatureSet::singles`] start.
const WORDS: [usize; 4] = [THREATENED, STAGE, RULES, CHILDREN];

/// The indices of some features.
pub type FeatureList = ArrayVec<u16, MOST_ACTIVE>;

/// A set of features. A model names the one that it takes, so a set never changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Features {
    /// Of a position and its mirror image, the network only ever sees one, and so has half as much to learn.
    Canonical,
    /// It sees the board as it stands, and some more features. Models before version 5 are read as these.
    Absolute,
}

impl Features {
    pub const fn name(self) -> &'static str {
        ["canonical", "absolute"][self as usize]
    }

    pub const fn count(self) -> usize {
        match self {
            Self::Canonical => CHILDREN,
            Self::Absolute => TIGERS_TO_MOVE + 1,
        }
    }

    /// Whether the network is shown the mirror image. The tigers decide, so a child's move never changes it.
    #[inline(always)]
    pub fn mirrors(self, position: &Position) -> bool {
        self == Self::Canonical && position.tigers().mirrored() < position.tigers()
    }

    /// The position as the network is shown it.
    #[inline(always)]
    pub fn shown(self, position: &Position) -> Position {
        if self.mirrors(position) { position.mirrored() } else { *position }
    }

    /// The output of the policy for a move. Each side has outputs of its own.
    #[inline(always)]
    pub fn policy_output(self, position: &Position, legal: Move) -> usize {
        let shown = if self.mirrors(position) { legal.mirrored() } else { legal };
        ACTIONS * position.to_move() as usize + shown.action()
    }

    #[inline(always)]
    pub fn active(self, position: &Position, rules: &Rules) -> FeatureList {
        self.of(&Planes::new(&self.shown(position)), rules).active()
    }

    /// Each feature beside the buckets is either constant under these rules, or repeats one bit of the
    /// planes. So the exported graph needs only the planes.
    #[inline(always)]
    pub fn of(self, planes: &Planes, rules: &Rules) -> FeatureSet {
        let is_odd = planes.stage >> COUNTS != 0;
        let absolute = planes.children | planes.tiger_room << 25 | planes.tigers_to_move << 50;
        FeatureSet {
            buckets: planes.tigers << (POINTS * usize::from(is_odd)),
            children: planes.children,
            singles: [
                planes.threatened | planes.stacks << POINTS,
                planes.stage,
                planes.of_rules(rules),
                if self == Self::Absolute { absolute } else { 0 },
            ],
        }
    }
}

/// A position as sets of bits, from which all features follow.
#[derive(Clone, Copy, Default)]
pub struct Planes {
    pub tigers: u64,
    pub children: u64,
    pub threatened: u64,
    pub tiger_room: u64,
    pub stacks: u64,
    /// One bit, at the position's [`stage`].
    pub stage: u64,
    pub tigers_to_move: u64,
}

impl Planes {
    #[inline(always)]
    pub fn new(position: &Position) -> Self {
        let stack = |layer: u8| u64::from(position.homes_with(layer + 2).0) << (5 * layer);
        Self {
            tigers: position.tigers().0.into(),
            children: position.children().0.into(),
            threatened: position.threatened().0.into(),
            tiger_room: position.tiger_room().0.into(),
            stacks: stack(0) | stack(1) | stack(2) | stack(3),
            stage: 1 << stage(position),
            tigers_to_move: (position.to_move() == Side::Tigers).into(),
        }
    }

    /// Its [`value_head`].
    #[inline(always)]
    pub const fn value_head(&self) -> usize {
        4 * self.stage.trailing_zeros() as usize
            + 2 * (self.threatened != 0) as usize
            + self.tigers_to_move as usize
    }

    #[inline(always)]
    fn of_rules(&self, rules: &Rules) -> u64 {
        let switches = [
            rules.home_win,
            !rules.jump_stacks,
            rules.ban_fixed_triangle,
            rules.must_capture,
            rules.retreat == Retreat::NotHome,
            rules.retreat == Retreat::Never,
        ];
        let capacity = rules.home_capacity();
        let heights = self.children & 0b11111 | self.stacks << 5;
        let counts = (self.stage | self.stage >> COUNTS) & ((1 << COUNTS) - 1);
        let groups = [
            switches.into_iter().rfold(0, |bits, is_on| bits << 1 | u64::from(is_on)),
            1 << (capacity - 1),
            // The homes that are full.
            heights >> (5 * (capacity - 1)) & 0b11111,
            // How many children can be spared, where that is few.
            counts >> rules.resign_below & 0b11_1111,
            // The captures that are forced.
            self.threatened * u64::from(rules.must_capture),
            // The tigers that are at their goal, or a step from it.
            (self.tigers & 0x3ff) * u64::from(rules.home_win),
        ];
        groups.into_iter().zip(RULE_WIDTHS).rfold(0, |bits, (group, width)| bits << width | group)
    }
}

/// The features that are 1, as bits.
#[derive(Clone, Copy, Default)]
pub struct FeatureSet {
    pub buckets: u64,
    /// The features that are 1 in each of those buckets, beside its tiger's own.
    pub children: u64,
    /// Those outside the buckets.
    pub singles: [u64; WORDS.len()],
}

impl FeatureSet {
    /// Lowest first.
    #[inline(always)]
    pub fn active(&self) -> FeatureList {
        let mut active = FeatureList::new();
        for bucket in bits(self.buckets) {
            list(&mut active, bucket * POINTS, self.children | 1 << (bucket % POINTS));
        }
        self.list_singles_beyond(&Self::default(), &mut active);
        active
    }

    /// Adds the features outside the buckets that this set has and another lacks.
    #[inline(always)]
    pub fn list_singles_beyond(&self, other: &Self, features: &mut FeatureList) {
        for (word, start) in WORDS.into_iter().enumerate() {
            list(features, start, self.singles[word] & !other.singles[word]);
        }
    }
}

/// Adds a feature for each of the word's ones, counted from `start`.
#[inline(always)]
pub fn list(features: &mut FeatureList, start: usize, word: u64) {
    bits(word).for_each(|bit| features.push((start + bit) as u16));
}

/// The places of a word's ones, lowest first.
#[inline(always)]
pub fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// The number of children and the parity, as one index. Only a capture changes it.
#[inline(always)]
pub fn stage(position: &Position) -> usize {
    usize::from(position.child_count()) + COUNTS * usize::from(position.is_odd())
}

/// Positions that are judged alike share a value head: those of one stage, with the same side to move,
/// and either all with a child under threat or all without.
#[inline(always)]
pub fn value_head(position: &Position) -> usize {
    Planes::new(position).value_head()
}
