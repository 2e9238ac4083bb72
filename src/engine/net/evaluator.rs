//! All that a search needs from a network.

use super::{Meaning, Prediction};
use crate::Result;
use crate::engine::game::{Position, Rules, Value};

/// A network that is ready to run. Threads share one, and each takes its own [`Evaluator`].
pub trait Network: Send + Sync {
    fn evaluator(&self) -> Box<dyn Evaluator>;

    fn meaning(&self) -> Meaning {
        Meaning::USUAL
    }

    /// Whether all its answers so far were sound. A network from elsewhere can fail in the middle of a
    /// search, which then runs on blanks, and must be thrown away.
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

/// A network, with one thread's working memory.
pub trait Evaluator: Send {
    /// One prediction for each position.
    fn evaluate(&mut self, positions: &[Position], rules: &Rules) -> &[Prediction];

    /// The values alone, of positions that are one move from `parent`. Some networks find them from
    /// the few features that each move changes, and they are the same values.
    #[cfg(feature = "train")]
    fn values_after(
        &mut self,
        _parent: &Position,
        successors: &[Position],
        rules: &Rules,
        values: &mut [Value],
    ) {
        copy_values(self.evaluate(successors, rules), values);
    }
}

pub fn copy_values(predictions: &[Prediction], values: &mut [Value]) {
    values.iter_mut().zip(predictions).for_each(|(value, said)| *value = said.value());
}
