//! Which rows have a neighbour that has changed, and so are worth another look.

use std::sync::atomic::{AtomicU64, Ordering};

use arrayvec::ArrayVec;

use super::arrangements::{Group, Layout};
use super::homes::{MOST_FILLINGS, NO_FILLING, Renumbering};
use crate::engine::game::Bitboard;

/// The words that have a bit for each filling, and one for [`NO_FILLING`].
const WORDS: usize = NO_FILLING as usize / 64 + 1;

/// Some rows of one group, counted from its first.
pub type Numbers = ArrayVec<u16, MOST_FILLINGS>;

pub struct StaleRows<'a> {
    layout: &'a Layout,
    /// For each group, `words` words with a bit for each row.
    bits: Vec<AtomicU64>,
    words: usize,
}

impl<'a> StaleRows<'a> {
    pub fn all(layout: &'a Layout) -> Self {
        let words = layout.groups.iter().map(|group| group.rows.len().div_ceil(64)).max();
        let words = words.unwrap_or(1);
        let bits = (0..words * layout.groups.len()).map(|_| AtomicU64::new(u64::MAX)).collect();
        Self { layout, bits, words }
    }

    fn of(&self, group: usize) -> &[AtomicU64] {
        &self.bits[group * self.words..][..self.words]
    }

    pub fn has_any(&self, group: usize) -> bool {
        self.of(group).iter().any(|word| word.load(Ordering::Relaxed) != 0)
    }

    /// Clears a group's marks, and returns the rows that had one and are `wanted`.
    pub fn take(&self, group: usize, wanted: impl Fn(usize) -> bool) -> Numbers {
        let stale: ArrayVec<u64, WORDS> =
            self.of(group).iter().map(|word| word.swap(0, Ordering::AcqRel)).collect();
        let is_due =
            |&number: &usize| stale[number / 64] >> (number % 64) & 1 == 1 && wanted(number);
        let numbers = 0..self.layout.groups[group].rows.len();
        numbers.filter(is_due).map(|number| number as u16).collect()
    }

    /// Marks every row from which a child's move leads to one of the `changed` rows of a group.
    pub fn mark_neighbours(&self, group: &Group, changed: &[u16]) {
        let bits = |renumbering: &Renumbering| {
            let mut bits = [0_u64; WORDS];
            for target in changed.iter().map(|&number| renumbering[usize::from(number)]) {
                bits[usize::from(target / 64)] |= 1 << (target % 64);
            }
            bits
        };
        let fillings = self.layout.fillings(group);
        let in_the_field =
            [false, true].map(|mirrored| bits(fillings.renumbering((None, None), mirrored)));
        // The moves that lead here are among the moves from here, once every retreat is allowed.
        for link in self.layout.links(group, Bitboard::ALL) {
            let mark = |mirrored: bool| {
                let bits = match link.change {
                    (None, None) => &in_the_field[usize::from(mirrored)],
                    change => &bits(fillings.renumbering(change, mirrored)),
                };
                for (word, &bits) in
                    self.of(link.group).iter().zip(bits).filter(|(_, bits)| **bits != 0)
                {
                    word.fetch_or(bits, Ordering::AcqRel);
                }
            };
            mark(link.mirrored);
            if self.layout.groups[link.group].is_symmetric() {
                mark(!link.mirrored);
            }
        }
    }
}
