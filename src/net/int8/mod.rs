//! The network in 8-bit integers, for processors with AVX-512 VNNI.
//!
//! The input layer adds up the 16-bit rows of the few active features. Every later layer takes
//! what a ReLU gave, so its inputs fit unsigned bytes, scaled for each position alone: a result
//! never depends on the rest of its batch. Weights are signed bytes, scaled for each output.

mod forward;
mod packing;

use std::arch::is_x86_feature_detected;
use std::arch::x86_64::{__m512, __m512i};
use std::sync::Arc;

use bytemuck::Zeroable;

use super::{Evaluation, Evaluator, Weights};
use crate::game::Position;
use crate::machine;

/// Units are handled 64 at a time: four vectors of floats, or one of bytes.
const PANEL: usize = 64;
type Panel = [__m512; 4];
/// The positions that pass through the layers together; their activations stay in the L1 cache.
const CHUNK: usize = 16;

pub fn is_supported() -> bool {
    !machine::wants_portable_code()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vnni")
        && is_x86_feature_detected!("bmi1")
}

/// Packed weights. One exists only on a processor that can run it.
pub struct Kernel {
    /// The width, in panels.
    panels: usize,
    input: InputLayer,
    blocks: Vec<[Dense; 2]>,
    output: Dense,
}

struct InputLayer {
    /// For each panel: a row of 16-bit weights for each feature, and last the bias.
    rows: Vec<[__m512i; 2]>,
    scale: f32,
}

struct Dense {
    /// For each panel of outputs, for each four inputs: 64 outputs × 4 bytes.
    weights: Vec<[__m512i; 4]>,
    scales: Vec<Panel>,
    biases: Vec<Panel>,
}

impl Kernel {
    pub fn new(weights: &Weights) -> Option<Self> {
        let [input, blocks @ .., output] = weights.layers() else { return None };
        is_supported().then(|| Self {
            panels: weights.shape.width.div_ceil(PANEL),
            input: InputLayer::pack(input),
            blocks: blocks
                .as_chunks()
                .0
                .iter()
                .map(|pair| pair.each_ref().map(Dense::pack))
                .collect(),
            output: Dense::pack(output),
        })
    }
}

/// One thread's working memory.
pub struct Runner {
    kernel: Arc<Kernel>,
    scratch: forward::Scratch,
    evaluations: Vec<Evaluation>,
}

impl Runner {
    pub fn new(kernel: Arc<Kernel>) -> Self {
        Self { scratch: forward::Scratch::new(kernel.panels), kernel, evaluations: Vec::new() }
    }
}

impl Evaluator for Runner {
    #[expect(unsafe_code)]
    fn evaluate(&mut self, positions: &[Position]) -> &[Evaluation] {
        let padded = positions.len().next_multiple_of(CHUNK);
        self.evaluations.resize(padded.max(self.evaluations.len()), Evaluation::zeroed());
        for (chunk, outputs) in positions.chunks(CHUNK).zip(self.evaluations.chunks_mut(CHUNK)) {
            let outputs = bytemuck::cast_slice_mut(outputs);
            // SAFETY: `forward` is safe code that needs only the processor features which
            // `Kernel::new` found before it made this kernel.
            unsafe { forward::forward(&self.kernel, &mut self.scratch, chunk, outputs) };
        }
        &self.evaluations[..positions.len()]
    }
}
