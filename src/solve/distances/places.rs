//! Numbers a layer's positions without gaps, so that a byte for each is as little as can be.

use std::ops::Range;

use crate::engine::game::Bitboard;
use crate::engine::game::board::{POINTS, Point};
use crate::solve::arrangements::{Group, Layout, Location};

pub struct Places {
    /// Each group's first place, and then the number of places.
    groups: Vec<usize>,
    /// By the number of children at home: the same for the rows within a group.
    rows: Vec<Vec<usize>>,
}

impl Places {
    pub fn new(layout: &Layout) -> Self {
        let (mut groups, mut rows) = (vec![0], Vec::<Vec<usize>>::new());
        for group in &layout.groups {
            rows.resize(rows.len().max(group.at_home + 1), Vec::new());
            let starts = &mut rows[group.at_home];
            if starts.is_empty() {
                starts.push(0);
                for number in 0..group.rows.len() {
                    starts.push(
                        starts[number] + pairs_among(layout.vacant(group, number).count() as usize),
                    );
                }
            }
            groups.push(groups[groups.len() - 1] + starts[group.rows.len()]);
        }
        Self { groups, rows }
    }

    pub fn count(&self) -> usize {
        self.groups[self.groups.len() - 1]
    }

    pub fn of_group(&self, index: usize) -> Range<usize> {
        self.groups[index]..self.groups[index + 1]
    }

    /// A row's places, counted from its group's first.
    #[inline]
    pub fn of_row(&self, group: &Group, number: usize) -> Range<usize> {
        let starts = &self.rows[group.at_home];
        starts[number]..starts[number + 1]
    }

    pub fn of_location(&self, layout: &Layout, location: Location) -> Option<usize> {
        let (group, mut tigers) = (&layout.groups[location.group], location.tigers.points());
        let in_row = RowPlaces::new(layout.vacant(group, location.number))
            .of(tigers.next()?, tigers.next()?);
        Some(self.groups[location.group] + self.of_row(group, location.number).start + in_row)
    }

    /// Cuts a byte for each place into the layer's groups.
    pub fn split<'a>(&self, mut bytes: &'a mut [u8]) -> Vec<&'a mut [u8]> {
        self.groups.windows(2).filter_map(|ends| bytes.split_off_mut(..ends[1] - ends[0])).collect()
    }
}

/// Numbers the pairs of one row. It holds each vacant point's number among the vacant ones.
pub struct RowPlaces([u8; POINTS]);

impl RowPlaces {
    #[inline]
    pub fn new(vacant: Bitboard) -> Self {
        let mut numbers = [0; POINTS];
        vacant.points().zip(0..).for_each(|(point, number)| numbers[point.index()] = number);
        Self(numbers)
    }

    #[inline]
    pub fn of(&self, one: Point, other: Point) -> usize {
        let [one, other] = [one, other].map(|point| usize::from(self.0[point.index()]));
        pairs_among(one.max(other)) + one.min(other)
    }
}

#[inline]
const fn pairs_among(points: usize) -> usize {
    points * points.wrapping_sub(1) / 2
}
