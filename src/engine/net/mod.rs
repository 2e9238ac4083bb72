//! The policy/value network: its inputs, its layers, the ways to run it, and its bytes.

mod activation;
mod chances;
mod coverage;
pub mod earlier;
mod evaluator;
pub mod features;
mod float;
mod inference;
mod int16;
mod math;
mod matrix;
mod model;
mod prediction;
mod shape;
mod shipped;
#[cfg(all(test, feature = "train"))]
pub mod tests;
mod value_scale;
mod weights;

pub use activation::Activation;
pub use chances::{Calibration, Chances, WinCurve};
pub use coverage::Coverage;
pub use evaluator::{Evaluator, Network};
pub use features::Features;
pub use inference::Inference;
pub use math::{dot, softmax};
pub use matrix::Matrix;
pub use model::{Model, ModelError, Training};
pub use prediction::{Prediction, value_of};
pub use shape::{HiddenLayer, LayerShape, Layers, MAX_HIDDEN_LAYERS, MAX_WIDTH, MIN_WIDTH, Shape};
pub use value_scale::{CAPTURE_COSTS, DISCOUNTS, ValueScale};
pub use weights::{Layer, Weights};
