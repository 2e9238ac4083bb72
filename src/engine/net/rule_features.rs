//! What the network is told about the rules. Under any one rule set, each of these features is constant
//! or repeats one of the board's. So they can be folded away, and an exported graph needs none.

use super::features::{CHILD_COUNT, CHILDREN, FeatureSet, STACKS, THREATENED, TIGERS};
use super::{Features, Matrix, Shape, Weights, features};
use crate::engine::game::{Retreat, Rules};

/// The width of each group that [`bits`] has.
const WIDTHS: [usize; 6] = [6, 5, 5, 6, 25, 10];
pub const COUNT: usize = 57;

/// The features that are 1, given those of the board.
#[inline(always)]
pub fn bits(board: &FeatureSet, rules: &Rules) -> u64 {
    let switches = [
        rules.home_win,
        !rules.jump_stacks,
        rules.ban_fixed_triangle,
        rules.must_capture,
        rules.retreat == Retreat::NotHome,
        rules.retreat == Retreat::Never,
    ];
    let capacity = usize::from(rules.home_capacity());
    let full_homes = if capacity == 1 { CHILDREN } else { STACKS + 5 * (capacity - 2) };
    let counts = board.group(CHILD_COUNT, features::COUNTS);
    let groups = [
        switches.into_iter().rfold(0, |bits, is_on| bits << 1 | u64::from(is_on)),
        1 << (capacity - 1),
        board.group(full_homes, 5),
        // How many children can be spared, where that is few.
        counts >> rules.resign_below & 0b11_1111,
        // The captures that are forced.
        board.group(THREATENED, 25) * u64::from(rules.must_capture),
        // The tigers that are at their goal, or a step from it.
        board.group(TIGERS, 10) * u64::from(rules.home_win),
    ];
    groups.into_iter().zip(WIDTHS).rfold(0, |bits, (group, width)| bits << width | group)
}

impl Weights {
    /// The same network for these rules alone, without features of the rules.
    pub fn folded_for(&self, rules: &Rules) -> Self {
        if self.shape.features != Features::Rules {
            return self.clone();
        }
        let mut folded = self.with_features(Features::Pairs);
        let add_rows = |sums: &mut [f32], active: u64| {
            for feature in (0..COUNT).filter(|feature| active >> feature & 1 == 1) {
                let terms = self.matrices[0].row(features::RULES + feature);
                sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            }
        };
        let constant = bits(&FeatureSet::default(), rules);
        add_rows(folded.matrices[1].row_mut(0), constant);
        for feature in 0..features::PAIRS {
            let repeats = bits(&FeatureSet::only(feature), rules) & !constant;
            add_rows(folded.matrices[0].row_mut(feature), repeats);
        }
        folded
    }

    /// Each set of features begins with the smaller ones. Those that are added have no effect yet.
    pub fn with_features(&self, features: Features) -> Self {
        let mut other = Self { shape: Shape { features, ..self.shape.clone() }, ..self.clone() };
        let Matrix { rows, columns, values } = &mut other.matrices[0];
        *rows = features.count();
        values.resize(*rows * *columns, 0.0);
        other
    }
}
