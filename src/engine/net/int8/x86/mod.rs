//! The vector instructions of x86-64, which are chosen at run time.

mod avx2;
mod avx512;

use std::arch::is_x86_feature_detected as has;

use super::forward::Pass;

/// Vector instructions that this processor has: only [`Self::detect`] makes a value.
#[derive(Clone, Copy)]
pub struct Extension(Set);

#[derive(Clone, Copy)]
enum Set {
    Avx512Vnni,
    Avx512,
    Avx2,
}

impl Extension {
    /// Fastest first.
    pub fn detect() -> impl Iterator<Item = Self> {
        let avx2 = has!("avx2") && has!("bmi1");
        let avx512 = avx2 && has!("avx512f") && has!("avx512bw");
        let vnni = avx512 && has!("avx512vnni");
        let sets = [(vnni, Set::Avx512Vnni), (avx512, Set::Avx512), (avx2, Set::Avx2)];
        sets.into_iter().filter_map(|(present, set)| present.then_some(Self(set)))
    }

    pub const fn name(self) -> &'static str {
        match self.0 {
            Set::Avx512Vnni => "avx512-vnni",
            Set::Avx512 => "avx512",
            Set::Avx2 => "avx2",
        }
    }

    #[expect(unsafe_code)]
    pub fn run(self, pass: Pass<'_>) {
        // SAFETY: these functions are safe code, and need only the features that `detect` found.
        unsafe {
            match self.0 {
                Set::Avx512Vnni => avx512::forward_with_vnni(pass),
                Set::Avx512 => avx512::forward(pass),
                Set::Avx2 => avx2::forward(pass),
            }
        }
    }
}
