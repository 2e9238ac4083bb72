//! What the tigers' jumps are worth. They lead into the layer below, so this is known beforehand.

use rayon::prelude::*;

use super::NEVER;
use super::places::{Places, RowPlaces};
use crate::engine::game::board::{Direction, Point};
use crate::engine::game::{Bitboard, Rules, Side};
use crate::solve::arrangements::{Group, Layout};
use crate::{Result, Stop};

/// The layer with one child fewer, and its depths for one winner.
pub struct Below {
    pub layout: Layout,
    pub places: Places,
    pub depths: Vec<u8>,
}

/// For each position with the tigers to move, the depth that their best jump leads to: the highest
/// if the children are to win, and the lowest if the tigers are. With no layer `below`, a jump ends
/// the game.
pub fn jump_depths(
    winner: Side,
    layout: &Layout,
    places: &Places,
    below: Option<&Below>,
    rules: &Rules,
    stop: &Stop,
) -> Result<Vec<u8>> {
    let (without_a_jump, after_the_last) =
        if winner == Side::Children { (0, NEVER) } else { (NEVER, 0) };
    let best = |a: u8, b: u8| if winner == Side::Children { a.max(b) } else { a.min(b) };
    let mut depths = vec![without_a_jump; places.count()];
    places.split(&mut depths).into_par_iter().zip(&layout.groups).try_for_each(
        |(depths, group)| {
            for (number, filling) in layout.fillings(group).all.iter().enumerate() {
                let vacant = layout.vacant(group, number);
                let (depths, row) =
                    (&mut depths[places.of_row(group, number)], RowPlaces::new(vacant));
                let prey =
                    !vacant & if rules.jump_stacks { Bitboard::ALL } else { !filling.stacked };
                let jumped = |way: Direction| prey & vacant.shifted(way) & vacant.reached_by(way);
                for eaten in (jumped(Direction::Right) | jumped(Direction::Up)).points() {
                    let after = below.and_then(|below| below.row_without(eaten, group, number));
                    for way in Direction::ALL.into_iter().filter(|&way| jumped(way).contains(eaten))
                    {
                        let [from, to] = [-way.offset(), way.offset()]
                            .map(|offset| Point(eaten.0.wrapping_add_signed(offset)));
                        for partner in (vacant ^ Bitboard::of(from) ^ Bitboard::of(to)).points() {
                            let depth =
                                after.as_ref().map_or(after_the_last, |row| row.depth(to, partner));
                            let known = &mut depths[row.of(from, partner)];
                            *known = best(*known, depth);
                        }
                    }
                }
            }
            stop.check()
        },
    )?;
    Ok(depths)
}

struct Row<'a> {
    depths: &'a [u8],
    places: RowPlaces,
    mirrored: bool,
}

impl Below {
    /// The row that is left when a child is eaten in a row of the layer above.
    #[inline]
    fn row_without(&self, eaten: Point, above: &Group, number: usize) -> Option<Row<'_>> {
        let link = self.layout.link(above, eaten, None)?;
        let (group, number) = (&self.layout.groups[link.group], link.renumbering[number].into());
        Some(Row {
            depths: &self.depths[self.places.of_group(link.group)]
                [self.places.of_row(group, number)],
            places: RowPlaces::new(self.layout.vacant(group, number)),
            mirrored: link.mirrored,
        })
    }
}

impl Row<'_> {
    #[inline]
    fn depth(&self, one: Point, other: Point) -> u8 {
        let seen = |point: Point| if self.mirrored { point.mirrored() } else { point };
        self.depths[self.places.of(seen(one), seen(other))]
    }
}
