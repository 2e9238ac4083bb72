//! The policy/value network: its inputs, its layers, the ways to run it, and its bytes.

mod activation;
mod chances;
mod coverage;
pub mod earlier;
mod evaluator;
pub mod features;
mod float;
mod inference;
mod int8;
mod math;
mod matrix;
mod meaning;
mod model;
mod prediction;
mod rule_features;
mod shape;
mod shipped;
#[cfg(all(test, feature = "train"))]
mod tests;
mod weights;

pub use activation::Activation;
pub use chances::{Calibration, Chances, WinCurve};
pub use coverage::Coverage;
pub use evaluator::{Evaluator, Network};
pub use features::Features;
pub use inference::Inference;
pub use int8::RoundedModel;
pub use math::{LANES, exp, total};
pub use matrix::Matrix;
pub use meaning::{CAPTURE_COSTS, DISCOUNTS, Meaning};
pub use model::{Model, ModelError, Training};
pub use prediction::{Prediction, value_of};
pub use shape::{LayerShape, MAX_WIDTH, MIN_WIDTH, Shape};
pub use weights::{Layer, Weights};
