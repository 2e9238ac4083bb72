//! The tigers' jumps, which lead into the layer below and so are settled first.

use super::arrangements::{Group, Layout};
use super::pairs::{Ordered, TigerPairs};
use crate::engine::game::board::{Direction, Point};
use crate::engine::game::{Bitboard, Rules};

/// The rows of a layer in which the children reach their goal when they are to move.
pub struct Solved<'a> {
    pub layout: &'a Layout,
    pub rows: Vec<TigerPairs>,
}

/// Fills a group's rows with the pairs from which no jump denies the children their goal.
pub fn without_a_good_jump(
    layout: &Layout,
    group: &Group,
    below: Option<&Solved<'_>>,
    rules: &Rules,
    rows: &mut [TigerPairs],
) {
    let in_the_field = TigerPairs::within(!group.field);
    let link = |point| Some((below?, below?.layout.link(group, point, None)?));
    let links: Vec<_> = Point::all()
        .map(|point| link(point).filter(|_| (group.field | Bitboard::HOMES).contains(point)))
        .collect();
    for (number, (row, filling)) in rows.iter_mut().zip(&layout.fillings(group).all).enumerate() {
        let children = group.field | filling.occupied;
        let prey = children & if rules.jump_stacks { Bitboard::ALL } else { !filling.stacked };
        let flanked =
            |way: Direction| prey & (!children).shifted(way) & (!children).reached_by(way);
        let (along_rank, along_file) = (flanked(Direction::Right), flanked(Direction::Up));
        let mut jumps = Ordered::default();
        for point in (along_rank | along_file).points() {
            let denied =
                links[point.index()].as_ref().map_or(!TigerPairs::NONE, |(below, link)| {
                    let first = below.layout.groups[link.group].rows.start;
                    let row = below.rows[first + usize::from(link.renumbering[number])];
                    !if link.mirrored { row.mirrored() } else { row }
                });
            let denied = denied.ordered();
            let landing = |way: Direction| Bitboard::of(point).shifted(way) & !children;
            if along_rank.contains(point) {
                jumps.add_moves(&denied, Direction::Right, 2, landing(Direction::Right));
                jumps.add_moves(&denied, Direction::Left, 2, landing(Direction::Left));
            }
            if along_file.contains(point) {
                jumps.add_moves(&denied, Direction::Up, 2, landing(Direction::Up));
                jumps.add_moves(&denied, Direction::Down, 2, landing(Direction::Down));
            }
        }
        *row = in_the_field & filling.pairs & !jumps.unordered();
    }
}
