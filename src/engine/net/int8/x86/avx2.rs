//! A layer's integer products in AVX2.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_ref, cast_slice};

use crate::engine::net::int8::forward::Pass;
use crate::engine::net::int8::panels::{Bytes, CHUNK, Quads, Sums};

#[target_feature(enable = "avx2,bmi1")]
pub fn forward(pass: Pass<'_>) {
    pass.run(|inputs: &[Bytes], rows, weights: &[Quads], sums: &mut [Sums; CHUNK]| {
        for (row, sums) in inputs.chunks_exact(inputs.len() / CHUNK).zip(&mut sums[..rows]) {
            *sums = sparse_row(row, weights);
        }
    });
}

/// Skips the quads that are zero.
#[inline]
#[target_feature(enable = "avx2,bmi1")]
fn sparse_row(row: &[Bytes], weights: &[Quads]) -> Sums {
    let (zero, ones) = (_mm256_setzero_si256(), _mm256_set1_epi16(1));
    let mut sums = [zero; 8];
    for (panels, weights) in row.chunks(4).zip(weights.chunks(64)) {
        let quads: &[i32] = &cast_slice(panels)[..weights.len()];
        let mut nonzero = cast_slice(panels).iter().rfold(0, |mask, &eight| {
            let zeros = _mm256_movemask_ps(cast(_mm256_cmpeq_epi32(eight, zero)));
            mask << 8 | u64::from(!zeros as u8)
        });
        while nonzero != 0 {
            let index = nonzero.trailing_zeros() as usize;
            nonzero &= nonzero - 1;
            let quad = _mm256_set1_epi32(quads[index]);
            for (sum, &weight) in sums.iter_mut().zip(cast_ref::<_, [__m256i; 8]>(&weights[index]))
            {
                let pairs = _mm256_maddubs_epi16(quad, weight);
                *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pairs, ones));
            }
        }
    }
    cast(sums)
}
