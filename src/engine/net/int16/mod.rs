//! The network in 16-bit integers, updated incrementally as in NNUE.
//!
//! The input layer's sums change by a few rows from one position to the next, and every later layer
//! is dot products. Integer sums are exact, so a result depends neither on what was evaluated before
//! nor on the processor.

mod accumulator;
mod forward;
mod instructions;
mod packing;

use std::sync::Arc;

use forward::{Pass, Scratch, Wanted};
pub use instructions::Instructions;
use packing::Packed;

use super::{Evaluator, Network, Prediction, ValueScale, Weights};
use crate::engine::game::{Position, Rules, Value};

/// Packed weights, and the instructions to run them with.
pub struct Int16Network {
    packed: Arc<Packed>,
    instructions: Instructions,
    scale: ValueScale,
    is_cheap: bool,
}

impl Int16Network {
    pub fn new(weights: &Weights, instructions: Instructions) -> Self {
        let (scale, is_cheap) = (weights.scale, weights.shape.is_cheap());
        Self { packed: Arc::new(Packed::new(weights)), instructions, scale, is_cheap }
    }
}

impl Network for Int16Network {
    fn evaluator(&self) -> Box<dyn Evaluator> {
        let (packed, instructions) = (self.packed.clone(), self.instructions);
        let scratch = Scratch::new(&packed);
        Box::new(Int16Evaluator { packed, instructions, scratch, predictions: Vec::new() })
    }

    fn value_scale(&self) -> ValueScale {
        self.scale
    }

    fn is_cheap(&self) -> bool {
        self.is_cheap
    }
}

struct Int16Evaluator {
    packed: Arc<Packed>,
    instructions: Instructions,
    scratch: Scratch,
    predictions: Vec<Prediction>,
}

impl Evaluator for Int16Evaluator {
    fn evaluate(&mut self, positions: &[Position], rules: &Rules) -> &[Prediction] {
        let Self { packed, instructions, scratch, predictions } = self;
        predictions.clear();
        let wanted = Wanted::Predictions(predictions);
        instructions.run(Pass { packed, scratch, positions, rules, wanted });
        predictions
    }

    fn values_after(
        &mut self,
        parent: &Position,
        successors: &[Position],
        rules: &Rules,
        values: &mut [Value],
    ) {
        let Self { packed, instructions, scratch, .. } = self;
        let wanted = Wanted::ValuesAfter(parent, values);
        instructions.run(Pass { packed, scratch, positions: successors, rules, wanted });
    }
}
