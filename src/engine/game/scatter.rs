//! Positions drawn at random. Under odd rules a draw may fail.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::board::{Direction, POINTS, Point};
use super::{Bitboard, Position, Rules, Side};
use crate::engine::random::Random;

/// Any number of children that the rules allow, and either side to move.
pub fn scattered(rules: &Rules, random: &mut Random) -> Option<Position> {
    let to_move = *Side::BOTH.choose(random)?;
    let position = Position::empty(to_move).with_tigers(random_tigers(rules, random)?);
    scatter_children(position, rules, random)
}

impl Rules {
    /// Rules under which every position that is drawn has so many children.
    pub(crate) const fn with_just(&self, children: u8) -> Self {
        let home_capacity = Some(self.home_capacity());
        Self { children, resign_below: children, home_capacity, ..*self }
    }
}

fn random_tigers(rules: &Rules, random: &mut Random) -> Option<Bitboard> {
    let mut tigers = Bitboard::EMPTY;
    while tigers.count() < rules.tigers.into() {
        tigers |= Bitboard::of(Point(random.random_range(0..POINTS as u8)));
    }
    (!rules.forbids(tigers)).then_some(tigers)
}

/// Adds children up to a random number that the rules allow, if the position has no more already.
fn scatter_children(
    mut position: Position,
    rules: &Rules,
    random: &mut Random,
) -> Option<Position> {
    let count = random.random_range(rules.resign_below..=rules.children);
    let homesickness = random.random::<f32>().powi(2);
    for _ in 0..count.checked_sub(position.child_count())? {
        let open_homes =
            Bitboard::HOMES & !position.tigers() & !position.homes_with(rules.home_capacity());
        let goes_home = !open_homes.is_empty() && random.random::<f32>() < homesickness;
        let open = if goes_home { open_homes } else { open_homes | position.vacant() };
        position
            .add_child(open.points().nth(random.random_range(0..open.count().max(1)) as usize)?);
    }
    Some(position)
}

/// A trap, with up to so many quiet moves taken back. A quiet move is its own undoing, so they are
/// simply played.
pub fn near_trap(rules: &Rules, plies: usize, random: &mut Random) -> Option<Position> {
    let tigers = random_tigers(rules, random)?;
    let wall = |way: Direction| tigers.shifted(way) | (tigers.shifted(way) & !tigers).shifted(way);
    let walls = Direction::ALL.into_iter().map(wall).collect::<Bitboard>() & !tigers;
    let mut trap = Position::empty(Side::Children).with_tigers(tigers);
    walls.points().for_each(|point| trap.add_child(point));
    let trap = scatter_children(trap, rules, random)?;
    let undone = wander(trap, random.random_range(1..=plies), rules, random)?;
    Some(undone.with_to_move(undone.to_move().opponent()))
}

/// Plays random moves that eat no child. A side that has none passes.
pub fn wander(
    mut position: Position,
    plies: usize,
    rules: &Rules,
    random: &mut Random,
) -> Option<Position> {
    for _ in 0..plies {
        let quiet = position.moves(rules).into_iter().filter(|legal| legal.eaten().is_none());
        position = match quiet.choose(random) {
            Some(legal) => position.after(legal, rules),
            None => position.with_to_move(position.to_move().opponent()),
        };
    }
    position.checked(rules).ok()
}
