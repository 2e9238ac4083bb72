//! All that a search needs from a network.

use super::Prediction;
use crate::engine::game::Position;

/// A network that is ready to run. Threads share one, and each takes its own [`Evaluator`].
pub trait Network: Send + Sync {
    fn evaluator(&self) -> Box<dyn Evaluator>;
}

/// A network, with one thread's working memory.
pub trait Evaluator: Send {
    /// One prediction for each position.
    fn evaluate(&mut self, positions: &[Position]) -> &[Prediction];
}
