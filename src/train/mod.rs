//! The trainer: starts → games → returns → buffer → learner → checkpoint → matches.

mod benchmark;
mod buffer;
pub(crate) mod checkpoint;
mod config;
mod curves;
mod examiner;
mod games;
mod learner;
mod metrics;
mod one_ply;
mod returns;
mod run_folder;
mod samples;
mod schedule;
mod self_player;
mod starts;
mod state;
mod surprises;
#[cfg(test)]
mod tests;
mod trainer;
mod trials;
mod variants;

pub(crate) use benchmark::Speeds;
pub use config::Config;
pub(crate) use config::retired;
pub use metrics::Metrics;
pub(crate) use metrics::{Measurement, Milestone};
pub(crate) use run_folder::models;
pub(crate) use samples::{SampleArrays, write_samples};
pub(crate) use self_player::SelfPlayer;
pub use trainer::Trainer;
