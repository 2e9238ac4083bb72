//! A run as it is measured and stored: its matches, its checkpoints, its folder and its report.

pub mod checkpoint;
pub mod evaluation;
pub mod folder;
mod plateau;
mod report;
mod samples;

pub use folder::models;
pub use samples::{SampleArray, write_samples};
