//! The input layer's sums, from those of positions that were evaluated before.

use std::array::from_fn;

use super::packing::{InputLayer, Strip};
use crate::engine::game::board::POINTS;
use crate::engine::net::features::{BUCKETS, FeatureList, FeatureSet, bits, list};

/// The features that come on, and those that go off.
#[derive(Default)]
pub struct Changes {
    added: FeatureList,
    removed: FeatureList,
}

impl Changes {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.added.clear();
        self.removed.clear();
    }

    #[inline(always)]
    pub fn note_children(&mut self, bucket: usize, before: u64, after: u64) {
        list(&mut self.added, bucket * POINTS, after & !before);
        list(&mut self.removed, bucket * POINTS, before & !after);
    }

    #[inline(always)]
    pub fn note_singles(&mut self, before: &FeatureSet, after: &FeatureSet) {
        if before.singles != after.singles {
            after.list_singles_beyond(before, &mut self.added);
            before.list_singles_beyond(after, &mut self.removed);
        }
    }

    /// One strip of a row of sums, after these changes.
    #[inline(always)]
    pub fn applied(&self, layer: &InputLayer, strip: usize, Strip(mut sums): Strip) -> Strip {
        for &feature in &self.added {
            let Strip(row) = &layer.rows[usize::from(feature) * layer.strips + strip];
            sums = from_fn(|unit| sums[unit].wrapping_add(row[unit]));
        }
        for &feature in &self.removed {
            let Strip(row) = &layer.rows[usize::from(feature) * layer.strips + strip];
            sums = from_fn(|unit| sums[unit].wrapping_sub(row[unit]));
        }
        Strip(sums)
    }
}

/// Each bucket remembers its last sum. A tiger soon comes back to a point, and by then only a few
/// children have moved. A position that is shown in the mirror has a second set of these.
pub struct Accumulator {
    /// The whole sums of the last position.
    pub sums: Vec<Strip>,
    /// For each bucket of each set: its sums, and the children that they are for.
    bucket_sums: Vec<Strip>,
    bucket_children: [u64; 2 * BUCKETS],
    /// For each set: the sums of the bias and the features outside the buckets.
    single_sums: Vec<Strip>,
    singles: [FeatureSet; 2],
}

impl Accumulator {
    pub fn new(layer: &InputLayer) -> Self {
        let tiger_alone = |place: usize| {
            let feature = place % BUCKETS * POINTS + place % POINTS;
            &layer.rows[feature * layer.strips..][..layer.strips]
        };
        Self {
            sums: layer.bias.clone(),
            bucket_sums: (0..2 * BUCKETS).flat_map(tiger_alone).copied().collect(),
            bucket_children: [0; _],
            single_sums: layer.bias.repeat(2),
            singles: Default::default(),
        }
    }

    #[cfg_attr(target_arch = "wasm32", inline(never))]
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn move_to(
        &mut self,
        layer: &InputLayer,
        features: &FeatureSet,
        is_mirrored: bool,
        changes: &mut Changes,
    ) {
        let (set, strips) = (usize::from(is_mirrored), layer.strips);
        changes.clear();
        changes.note_singles(&self.singles[set], features);
        self.singles[set] = *features;
        let kept = &mut self.single_sums[set * strips..][..strips];
        for (strip, (kept, sums)) in kept.iter_mut().zip(&mut self.sums).enumerate() {
            *kept = changes.applied(layer, strip, *kept);
            *sums = *kept;
        }
        for bucket in bits(features.buckets) {
            let place = set * BUCKETS + bucket;
            changes.clear();
            changes.note_children(bucket, self.bucket_children[place], features.children);
            self.bucket_children[place] = features.children;
            let kept = &mut self.bucket_sums[place * strips..][..strips];
            for (strip, (kept, Strip(sums))) in kept.iter_mut().zip(&mut self.sums).enumerate() {
                let Strip(terms) = changes.applied(layer, strip, *kept);
                (*kept, *sums) =
                    (Strip(terms), from_fn(|unit| sums[unit].wrapping_add(terms[unit])));
            }
        }
    }
}
