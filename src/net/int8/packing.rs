//! Rounds weights to integers, laid out in the order that the forward pass reads them.

use bytemuck::pod_collect_to_vec;

use super::{Dense, InputLayer, PANEL};
use crate::net::Matrix;

/// An entry, or the zero that pads a matrix to whole panels.
fn entry(matrix: &Matrix, row: usize, column: usize) -> f32 {
    let inside = row < matrix.rows && column < matrix.columns;
    if inside { matrix.values[row * matrix.columns + column] } else { 0.0 }
}

fn magnitudes(matrix: &Matrix, column: usize) -> impl Iterator<Item = f32> {
    (0..matrix.rows).map(move |row| entry(matrix, row, column).abs())
}

impl InputLayer {
    pub(super) fn pack([weight, bias]: &[Matrix; 2]) -> Self {
        // No sum of rows can overflow if the sum of all their magnitudes does not.
        let reach = |column| magnitudes(weight, column).chain(magnitudes(bias, column)).sum();
        let scale = (0..weight.columns).map(reach).fold(f32::MIN_POSITIVE, f32::max) / 32_600.0;
        let mut rows = Vec::new();
        for first in (0..weight.columns).step_by(PANEL) {
            for (matrix, row) in (0..weight.rows).map(|row| (weight, row)).chain([(bias, 0)]) {
                let rounded = |column| (entry(matrix, row, column) / scale).round() as i16;
                rows.extend((first..first + PANEL).map(rounded));
            }
        }
        Self { rows: pod_collect_to_vec(&rows), scale }
    }
}

impl Dense {
    pub(super) fn pack([weight, bias]: &[Matrix; 2]) -> Self {
        let [inputs, outputs] = [weight.rows, weight.columns].map(|n| n.next_multiple_of(PANEL));
        let scale = |column| magnitudes(weight, column).fold(1e-20, f32::max) / 127.0;
        let scales: Vec<f32> = (0..outputs).map(scale).collect();
        let biases: Vec<f32> = (0..outputs).map(|column| entry(bias, 0, column)).collect();
        let rounded =
            |row, column: usize| (entry(weight, row, column) / scales[column]).round() as i8;
        let mut weights = Vec::with_capacity(inputs * outputs);
        for first_column in (0..outputs).step_by(PANEL) {
            for first_row in (0..inputs).step_by(4) {
                for column in first_column..first_column + PANEL {
                    weights.extend((first_row..first_row + 4).map(|row| rounded(row, column)));
                }
            }
        }
        Self {
            weights: pod_collect_to_vec(&weights),
            scales: pod_collect_to_vec(&scales),
            biases: pod_collect_to_vec(&biases),
        }
    }
}
