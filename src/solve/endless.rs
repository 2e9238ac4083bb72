//! The start of the three-tiger game, proved by an easier game.
//!
//! Give the children bottomless homes: the tigers can never enter one, a child can always come
//! out or go back, and a step between homes is a pass. Only ranks 2 to 5 are left to solve. Real
//! children can do no more than these, so tigers who cannot be trapped here cannot be trapped.

use std::collections::HashMap;
use std::sync::{PoisonError, RwLock};

use rayon::prelude::*;

use super::SolvedResult;
use crate::engine::error::require;
use crate::engine::game::board::{Direction, Point};
use crate::engine::game::{Bitboard, Rules, Side};
use crate::storage::machine;
use crate::{Result, Stop};

const WORDS: usize = 1 << 14;
pub const MEMORY_NEEDED: u64 = 200_000_000;

/// What the easier game shows.
pub struct EndlessProof {
    /// The ways for the tigers to stand on ranks 2 to 5.
    pub formations: usize,
    /// Those that hold out, with the children to move and the field otherwise empty.
    pub holding: usize,
    /// Each placement that the rules allow, and whether the tigers hold out from it.
    pub placements: Vec<(Bitboard, bool)>,
    /// The children can keep every home occupied, and shuffle between homes for ever.
    pub children_hold: bool,
}

impl EndlessProof {
    pub fn tigers_hold(&self) -> bool {
        self.placements.iter().any(|&(_, holds)| holds)
    }

    pub fn start(&self) -> Option<SolvedResult> {
        (self.tigers_hold() && self.children_hold).then_some(SolvedResult::Draw)
    }
}

/// With a `still` point, one tiger stands there and never moves.
pub fn prove(rules: &Rules, still: Option<Point>, stop: &Stop) -> Result<EndlessProof> {
    require!(
        rules.layout.is_none(),
        "the proof starts from children in their homes, and says nothing about rules.layout"
    );
    require!(
        still.is_none_or(|point| !point.is_home()),
        "the still tiger must stand on ranks 2 to 5"
    );
    machine::require_memory(MEMORY_NEEDED, "use a larger machine")?;
    let still = Bitboard::from(still);
    let mut formations = Bitboard::FIELD.subsets(rules.tigers);
    formations.retain(|&tigers| !rules.forbids(tigers) && still.is_within(tigers));
    let game = Endless {
        still,
        must_capture: rules.must_capture,
        wins: formations.iter().map(|&tigers| (tigers, RwLock::new(Fields::none()))).collect(),
    };
    let mut stale = formations.clone();
    while !stale.is_empty() {
        stop.check()?;
        let changed: Vec<Bitboard> =
            stale.into_par_iter().filter(|&tigers| game.update(tigers)).collect();
        // A move can be taken back as far as the tigers' points go.
        stale = changed
            .iter()
            .flat_map(|&tigers| game.moves(tigers).map(|(after, ..)| after).chain([tigers]))
            .collect();
        stale.sort_unstable();
        stale.dedup();
    }
    let holds = |tigers: Bitboard, to_move: Side| match to_move {
        Side::Children => {
            game.wins[&tigers].read().unwrap_or_else(PoisonError::into_inner).0[0] & 1 == 0
        }
        Side::Tigers => game.wins_with_tigers_to_move(tigers).0[0] & 1 == 0,
    };
    // Full homes leave no room to shuffle, until one child has stepped out and perhaps been eaten.
    let given_up = u8::from(rules.children == 5 * rules.home_capacity());
    Ok(EndlessProof {
        formations: formations.len(),
        holding: formations.iter().filter(|&&tigers| holds(tigers, Side::Children)).count(),
        placements: rules
            .placements()
            .into_iter()
            .filter(|&tigers| still.is_within(tigers))
            // Real tigers who must capture can be made to jump into a home, which these never are.
            .map(|tigers| (tigers, !rules.must_capture && holds(tigers, rules.first)))
            .collect(),
        children_hold: rules.home_capacity() > 1
            && rules.children > 5
            && rules.children - given_up >= rules.resign_below,
    })
}

struct Endless {
    still: Bitboard,
    must_capture: bool,
    /// For each formation, the fields that the children win when they are to move.
    wins: HashMap<Bitboard, RwLock<Fields>>,
}

impl Endless {
    /// Each move that a formation could have: the new formation, the point jumped, the landing.
    fn moves(&self, tigers: Bitboard) -> impl Iterator<Item = (Bitboard, Bitboard, Bitboard)> {
        let moves = (tigers & !self.still).points().flat_map(move |from| {
            Direction::ALL.into_iter().flat_map(move |way| {
                let next = Bitboard::of(from).shifted(way) & Bitboard::FIELD & !tigers;
                [(Bitboard::EMPTY, next), (next, next.shifted(way))]
                    .map(|(over, to)| (tigers ^ Bitboard::of(from) | to, over, to))
            })
        });
        moves.filter(|(after, ..)| self.wins.contains_key(after))
    }

    fn wins_with_tigers_to_move(&self, tigers: Bitboard) -> Fields {
        let [mut escapes, mut by_a_step, mut must_jump] = [(); 3].map(|()| Fields::none());
        for (after, over, to) in self.moves(tigers) {
            let wins = self.wins[&after].read().unwrap_or_else(PoisonError::into_inner);
            let found = if over.is_empty() { &mut by_a_step } else { &mut escapes };
            found.add_before(|word| !wins.0[word], over, Bitboard::EMPTY, tigers | to);
            if !over.is_empty() && self.must_capture {
                must_jump.add_before(|_| u64::MAX, over, Bitboard::EMPTY, tigers | to);
            }
        }
        for ((escapes, by_a_step), must_jump) in
            escapes.0.iter_mut().zip(by_a_step.0).zip(must_jump.0)
        {
            *escapes |= by_a_step & !must_jump;
        }
        let mut wins = Fields::none();
        wins.add_before(|word| !escapes.0[word], Bitboard::EMPTY, Bitboard::EMPTY, tigers);
        wins
    }

    /// Returns whether the children now win more.
    fn update(&self, tigers: Bitboard) -> bool {
        let after = self.wins_with_tigers_to_move(tigers);
        let mut wins = after.clone();
        for from in (!tigers).points() {
            for to in (Bitboard::of(from).neighbours() & !tigers).points() {
                wins.add_before(
                    |word| after.0[word],
                    Bitboard::of(from) & Bitboard::FIELD,
                    Bitboard::of(to) & Bitboard::FIELD,
                    tigers,
                );
            }
        }
        let mut known = self.wins[&tigers].write().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut *known, wins) != *known
    }
}

/// A set of fields: a bit for each way to put children on ranks 2 to 5.
#[derive(Clone, PartialEq)]
struct Fields(Vec<u64>);

impl Fields {
    fn none() -> Self {
        Self(vec![0; WORDS])
    }

    /// Adds the fields that become one of `after`'s words when a child leaves `left` and one
    /// enters `entered`, with no child on `clear`. Each may be no point at all.
    fn add_before(
        &mut self,
        after: impl Fn(usize) -> u64,
        left: Bitboard,
        entered: Bitboard,
        clear: Bitboard,
    ) {
        // A field's six lowest points pick a bit, and the other fourteen a word.
        let split = |Bitboard(set)| ((set >> 5) as usize % 64, (set >> 11) as usize);
        let ((left_bit, left_word), (entered_bit, entered_word)) = (split(left), split(entered));
        let (fixed_bits, fixed_words) = split(left | entered | clear);
        let mask = (0..64)
            .filter(|bit| bit & fixed_bits == left_bit)
            .fold(0_u64, |mask, bit| mask | 1 << bit);
        let (free, mut rest) = ((WORDS - 1) & !fixed_words, 0_usize);
        loop {
            self.0[rest | left_word] |=
                after(rest | entered_word) >> entered_bit << left_bit & mask;
            rest = rest.wrapping_sub(free) & free;
            if rest == 0 {
                return;
            }
        }
    }
}
