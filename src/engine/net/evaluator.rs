//! All that a search needs from a network.

use std::ops::RangeInclusive;

use super::Prediction;
use crate::engine::game::{Position, Value};

/// What the trainer takes a result to be worth one ply earlier, so that a quick win beats a slow one.
pub const USUAL_DISCOUNT: f32 = 0.995;
pub const DISCOUNTS: RangeInclusive<f32> = 0.5..=1.0;

/// A network that is ready to run. Threads share one, and each takes its own [`Evaluator`].
pub trait Network: Send + Sync {
    fn evaluator(&self) -> Box<dyn Evaluator>;

    /// The discount that its values were learned with.
    fn discount(&self) -> f32 {
        USUAL_DISCOUNT
    }
}

/// A network, with one thread's working memory.
pub trait Evaluator: Send {
    /// One prediction for each position.
    fn evaluate(&mut self, positions: &[Position]) -> &[Prediction];

    /// The values alone, of positions that are one move from `parent`. Some networks find them from
    /// the few features that each move changes, and they are the same values.
    #[cfg(feature = "train")]
    fn values_after(&mut self, _parent: &Position, successors: &[Position], values: &mut [Value]) {
        copy_values(self.evaluate(successors), values);
    }
}

pub fn copy_values(predictions: &[Prediction], values: &mut [Value]) {
    values.iter_mut().zip(predictions).for_each(|(value, said)| *value = said.value());
}
