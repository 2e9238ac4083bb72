//! The children's moves, taken backwards for whole rows at once.

use std::ops::Deref;

use arrayvec::ArrayVec;

use super::arrangements::{Group, Layout};
use super::pairs::TigerPairs;
use super::stale::Numbers;
use crate::engine::game::{Bitboard, MAX_MOVES, Rules};

/// A thread's working rows: for links to plain groups, and for links to mirrored ones.
pub type Scratch = [Vec<TigerPairs>; 2];

pub struct ChildMoves<'a> {
    layout: &'a Layout,
    /// The pairs that do not win by standing on the homes.
    pub undecided: TigerPairs,
    may_retreat: Bitboard,
}

impl<'a> ChildMoves<'a> {
    pub fn new(layout: &'a Layout, rules: &Rules) -> Self {
        let winning =
            if rules.home_win { TigerPairs::within(Bitboard::HOMES) } else { TigerPairs::NONE };
        Self { layout, undecided: !winning, may_retreat: rules.may_retreat() }
    }

    /// For some rows of a group, where a child's move reaches the goal. `goal` gives any group's
    /// rows with the tigers to move.
    pub fn reaching<'s, Rows: Deref<Target: AsRef<[TigerPairs]>>>(
        &self,
        goal: impl Fn(usize) -> Rows,
        group: &Group,
        numbers: &[u16],
        found: &'s mut Scratch,
    ) -> &'s mut [TigerPairs] {
        for rows in found.iter_mut() {
            rows.clear();
            rows.resize(numbers.len(), TigerPairs::NONE);
        }
        // Listing the links first lets the processor wait for several of them at once.
        let links: ArrayVec<_, MAX_MOVES> = self.layout.links(group, self.may_retreat).collect();
        for link in &links {
            // One group at a time, so that no two threads can wait for each other's locks.
            let rows = goal(link.group);
            let rows: &[TigerPairs] = (*rows).as_ref();
            for (sum, &number) in found[usize::from(link.mirrored)].iter_mut().zip(numbers) {
                let after = usize::from(link.renumbering[usize::from(number)]);
                *sum = *sum | *rows.get(after).unwrap_or(&TigerPairs::NONE);
            }
        }
        self.join(group, numbers, found)
    }

    /// The rows of a group with a child's move into one of the `changed` rows of the `goal`, and
    /// where such a move reaches it. This reads far less where few rows have changed.
    pub fn reaching_changed<'s>(
        &self,
        goal: &[TigerPairs],
        changed: &[Vec<u16>],
        group: &Group,
        found: &'s mut Scratch,
    ) -> (Numbers, &'s mut [TigerPairs]) {
        // One row more takes the moves that would begin in no filling.
        let count = group.rows.len();
        for rows in found.iter_mut() {
            rows.clear();
            rows.resize(count + 1, TigerPairs::NONE);
        }
        let links: ArrayVec<_, MAX_MOVES> = self.layout.links(group, self.may_retreat).collect();
        for link in links.iter().filter(|link| !changed[link.group].is_empty()) {
            let rows = &goal[self.layout.groups[link.group].rows.clone()];
            let (backwards, sums) =
                (self.layout.backwards(link), &mut found[usize::from(link.mirrored)]);
            for after in changed[link.group].iter().copied().map(usize::from) {
                let sum = &mut sums[usize::from(backwards[after]).min(count)];
                *sum = *sum | rows[after];
            }
        }
        let ([plain, mirrored], mut numbers) = (&mut *found, Numbers::new());
        for number in 0..count {
            if plain[number] | mirrored[number] != TigerPairs::NONE {
                (plain[numbers.len()], mirrored[numbers.len()]) = (plain[number], mirrored[number]);
                numbers.push(number as u16);
            }
        }
        let rows = self.join(group, &numbers, found);
        (numbers, rows)
    }

    /// Joins what the plain links and the mirrored ones found, without the pairs that cannot stand.
    fn join<'s>(
        &self,
        group: &Group,
        numbers: &[u16],
        [plain, mirrored]: &'s mut Scratch,
    ) -> &'s mut [TigerPairs] {
        let allowed = TigerPairs::within(!group.field) & self.undecided;
        let fillings = &self.layout.fillings(group).all;
        for ((row, mirrored), &number) in plain.iter_mut().zip(mirrored).zip(numbers) {
            *row = (*row | mirrored.mirrored()) & allowed & fillings[usize::from(number)].pairs;
        }
        &mut plain[..numbers.len()]
    }
}
