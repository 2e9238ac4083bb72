//! The training loop, one file a stage: starts, self-play, targets, replay, learner, run folder.

mod benchmark;
pub(crate) mod checkpoint;
mod checkpoint_v1;
mod checkpoint_v2;
mod config;
mod curves;
pub(crate) mod environments;
mod examiner;
mod in_effect;
mod learner;
mod metrics;
mod one_ply;
mod opponents;
mod parent;
mod phases;
mod practice;
mod replay;
mod run_folder;
mod samples;
mod self_player;
mod selfplay;
mod settings;
mod starts;
mod state;
mod targets;
#[cfg(test)]
mod tests;
mod trainer;

pub(crate) use benchmark::Speeds;
pub use config::Config;
pub use metrics::Metrics;
pub(crate) use metrics::{Measurement, Milestone};
pub(crate) use run_folder::models;
pub(crate) use samples::{SampleArrays, write_samples};
pub(crate) use self_player::SelfPlayer;
pub(crate) use state::State;
pub use trainer::Trainer;
