//! The vector instructions that run a pass, which are chosen at run time. Only the dot product is
//! written for each. The rest is plain loops, which are inlined beside it and become vector code there.
//! WebAssembly has one set of instructions and a limit on its size, so its large functions are not inlined.

use super::forward::Pass;
use super::packing::Vector;

/// Instructions that this processor has: only [`Self::detect`] makes a value.
#[derive(Clone, Copy)]
pub struct Instructions(Set);

#[derive(Clone, Copy)]
enum Set {
    #[cfg(target_arch = "x86_64")]
    Avx2,
    Portable,
}

impl Instructions {
    /// Fastest first.
    pub fn detect() -> impl Iterator<Item = Self> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            avx2::is_present().then_some(Set::Avx2),
            Some(Set::Portable),
        ];
        sets.into_iter().flatten().map(Self)
    }

    pub const fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => "avx2",
            Set::Portable => "portable",
        }
    }

    pub(super) fn run(self, pass: Pass<'_>) {
        match self.0 {
            // SAFETY: the function is safe code, and needs only the features that `detect` found.
            #[cfg(target_arch = "x86_64")]
            #[expect(unsafe_code)]
            Set::Avx2 => unsafe { avx2::run(pass) },
            Set::Portable => pass.run(portable_dots),
        }
    }
}

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
#[inline(always)]
fn portable_dots(inputs: &[Vector], weights: &[Vector]) -> [i32; 2] {
    let inputs: &[i16] = bytemuck::cast_slice(inputs);
    let (first, second) = bytemuck::cast_slice::<_, i16>(weights).split_at(inputs.len());
    [first, second].map(|row| {
        let products = inputs.iter().zip(row).map(|(&a, &b)| i32::from(a) * i32::from(b));
        products.fold(0, i32::wrapping_add)
    })
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn portable_dots(inputs: &[Vector], weights: &[Vector]) -> [i32; 2] {
    use std::arch::wasm32::{i32x4_add, i32x4_dot_i16x8, i32x4_splat, v128};

    let (first, second) = weights.split_at(inputs.len());
    let mut sums = [i32x4_splat(0); 2];
    for ((&inputs, &first), &second) in inputs.iter().zip(first).zip(second) {
        let [inputs, first, second] = [inputs, first, second].map(bytemuck::cast::<_, [v128; 2]>);
        for (sum, row) in sums.iter_mut().zip([first, second]) {
            let [low, high] = [0, 1].map(|half| i32x4_dot_i16x8(inputs[half], row[half]));
            *sum = i32x4_add(*sum, i32x4_add(low, high));
        }
    }
    sums.map(|sum| bytemuck::cast::<_, [i32; 4]>(sum).into_iter().fold(0, i32::wrapping_add))
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::is_x86_feature_detected as has;
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{Pass, Vector};

    pub fn is_present() -> bool {
        has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt")
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub fn run(pass: Pass<'_>) {
        pass.run(|inputs: &[Vector], weights: &[Vector]| {
            let (first, second) = weights.split_at(inputs.len());
            let [mut of_first, mut of_second] = [_mm256_setzero_si256(); 2];
            for ((&inputs, &first), &second) in inputs.iter().zip(first).zip(second) {
                of_first = _mm256_add_epi32(of_first, _mm256_madd_epi16(cast(inputs), cast(first)));
                of_second =
                    _mm256_add_epi32(of_second, _mm256_madd_epi16(cast(inputs), cast(second)));
            }
            let mixed = _mm256_add_epi32(
                _mm256_unpacklo_epi32(of_first, of_second),
                _mm256_unpackhi_epi32(of_first, of_second),
            );
            let [low, high]: [__m128i; 2] = cast(mixed);
            let four = _mm_add_epi32(low, high);
            cast(_mm_cvtsi128_si64(_mm_add_epi32(four, _mm_unpackhi_epi64(four, four))))
        });
    }
}
