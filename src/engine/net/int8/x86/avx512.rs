//! A layer's integer products in AVX-512.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref, cast_slice};

use crate::engine::net::int8::forward::Pass;
use crate::engine::net::int8::panels::{Bytes, CHUNK, Quads, Sums};

/// The positions that share each load of weights: 4 × 4 sums fill half of the registers.
const TILE: usize = 4;

#[target_feature(enable = "avx512f,avx512bw,bmi1")]
pub fn forward(pass: Pass<'_>) {
    pass.run(|inputs: &[Bytes], rows, weights: &[Quads], sums: &mut [Sums; CHUNK]| {
        for (row, sums) in inputs.chunks_exact(inputs.len() / CHUNK).zip(&mut sums[..rows]) {
            *sums = sparse_row(row, weights);
        }
    });
}

#[target_feature(enable = "avx512f,avx512bw,avx512vnni,bmi1")]
pub fn forward_with_vnni(pass: Pass<'_>) {
    pass.run(|inputs: &[Bytes], rows: usize, weights: &[Quads], sums: &mut [Sums; CHUNK]| {
        let tiles = inputs.chunks_exact(inputs.len() / CHUNK * TILE).take(rows.div_ceil(TILE));
        for (tile, sums) in tiles.zip(sums.as_chunks_mut().0) {
            *sums = dense_tile(cast_slice(tile), weights);
        }
    });
}

/// Without VNNI a product takes three instructions, so it pays to skip the quads that are zero.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,bmi1")]
fn sparse_row(row: &[Bytes], weights: &[Quads]) -> Sums {
    let (mut sums, ones) = ([_mm512_setzero_si512(); 4], _mm512_set1_epi16(1));
    for (panels, weights) in row.chunks(4).zip(weights.chunks(64)) {
        let quads: &[i32] = &cast_slice(panels)[..weights.len()];
        let mut nonzero = panels.iter().rfold(0, |mask, &bytes| {
            mask << 16 | u64::from(_mm512_test_epi32_mask(cast(bytes), cast(bytes)))
        });
        while nonzero != 0 {
            let index = nonzero.trailing_zeros() as usize;
            nonzero &= nonzero - 1;
            let quad = _mm512_set1_epi32(quads[index]);
            for (sum, &weight) in sums.iter_mut().zip(cast_ref::<_, [__m512i; 4]>(&weights[index]))
            {
                let pairs = _mm512_maddubs_epi16(quad, weight);
                *sum = _mm512_add_epi32(*sum, _mm512_madd_epi16(pairs, ones));
            }
        }
    }
    cast(sums)
}

/// With VNNI a product takes one instruction, and loading the weights is what limits it.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vnni,bmi1")]
fn dense_tile(quads: &[i32], weights: &[Quads]) -> [Sums; TILE] {
    let depth = weights.len();
    let row = |row: usize| &quads[row * depth..][..depth];
    let rows = [row(0), row(1), row(2), row(3)];
    let mut sums = [[_mm512_setzero_si512(); 4]; TILE];
    for (index, weights) in cast_slice::<_, [__m512i; 4]>(weights).iter().enumerate() {
        for (row, sums) in rows.iter().zip(&mut sums) {
            let quad = _mm512_set1_epi32(row[index]);
            for (sum, &weight) in sums.iter_mut().zip(weights) {
                *sum = _mm512_dpbusd_epi32(*sum, quad, weight);
            }
        }
    }
    cast(sums)
}
