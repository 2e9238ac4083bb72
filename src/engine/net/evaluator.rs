//! All that a search needs from a network.

use super::{Prediction, ValueScale};
use crate::Result;
use crate::engine::game::{Position, Rules, Value};

/// A network that is ready to run. Threads share one, and each takes its own [`Evaluator`].
pub trait Network: Send + Sync {
    fn evaluator(&self) -> Box<dyn Evaluator>;

    fn value_scale(&self) -> ValueScale {
        ValueScale::USUAL
    }

    /// Whether a position's successors are cheap enough to value that a search should value them all.
    fn is_cheap(&self) -> bool {
        false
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
    fn values_after(
        &mut self,
        _parent: &Position,
        successors: &[Position],
        rules: &Rules,
        values: &mut [Value],
    ) {
        let predictions = self.evaluate(successors, rules);
        values.iter_mut().zip(predictions).for_each(|(value, said)| *value = said.value());
    }
}
