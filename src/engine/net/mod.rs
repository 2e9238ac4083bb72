//! The policy/value network: its inputs, its layers, the ways to run it, and its bytes.

mod activation;
mod evaluator;
pub mod features;
mod float;
mod heads;
mod inference;
mod int8;
mod math;
mod matrix;
mod model;
mod prediction;
mod shape;
mod shipped;
#[cfg(all(test, feature = "train"))]
mod tests;
mod weights;

pub use activation::Activation;
pub use evaluator::{Evaluator, Network};
pub use features::Features;
pub use heads::{EarlierHeads, Heads, OUTPUTS, PRACTICAL, ValueHead, WIN_LOGITS};
pub use inference::Inference;
pub use int8::RoundedModel;
pub use math::exp;
pub use matrix::Matrix;
pub use model::{Model, ModelError, Training};
pub use prediction::Prediction;
pub use shape::{LayerShape, Shape};
pub use weights::{Layer, Weights};
