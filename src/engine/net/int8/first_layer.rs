//! The first layer's sums, from all of a position's features or from those that a move changes.

use std::array::from_fn;

use super::packing::InputLayer;
use super::panels::{Floats, Words};
use crate::engine::net::features::Change;

impl InputLayer {
    /// For each panel, the rows of its features, and last its bias.
    #[inline(always)]
    fn rows_by_panel(&self) -> impl Iterator<Item = &[Words]> {
        self.rows.chunks_exact(self.features.count() + 1)
    }

    #[inline(always)]
    pub fn sum(&self, active: &[u16], sums: &mut [Words]) {
        for (rows, sums) in self.rows_by_panel().zip(sums) {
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
        for ((rows, &Words(mut total)), floats) in self.rows_by_panel().zip(sums).zip(outputs) {
            for &(feature, sign) in changes {
                let Words(row) = &rows[usize::from(feature)];
                total = from_fn(|unit| total[unit].wrapping_add(row[unit].wrapping_mul(sign)));
            }
            *floats = Floats(from_fn(|unit| f32::from(total[unit]) * self.scale));
            if let Some(activation) = self.activation {
                activation.apply(&mut floats.0);
            }
        }
    }
}
