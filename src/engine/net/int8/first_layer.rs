//! The first layer's sums, from all of a position's features or from those that a move changes.

use std::array::from_fn;

use super::packing::InputLayer;
use super::panels::{Floats, Words};
use crate::engine::net::features::Change;

impl InputLayer {
    /// One panel's rows: those of the features, and last the bias.
    #[inline(always)]
    fn rows_of(&self, panel: usize) -> &[Words] {
        let count = self.features.count() + 1;
        &self.rows[panel * count..][..count]
    }

    #[inline(always)]
    pub fn sum(&self, active: &[u16], sums: &mut [Words]) {
        for (panel, sums) in sums[..self.panels].iter_mut().enumerate() {
            let rows = self.rows_of(panel);
            let Words(mut total) = rows[self.features.count()];
            for &feature in active {
                let Words(row) = &rows[usize::from(feature)];
                total = from_fn(|unit| total[unit].wrapping_add(row[unit]));
            }
            *sums = Words(total);
        }
    }

    /// The activations, once some of the features behind `sums` have changed.
    #[inline(always)]
    pub fn activate(&self, sums: &[Words], changes: &[Change], outputs: &mut [Floats]) {
        // Two panels at a time halve the loops, whose ends cannot be predicted.
        let (pairs, rest) = outputs.as_chunks_mut::<2>();
        for (index, pair) in pairs.iter_mut().enumerate() {
            self.activate_panels(2 * index, sums, changes, pair);
        }
        if let Some(last) = rest.first_chunk_mut::<1>() {
            self.activate_panels(2 * pairs.len(), sums, changes, last);
        }
    }

    #[inline(always)]
    fn activate_panels<const N: usize>(
        &self,
        first: usize,
        sums: &[Words],
        changes: &[Change],
        outputs: &mut [Floats; N],
    ) {
        let rows: [_; N] = from_fn(|panel| self.rows_of(first + panel));
        let mut totals: [_; N] = from_fn(|panel| sums[first + panel].0);
        for &(feature, sign) in changes {
            for (total, rows) in totals.iter_mut().zip(rows) {
                let Words(row) = &rows[usize::from(feature)];
                *total = from_fn(|unit| total[unit].wrapping_add(row[unit].wrapping_mul(sign)));
            }
        }
        for (floats, total) in outputs.iter_mut().zip(totals) {
            let mut units = from_fn(|unit| f32::from(total[unit]) * self.scale);
            if let Some(activation) = self.activation {
                activation.apply(&mut units);
            }
            *floats = Floats(units);
        }
    }
}
