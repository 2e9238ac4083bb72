//! A layer's integer products as plain loops, which compilers vectorise for any processor.

use super::forward::Pass;
use super::panels::{Bytes, CHUNK, PANEL, Quads, Sums};

/// The weights must be packed [by input](super::packing::Order::ByInput).
pub fn forward(pass: Pass<'_>) {
    pass.run(|inputs: &[Bytes], rows, weights: &[Quads], sums: &mut [Sums; CHUNK]| {
        for (row, sums) in inputs.chunks_exact(inputs.len() / CHUNK).zip(&mut sums[..rows]) {
            *sums = sparse_row(row, bytemuck::cast_slice(weights).as_chunks().0);
        }
    });
}

/// Most inputs are zero after a ReLU, and are skipped.
fn sparse_row(row: &[Bytes], weights: &[[i8; PANEL]]) -> Sums {
    let mut sums = [0; PANEL];
    for (Bytes(inputs), weights) in row.iter().zip(weights.as_chunks::<PANEL>().0) {
        // Listing them without a branch is faster than a branch that cannot be predicted.
        let (mut nonzero, mut count) = ([0_u8; PANEL], 0);
        for (index, &input) in inputs.iter().enumerate() {
            nonzero[count % PANEL] = index as u8;
            count += usize::from(input != 0);
        }
        for index in nonzero[..count].iter().map(|&index| usize::from(index) % PANEL) {
            // 255 × 127 fits 16 bits, where every processor multiplies eight or more at once.
            let input = i16::from(inputs[index]);
            for (sum, &weight) in sums.iter_mut().zip(&weights[index]) {
                *sum += i32::from(input * i16::from(weight));
            }
        }
    }
    Sums(sums)
}
