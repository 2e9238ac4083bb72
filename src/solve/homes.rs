//! The ways to fill the five homes, numbered among those with the same total.

use super::pairs::TigerPairs;
use crate::engine::game::Bitboard;

/// With five to a home there are at most 780 fillings of one total.
pub const MOST_FILLINGS: usize = 780;
/// Its bit lies in the word after those of every real filling.
pub const NO_FILLING: u16 = MOST_FILLINGS.next_multiple_of(64) as u16;

/// What a child's move does to the homes: the file that it leaves, and the file that it enters.
pub type Change = (Option<usize>, Option<usize>);

/// For each filling, the number of the one that a change leads to, or [`NO_FILLING`].
pub type Renumbering = Box<[u16]>;

pub struct Filling {
    pub stacks: [u8; 5],
    pub occupied: Bitboard,
    /// The homes with two children or more.
    pub stacked: Bitboard,
    /// The pairs that stand on no occupied home.
    pub pairs: TigerPairs,
}

/// The fillings of one total.
pub struct Fillings {
    pub all: Vec<Filling>,
    /// By the file left and the file entered, 5 being none; plain, then followed by the mirror.
    renumberings: Vec<[Renumbering; 2]>,
}

impl Fillings {
    pub fn every_stacking(capacity: u8) -> impl Iterator<Item = [u8; 5]> {
        let base = u32::from(capacity) + 1;
        (0..base.pow(5))
            .map(move |code| [0, 1, 2, 3, 4].map(|file| (code / base.pow(file) % base) as u8))
    }

    /// One for each total, from 0.
    pub fn by_total(capacity: u8) -> Vec<Self> {
        let mut stacks_by_total = vec![Vec::new(); 5 * usize::from(capacity) + 1];
        for stacks in Self::every_stacking(capacity) {
            stacks_by_total[total(stacks)].push(stacks);
        }
        let number = |stacks: [u8; 5]| {
            stacks_by_total.get(total(stacks))?.binary_search_by_key(&order(&stacks), order).ok()
        };
        let renumbering = |all: &[[u8; 5]], change: Change, mirrored: bool| {
            let target = |&stacks: &[u8; 5]| number(changed(stacks, change, mirrored)?);
            all.iter()
                .map(|stacks| target(stacks).map_or(NO_FILLING, |number| number as u16))
                .collect()
        };
        let file = |file: usize| (file < 5).then_some(file);
        let fillings = stacks_by_total.iter().map(|all| Self {
            all: all.iter().copied().map(Filling::new).collect(),
            renumberings: (0..36)
                .map(|code| {
                    [false, true].map(|mirrored| {
                        renumbering(all, (file(code / 6), file(code % 6)), mirrored)
                    })
                })
                .collect(),
        });
        fillings.collect()
    }

    #[inline]
    pub fn renumbering(&self, (left, entered): Change, mirrored: bool) -> &Renumbering {
        &self.renumberings[6 * left.unwrap_or(5) + entered.unwrap_or(5)][usize::from(mirrored)]
    }

    pub fn number(&self, stacks: [u8; 5]) -> Option<usize> {
        self.all.binary_search_by_key(&order(&stacks), |filling| order(&filling.stacks)).ok()
    }
}

impl Filling {
    fn new(stacks: [u8; 5]) -> Self {
        let with = |height| {
            Bitboard::HOMES
                .points()
                .filter(|home| stacks[home.index()] >= height)
                .map(Bitboard::of)
                .collect()
        };
        Self { stacks, occupied: with(1), stacked: with(2), pairs: TigerPairs::within(!with(1)) }
    }
}

/// What fillings are sorted by: the last home counts most.
fn order(&[a, b, c, d, e]: &[u8; 5]) -> u64 {
    u64::from_le_bytes([a, b, c, d, e, 0, 0, 0])
}

fn total(stacks: [u8; 5]) -> usize {
    stacks.iter().copied().map(usize::from).sum()
}

fn changed(mut stacks: [u8; 5], (left, entered): Change, mirrored: bool) -> Option<[u8; 5]> {
    if let Some(file) = left {
        stacks[file] = stacks[file].checked_sub(1)?;
    }
    if let Some(file) = entered {
        stacks[file] += 1;
    }
    if mirrored {
        stacks.reverse();
    }
    Some(stacks)
}
