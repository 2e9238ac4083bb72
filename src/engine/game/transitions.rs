//! Where a game begins under its rules, and where each move leads.

use arrayvec::ArrayVec;

use super::{Bitboard, MAX_MOVES, Move, Placement, Position, Rules, Side};

impl Position {
    /// The position in which a game begins.
    pub fn start(rules: &Rules) -> Self {
        let position = rules.layout.unwrap_or_else(|| Self::at_home(rules.children));
        match rules.placement {
            Placement::Free => position,
            Placement::Fixed(tigers) => position.with_tigers(tigers).with_to_move(rules.first),
        }
    }

    /// Whether tigers remain to be placed.
    #[inline]
    pub(crate) const fn is_setting_up(&self, rules: &Rules) -> bool {
        let but_one = self.tigers().without_lowest();
        (if rules.tigers == 2 { but_one } else { but_one.without_lowest() }).is_empty()
    }

    /// The position after a move, which must be legal.
    #[inline]
    pub(crate) fn after(mut self, chosen: Move, rules: &Rules) -> Self {
        let Some(from) = chosen.from() else {
            self = self.with_tigers(self.tigers() | Bitboard::of(chosen.to()));
            return if self.is_setting_up(rules) { self } else { self.with_to_move(rules.first) };
        };
        if self.to_move() == Side::Children {
            self.remove_child(from);
            self.add_child(chosen.to());
        } else {
            self =
                self.with_tigers(self.tigers() ^ (Bitboard::of(from) | Bitboard::of(chosen.to())));
            if let Some(eaten) = chosen.eaten() {
                self.remove_child(eaten);
            }
        }
        self.with_to_move(self.to_move().opponent())
    }

    /// The position after each of these legal moves.
    #[inline]
    pub(crate) fn successors(&self, moves: &[Move], rules: &Rules) -> ArrayVec<Self, MAX_MOVES> {
        let mut successors = ArrayVec::new();
        moves.iter().for_each(|&legal| successors.push(self.after(legal, rules)));
        successors
    }
}
