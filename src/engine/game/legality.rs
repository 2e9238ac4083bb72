//! Which moves are legal, and when a position decides the game.

use super::board::{self, Bitboard, Direction, HOMES, points};
use super::{Move, MoveList, Position, Rules, Side};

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
                let allowed = if way == Direction::Down { rules.may_retreat() } else { board::ALL };
                points(self.children() & allowed & way.opposite().shift(open))
                    .for_each(|from| visit(Move::along(from, way, 1)));
            }
            return;
        }
        // Returns whether the move was legal.
        let mut unless_forbidden = |candidate: Move| {
            let left = candidate.from().map_or(0, board::Point::bit);
            let is_legal = !rules.forbids(self.tigers() ^ left | candidate.to().bit());
            if is_legal {
                visit(candidate);
            }
            is_legal
        };
        if self.is_setting_up(rules) {
            for to in points(rules.placement_points() & self.vacant()) {
                unless_forbidden(Move::placement(to));
            }
            return;
        }
        let (prey, mut can_jump) = (self.prey(rules), false);
        for way in Direction::ALL.into_iter().filter(|_| prey != 0) {
            let back = way.opposite();
            for from in points(self.tigers() & back.shift(prey & back.shift(self.vacant()))) {
                can_jump |= unless_forbidden(Move::along(from, way, 2));
            }
        }
        if can_jump && rules.must_capture {
            return;
        }
        for way in Direction::ALL {
            for from in points(self.tigers() & way.opposite().shift(self.vacant())) {
                unless_forbidden(Move::along(from, way, 1));
            }
        }
    }

    /// The children that a tiger could jump, the ban aside.
    #[inline]
    pub(crate) fn prey(&self, rules: &Rules) -> Bitboard {
        self.threatened() & if rules.jump_stacks { board::ALL } else { !self.homes_with(2) }
    }

    #[inline]
    fn open_to_children(&self, rules: &Rules) -> Bitboard {
        self.vacant() | HOMES & !self.tigers() & !self.homes_with(rules.home_capacity())
    }

    #[inline]
    pub(super) fn tigers_reached_a_goal(&self, rules: &Rules) -> bool {
        self.child_count() < rules.resign_below
            || rules.home_win && self.tigers() & !HOMES == 0 && !self.is_setting_up(rules)
    }

    #[inline]
    fn can_move(&self, rules: &Rules) -> bool {
        if self.to_move() == Side::Children {
            let steps = |way: Direction| way.shift(self.children());
            let reach = steps(Direction::Right)
                | steps(Direction::Left)
                | steps(Direction::Up)
                | Direction::Down.shift(self.children() & rules.may_retreat());
            return reach & self.vacant() != 0 || reach & self.open_to_children(rules) != 0;
        }
        let can_step = !rules.ban_fixed_triangle && self.tiger_room() != 0;
        can_step && !self.is_setting_up(rules) || !self.moves(rules).is_empty()
    }
}
