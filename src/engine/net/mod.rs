//! The policy/value network: its inputs, its layers, the ways to run it, and its bytes.

mod evaluator;
pub mod features;
mod float;
mod inference;
mod int8;
mod model;
mod prediction;
mod shape;
mod shipped;
#[cfg(all(test, feature = "train"))]
mod tests;
mod weights;

pub use evaluator::{Evaluator, Network};
pub use features::Features;
pub use inference::Inference;
pub use model::{Model, ModelError, Training};
pub use prediction::{OUTPUTS, PRACTICAL, Prediction, ValueHead, exp, tanh};
pub use shape::{Role, Shape};
pub use weights::{Layer, Matrix, Weights};
