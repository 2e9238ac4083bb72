//! Numbers the arrangements of one number of children, a layer's rows.
//!
//! Rows are grouped by the field, the children on ranks 2 to 5, with a row for each filling of
//! the homes. A child's move then links whole groups, which keeps memory reads together. Of a
//! field and its mirror image only the lower is stored.

use std::iter::repeat_n;
use std::ops::Range;

use super::homes::{Change, Fillings, Renumbering};
use crate::engine::game::board::{Direction, Point};
use crate::engine::game::{Bitboard, Position, Side};

const FIELDS: u32 = 1 << 20;
const NO_GROUP: u32 = u32::MAX;

pub struct Layout {
    pub groups: Vec<Group>,
    fillings: Vec<Fillings>,
    /// For each field: twice its group's number, plus one if the group is its mirror image.
    group_of_field: Vec<u32>,
}

pub struct Group {
    pub field: Bitboard,
    pub rows: Range<usize>,
    pub at_home: usize,
}

#[derive(Clone, Copy)]
pub struct Location {
    pub group: usize,
    /// The row, counted from the group's first.
    pub number: usize,
    /// As that row sees them, which may be in the mirror.
    pub tigers: Bitboard,
}

/// Where one kind of move leads from each row of a group.
pub struct Link<'a> {
    pub group: usize,
    /// The rows there show the mirror image.
    pub mirrored: bool,
    pub renumbering: &'a Renumbering,
    pub change: Change,
}

impl Group {
    /// Such a group holds each of its rows' mirror images too.
    pub fn is_symmetric(&self) -> bool {
        self.field == self.field.mirrored()
    }
}

impl Layout {
    pub fn new(children: u8, capacity: u8) -> Self {
        let fillings = Fillings::by_total(capacity);
        let (mut groups, mut rows) = (Vec::new(), 0);
        let mut group_of_field = vec![NO_GROUP; FIELDS as usize];
        for field in
            (0..FIELDS).map(|bits| Bitboard(bits << 5)).filter(|&field| field <= field.mirrored())
        {
            let at_home = usize::from(children).checked_sub(field.count() as usize);
            let Some(at_home) = at_home.filter(|&at_home| at_home < fillings.len()) else {
                continue;
            };
            group_of_field[field.mirrored().0 as usize >> 5] = 2 * groups.len() as u32 + 1;
            group_of_field[field.0 as usize >> 5] = 2 * groups.len() as u32;
            let first = rows;
            rows += fillings[at_home].all.len();
            groups.push(Group { field, rows: first..rows, at_home });
        }
        Self { groups, fillings, group_of_field }
    }

    pub fn rows(&self) -> usize {
        self.groups.last().map_or(0, |group| group.rows.end)
    }

    pub fn fillings(&self, group: &Group) -> &Fillings {
        &self.fillings[group.at_home]
    }

    /// Where a position is stored.
    pub fn locate(&self, position: &Position) -> Option<Location> {
        let (group, mirrored) = self.find(position.children() & Bitboard::FIELD)?;
        let seen = if mirrored { position.mirrored() } else { *position };
        let stacks = std::array::from_fn(|file| seen.children_at(Point(file as u8)));
        let number = self.fillings(&self.groups[group]).number(stacks)?;
        Some(Location { group, number, tigers: seen.tigers() })
    }

    /// The position that is stored in a location.
    pub fn position(
        &self,
        Location { group, number, tigers }: Location,
        to_move: Side,
    ) -> Position {
        let group = &self.groups[group];
        let stacks = self.fillings(group).all[number].stacks;
        let at_home =
            Bitboard::HOMES.points().flat_map(|home| repeat_n(home, stacks[home.index()].into()));
        let mut position = Position::empty(to_move).with_tigers(tigers);
        at_home.chain(group.field.points()).for_each(|point| position.add_child(point));
        position
    }

    /// The points of a row that hold no child.
    #[inline]
    pub fn vacant(&self, group: &Group, number: usize) -> Bitboard {
        !(group.field | self.fillings(group).all[number].occupied)
    }

    #[inline]
    fn find(&self, field: Bitboard) -> Option<(usize, bool)> {
        let code = self.group_of_field[field.0 as usize >> 5];
        (code != NO_GROUP).then_some((code as usize / 2, code % 2 == 1))
    }

    /// The link from `source`, a group of any layer, to the group of this one in which a child has
    /// left one point and perhaps entered another.
    #[inline]
    pub fn link(&self, source: &Group, from: Point, to: Option<Point>) -> Option<Link<'_>> {
        let home = |point: Point| point.is_home().then_some(point.index());
        let (group, mirrored) =
            self.find(source.field ^ (Bitboard::of(from) | Bitboard::from(to)) & Bitboard::FIELD)?;
        let change = (home(from), to.and_then(home));
        Some(Link {
            group,
            mirrored,
            renumbering: self.fillings(source).renumbering(change, mirrored),
            change,
        })
    }

    /// For each row that a link within this layer leads to, the row that it comes from.
    #[inline]
    pub fn backwards(
        &self,
        &Link { group, mirrored, change: (left, entered), .. }: &Link<'_>,
    ) -> &Renumbering {
        let seen = |file: Option<usize>| file.map(|file| if mirrored { 4 - file } else { file });
        self.fillings(&self.groups[group]).renumbering((seen(entered), seen(left)), mirrored)
    }

    /// Every child's move from a group, the tigers aside, where only children on `may_retreat`
    /// step towards rank 1. If all may, each move can be taken back by another.
    pub fn links(&self, source: &Group, may_retreat: Bitboard) -> impl Iterator<Item = Link<'_>> {
        let (movers, open) = (source.field | Bitboard::HOMES, !source.field);
        let moves = Direction::ALL.into_iter().flat_map(move |way| {
            let step = move |from: Point| (from, Point(from.0.wrapping_add_signed(way.offset())));
            let movers = if way == Direction::Down { movers & may_retreat } else { movers };
            (movers & open.reached_by(way)).points().map(step)
        });
        moves.filter_map(|(from, to)| self.link(source, from, Some(to)))
    }

    /// Cuts a layer's rows into its groups.
    pub fn split<'a, T>(&self, mut rows: &'a mut [T]) -> Vec<&'a mut [T]> {
        self.groups.iter().filter_map(|group| rows.split_off_mut(..group.rows.len())).collect()
    }
}
