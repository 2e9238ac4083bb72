//! Which moves are legal, and when a position decides the game.

use super::board::Direction;
use super::{Bitboard, Move, MoveList, Position, Rules, Side};

impl Position {
    /// The side that has won, if this position ends the game. Draws depend on the game's
    /// history: see [`Game::outcome`](super::Game::outcome).
    #[inline]
    pub fn winner(&self, rules: &Rules) -> Option<Side> {
        if self.tigers_reached_a_goal(rules) {
            Some(Side::Tigers)
        } else if self.can_move(rules) {
            None
        } else {
            Some(self.to_move().opponent())
        }
    }

    /// Every legal move; none if the position ends the game.
    #[inline]
    pub(crate) fn moves(&self, rules: &Rules) -> MoveList {
        let mut moves = MoveList::new();
        self.for_each_move(rules, |legal| moves.push(legal));
        moves
    }

    /// Visits the legal moves, always in the same order, jumps first.
    #[inline]
    pub(crate) fn for_each_move(&self, rules: &Rules, mut visit: impl FnMut(Move)) {
        if self.tigers_reached_a_goal(rules) {
            return;
        }
        if self.to_move() == Side::Children {
            let open = self.open_to_children(rules);
            for way in Direction::ALL {
                let allowed =
                    if way == Direction::Down { rules.may_retreat() } else { Bitboard::ALL };
                (self.children() & allowed & open.reached_by(way))
                    .points()
                    .for_each(|from| visit(Move::along(from, way, 1)));
            }
            return;
        }
        // Returns whether the move was legal.
        let mut unless_forbidden = |candidate: Move| {
            let left = Bitboard::from(candidate.from());
            let is_legal = !rules.forbids(self.tigers() ^ left | Bitboard::of(candidate.to()));
            if is_legal {
                visit(candidate);
            }
            is_legal
        };
        if self.is_setting_up(rules) {
            for to in (rules.placement_points() & self.vacant()).points() {
                unless_forbidden(Move::placement(to));
            }
            return;
        }
        let (prey, mut can_jump) = (self.prey(rules), false);
        for way in Direction::ALL.into_iter().filter(|_| !prey.is_empty()) {
            for from in
                (self.tigers() & (prey & self.vacant().reached_by(way)).reached_by(way)).points()
            {
                can_jump |= unless_forbidden(Move::along(from, way, 2));
            }
        }
        if can_jump && rules.must_capture {
            return;
        }
        for way in Direction::ALL {
            for from in (self.tigers() & self.vacant().reached_by(way)).points() {
                unless_forbidden(Move::along(from, way, 1));
            }
        }
    }

    /// The children that a tiger could jump, the ban aside.
    #[inline]
    pub(crate) fn prey(&self, rules: &Rules) -> Bitboard {
        self.threatened() & if rules.jump_stacks { Bitboard::ALL } else { !self.homes_with(2) }
    }

    #[inline]
    fn open_to_children(&self, rules: &Rules) -> Bitboard {
        self.vacant() | Bitboard::HOMES & !self.tigers() & !self.homes_with(rules.home_capacity())
    }

    #[inline]
    pub(super) fn tigers_reached_a_goal(&self, rules: &Rules) -> bool {
        self.child_count() < rules.resign_below
            || rules.home_win
                && self.tigers().is_within(Bitboard::HOMES)
                && !self.is_setting_up(rules)
    }

    #[inline]
    fn can_move(&self, rules: &Rules) -> bool {
        if self.to_move() == Side::Children {
            let steps = |way: Direction| self.children().shifted(way);
            let reach = steps(Direction::Right)
                | steps(Direction::Left)
                | steps(Direction::Up)
                | (self.children() & rules.may_retreat()).shifted(Direction::Down);
            return reach.intersects(self.vacant())
                || reach.intersects(self.open_to_children(rules));
        }
        let can_step = if rules.ban_fixed_triangle {
            // A forbidden shape has all of its tigers on ranks 4 and 5.
            self.tiger_room().intersects(!(Bitboard::rank(3) | Bitboard::rank(4)))
        } else {
            !self.tiger_room().is_empty()
        };
        can_step && !self.is_setting_up(rules) || !self.moves(rules).is_empty()
    }
}
