//! The network in 8-bit integers, for x86-64 processors with AVX2 or later.
//!
//! The input layer adds up the 16-bit rows of the few active features. Every later layer takes
//! what a ReLU gave, so its inputs fit unsigned bytes, scaled for each position alone. Weights are
//! signed bytes, scaled for each output. Sums are exact, so a result depends neither on the rest
//! of its batch nor on the instructions that found it.

mod avx2;
mod avx512;
mod forward;
mod packing;

use std::arch::is_x86_feature_detected as has;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use forward::Pass;
use packing::Layers;

use super::{Evaluation, Evaluator, Weights};
use crate::game::Position;

/// Units are handled this many at a time.
const PANEL: usize = 64;
/// The positions that pass through the layers together, while a panel's weights are in the L1 cache.
const CHUNK: usize = 32;

/// Declares types that hold one number for each unit of a panel, aligned for any vector.
macro_rules! panels {
    ($($(#[$doc:meta])* $name:ident($unit:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Pod, Zeroable)]
        #[repr(C, align(64))]
        struct $name([$unit; PANEL]);
    )*};
}

panels! {
    Floats(f32);
    Sums(i32);
    /// One feature's weights.
    Words(i16);
    /// A layer's inputs. Four in a row, a quad, are multiplied at once.
    Bytes(u8);
    /// One quad's weights.
    Quads([i8; 4]);
}

/// Vector instructions that this processor has: only [`Self::detect`] makes a value.
#[derive(Clone, Copy)]
pub struct Instructions(Set);

#[derive(Clone, Copy)]
enum Set {
    Avx512Vnni,
    Avx512,
    Avx2,
}

impl Instructions {
    /// Fastest first.
    pub fn detect() -> impl Iterator<Item = Self> {
        let avx2 = has!("avx2") && has!("fma") && has!("bmi1");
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
    fn run(self, pass: Pass<'_>) {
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

/// Packed weights, and the instructions to run them with.
#[derive(Clone)]
pub struct Kernel {
    layers: Arc<Layers>,
    instructions: Instructions,
}

impl Kernel {
    pub fn new(weights: &Weights, instructions: Instructions) -> Self {
        Self { layers: Arc::new(Layers::pack(weights)), instructions }
    }

    pub fn evaluator(&self) -> impl Evaluator + use<> {
        let scratch = forward::Scratch::new(self.layers.panels);
        Runner { kernel: self.clone(), scratch, evaluations: Vec::new() }
    }
}

/// One thread's working memory.
struct Runner {
    kernel: Kernel,
    scratch: forward::Scratch,
    evaluations: Vec<Evaluation>,
}

impl Evaluator for Runner {
    fn evaluate(&mut self, positions: &[Position]) -> &[Evaluation] {
        let Self { kernel: Kernel { layers, instructions }, scratch, evaluations } = self;
        evaluations.resize(positions.len().max(evaluations.len()), Evaluation::zeroed());
        // Chunks of equal size leave no small one to load every weight for.
        let size = positions.len().div_ceil(positions.len().div_ceil(CHUNK).max(1)).max(1);
        for (positions, outputs) in positions.chunks(size).zip(evaluations.chunks_mut(size)) {
            let outputs = bytemuck::cast_slice_mut(outputs);
            instructions.run(Pass { layers, scratch, positions, outputs });
        }
        &evaluations[..positions.len()]
    }
}
