//! The policy/value network: its inputs, its weights, the ways to run it, and its files.

mod evaluation;
mod evaluator;
mod export;
pub mod features;
#[cfg(target_arch = "x86_64")]
mod int8;
mod model;
pub mod network;
mod shipped;
#[cfg(test)]
mod tests;
mod weights;

pub use evaluation::{Evaluation, OUTPUTS, exp};
pub use evaluator::{Engine, Evaluator, Inference};
pub use export::export;
pub use model::{Model, Training};
pub use weights::{Matrix, Shape, Weights};
