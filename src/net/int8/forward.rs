//! The forward pass, in AVX-512 intrinsics. None of it touches a raw pointer.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice, zeroed_vec};

use super::{CHUNK, Dense, InputLayer, Kernel, PANEL, Panel};
use crate::game::Position;
use crate::net::OUTPUTS;
use crate::net::features::{FEATURES, for_each_active};

/// The positions that share each load of weights: 4 × 4 sums fill half of the registers.
const TILE: usize = 4;

pub struct Scratch {
    trunk: Vec<Panel>,
    hidden: Vec<Panel>,
    bytes: Bytes,
}

/// A layer's inputs, for each position as bytes and the size of one step.
struct Bytes {
    panels: usize,
    rows: usize,
    values: Vec<__m512i>,
    steps: [f32; CHUNK],
}

impl Scratch {
    pub fn new(panels: usize) -> Self {
        let size = CHUNK * panels;
        let bytes = Bytes { panels, rows: 0, values: zeroed_vec(size), steps: [0.0; CHUNK] };
        Self { trunk: zeroed_vec(size), hidden: zeroed_vec(size), bytes }
    }
}

/// Evaluates up to [`CHUNK`] positions.
#[target_feature(enable = "avx512f,avx512bw,avx512vnni,bmi1")]
pub fn forward(kernel: &Kernel, scratch: &mut Scratch, chunk: &[Position], outputs: &mut [Panel]) {
    let Scratch { trunk, hidden, bytes } = scratch;
    let (panels, zero) = (kernel.panels, _mm512_setzero_ps());
    for (position, row) in chunk.iter().zip(trunk.chunks_exact_mut(panels)) {
        embed(&kernel.input, position, row);
    }
    bytes.rows = chunk.len().next_multiple_of(TILE);
    for [first, second] in &kernel.blocks {
        quantise(trunk, bytes);
        multiply(first, bytes, hidden, |sum, _| _mm512_max_ps(sum, zero));
        quantise(hidden, bytes);
        multiply(second, bytes, trunk, |sum, skip| _mm512_max_ps(_mm512_add_ps(sum, skip), zero));
    }
    quantise(trunk, bytes);
    multiply(&kernel.output, bytes, &mut outputs[..CHUNK * OUTPUTS / PANEL], |sum, _| sum);
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vnni,bmi1")]
fn embed(layer: &InputLayer, position: &Position, row: &mut [Panel]) {
    let (mut active, mut count) = ([0_u8; 128], 0);
    for_each_active(position, |feature| {
        active[count % 128] = feature as u8;
        count += 1;
    });
    let scale = _mm512_set1_ps(layer.scale);
    for (weights, panel) in layer.rows.as_chunks::<{ FEATURES + 1 }>().0.iter().zip(row) {
        let mut sums = weights[FEATURES];
        for &feature in &active[..count] {
            let [low, high] = weights[usize::from(feature)];
            sums = [_mm512_add_epi16(sums[0], low), _mm512_add_epi16(sums[1], high)];
        }
        for (sum, floats) in sums.into_iter().zip(panel.as_chunks_mut::<2>().0) {
            let sum = _mm512_max_epi16(sum, _mm512_setzero_si512());
            let widen =
                |half| _mm512_mul_ps(_mm512_cvtepi32_ps(_mm512_cvtepi16_epi32(half)), scale);
            *floats =
                [widen(_mm512_castsi512_si256(sum)), widen(_mm512_extracti64x4_epi64::<1>(sum))];
        }
    }
}

/// Scales each position's activations so that the largest is 255.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vnni,bmi1")]
fn quantise(activations: &[Panel], bytes: &mut Bytes) {
    let rows = || activations.chunks_exact(bytes.panels).take(bytes.rows);
    let mut largest = [1.0_f32; CHUNK];
    for (row, largest) in rows().zip(&mut largest) {
        let mut most = _mm512_set1_ps(1e-10);
        for &[a, b, c, d] in row {
            most = _mm512_max_ps(most, _mm512_max_ps(_mm512_max_ps(a, b), _mm512_max_ps(c, d)));
        }
        // Floats that are not negative order as their bits do, and integers compare faster.
        *largest = f32::from_bits(_mm512_reduce_max_epi32(_mm512_castps_si512(most)) as u32);
    }
    bytes.steps = cast(_mm512_mul_ps(cast(largest), _mm512_set1_ps(1.0 / 255.0)));
    let factors: [f32; CHUNK] = cast(_mm512_div_ps(_mm512_set1_ps(255.0), cast(largest)));
    // Packing interleaves the four vectors within each 128-bit lane; this undoes it.
    let in_order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    for ((row, packed), factor) in
        rows().zip(bytes.values.chunks_exact_mut(bytes.panels)).zip(factors)
    {
        let round = |floats| _mm512_cvtps_epi32(_mm512_mul_ps(floats, _mm512_set1_ps(factor)));
        for (&[a, b, c, d], packed) in row.iter().zip(packed) {
            let low = _mm512_packus_epi32(round(a), round(b));
            let high = _mm512_packus_epi32(round(c), round(d));
            *packed = _mm512_permutexvar_epi32(in_order, _mm512_packus_epi16(low, high));
        }
    }
}

/// Applies a layer. `finish` takes each new sum and the output's old value.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vnni,bmi1")]
fn multiply(
    layer: &Dense,
    inputs: &Bytes,
    outputs: &mut [Panel],
    finish: impl Fn(__m512, __m512) -> __m512,
) {
    let (depth, width) = (inputs.panels * PANEL / 4, layer.scales.len());
    let quads: &[i32] = cast_slice(&inputs.values);
    for (panel, weights) in layer.weights.chunks_exact(depth).enumerate() {
        let (scales, biases) = (&layer.scales[panel], &layer.biases[panel]);
        for first in (0..inputs.rows).step_by(TILE) {
            let sums = tile(&quads[first * depth..][..TILE * depth], weights);
            for (offset, sums) in sums.into_iter().enumerate() {
                let step = _mm512_set1_ps(inputs.steps[first + offset]);
                let output = &mut outputs[(first + offset) * width + panel];
                for part in 0..4 {
                    let scaled = _mm512_mul_ps(_mm512_cvtepi32_ps(sums[part]), step);
                    let sum = _mm512_fmadd_ps(scaled, scales[part], biases[part]);
                    output[part] = finish(sum, output[part]);
                }
            }
        }
    }
}

/// [`TILE`] positions times one panel of outputs.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vnni,bmi1")]
fn tile(quads: &[i32], weights: &[[__m512i; 4]]) -> [[__m512i; 4]; TILE] {
    let depth = weights.len();
    let row = |row: usize| &quads[row * depth..][..depth];
    let rows = [row(0), row(1), row(2), row(3)];
    let mut sums = [[_mm512_setzero_si512(); 4]; TILE];
    for (index, weights) in weights.iter().enumerate() {
        for (row, sums) in rows.iter().zip(&mut sums) {
            let quad = _mm512_set1_epi32(row[index]);
            for (sum, &weight) in sums.iter_mut().zip(weights) {
                *sum = _mm512_dpbusd_epi32(*sum, quad, weight);
            }
        }
    }
    sums
}
