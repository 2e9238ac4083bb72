//! The network in 8-bit integers.
//!
//! The input layer adds up the 16-bit rows of the few active features. Every later layer takes
//! its inputs as unsigned bytes, which are shifted and scaled for each position alone. Weights are
//! signed bytes, scaled for each output. Sums are exact
//! and no multiply is fused with an add, so a result depends neither on the rest of its batch nor
//! on the processor.

#[cfg_attr(target_arch = "x86_64", path = "x86/mod.rs")]
#[cfg_attr(not(target_arch = "x86_64"), path = "no_extension.rs")]
mod extension;
mod first_layer;
mod forward;
mod packing;
mod panels;
mod portable;
mod rounded_model;
mod scales;
mod value_heads;

use std::sync::Arc;

use bytemuck::Zeroable;
use extension::Extension;
use forward::{Pass, Scratch, Wanted};
use packing::{Layers, Order};
use panels::CHUNK;
pub use rounded_model::RoundedModel;
use scales::Scales;

use super::evaluator::copy_values;
use super::{Evaluator, Meaning, Network, Prediction, Weights};
use crate::engine::game::{Position, Rules, Value};

/// Instructions that this processor has. `None` stands for the portable loops.
#[derive(Clone, Copy)]
pub struct Instructions(Option<Extension>);

impl Instructions {
    /// Fastest first.
    pub fn detect() -> impl Iterator<Item = Self> {
        Extension::detect().map(Some).chain([None]).map(Self)
    }

    fn run(self, pass: Pass<'_>) {
        match self.0 {
            Some(extension) => extension.run(pass),
            None => portable::forward(pass),
        }
    }

    pub const fn name(self) -> &'static str {
        match self.0 {
            Some(extension) => extension.name(),
            None => "portable",
        }
    }
}

/// Packed weights, and the instructions to run them with.
#[derive(Clone)]
pub struct Int8Network {
    layers: Arc<Layers>,
    instructions: Instructions,
}

impl Int8Network {
    pub fn new(weights: &Weights, instructions: Instructions) -> Self {
        Self::with_scales(weights, &Scales::of(weights), instructions)
    }

    fn with_scales(weights: &Weights, scales: &Scales, instructions: Instructions) -> Self {
        let order = if instructions.0.is_some() { Order::ByOutput } else { Order::ByInput };
        Self { layers: Arc::new(Layers::pack(weights, scales, order)), instructions }
    }
}

impl Network for Int8Network {
    fn evaluator(&self) -> Box<dyn Evaluator> {
        let scratch = Scratch::new(self.layers.panels);
        Box::new(Int8Evaluator { network: self.clone(), scratch, predictions: Vec::new() })
    }

    fn meaning(&self) -> Meaning {
        self.layers.meaning
    }
}

struct Int8Evaluator {
    network: Int8Network,
    scratch: Scratch,
    predictions: Vec<Prediction>,
}

impl Evaluator for Int8Evaluator {
    fn evaluate(&mut self, positions: &[Position], rules: &Rules) -> &[Prediction] {
        let Self { network: Int8Network { layers, instructions }, scratch, predictions } = self;
        predictions.resize(positions.len().max(predictions.len()), Prediction::zeroed());
        let predictions = &mut predictions[..positions.len()];
        // Chunks of equal size leave no small one to load every weight for.
        let size = positions.len().div_ceil(positions.len().div_ceil(CHUNK).max(1)).max(1);
        for (positions, outputs) in positions.chunks(size).zip(predictions.chunks_mut(size)) {
            let wanted = Wanted::Predictions(outputs);
            instructions.run(Pass { layers, scratch, positions, rules, wanted });
        }
        predictions
    }

    #[cfg(feature = "train")]
    fn values_after(
        &mut self,
        parent: &Position,
        successors: &[Position],
        rules: &Rules,
        values: &mut [Value],
    ) {
        let Self { network: Int8Network { layers, instructions }, scratch, .. } = self;
        if layers.in_trunk > 0 {
            return copy_values(self.evaluate(successors, rules), values);
        }
        let wanted = Wanted::ValuesAfter(parent, values);
        instructions.run(Pass { layers, scratch, positions: successors, rules, wanted });
    }
}
