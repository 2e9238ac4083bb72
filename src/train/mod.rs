//! The trainer. A [`config`] describes a run, [`selfplay`] makes samples and the [`learner`] learns from
//! them. [`state`] is one iteration of both, and [`run`] is what is measured and stored.

mod benchmark;
mod config;
mod learner;
mod metrics;
mod run;
mod sample;
mod schedule;
mod selfplay;
mod state;
#[cfg(test)]
mod tests;
mod trainer;
mod variants;

pub(crate) use benchmark::Speeds;
pub use config::Config;
pub use metrics::Metrics;
pub(crate) use metrics::Milestone;
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) use run::checkpoint;
pub(crate) use run::{SampleArray, models, write_samples};
pub(crate) use selfplay::OutsideSelfPlay;
pub use trainer::Trainer;
