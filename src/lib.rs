//! A self-play reinforcement-learning trainer for Tigers Eat Children (老虎吃小孩).
//!
//! The crate has three layers, which Cargo features switch on.
//!
//! - With no feature it is the engine, which also builds for WebAssembly. [`game`] has the rules,
//!   a [`Model`] is read from bytes, a [`search::Search`] runs a step at a time, and an [`Agent`]
//!   chooses moves.
//! - `train` adds all that needs files and threads. A `Trainer` learns an agent from a `Config`, a
//!   `Player` is an agent, a model file or another program, and `evaluate` pits one against
//!   another. Work runs on rayon's current pool.
//! - `cli`, the default, adds the `laohu` command.

#![deny(missing_docs, unsafe_code)]
// Each layer has private parts that only the layers above it use.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod error;
mod options;
mod random;
mod stop;
mod text;

pub mod game;

mod net;

pub mod search;

mod agent;
mod query;
mod review;

#[doc(hidden)]
pub mod bindings;

pub use agent::Agent;
pub use error::{Error, Result};
pub use net::{Model, ModelError};
pub use stop::Stop;

#[cfg(feature = "train")]
mod arena;
#[cfg(feature = "train")]
mod backend;
#[cfg(feature = "train")]
mod balance;
#[cfg(feature = "train")]
mod buffer;
#[cfg(feature = "train")]
mod burn_network;
#[cfg(feature = "train")]
mod config_file;
#[cfg(feature = "train")]
mod environments;
#[cfg(feature = "train")]
mod export;
#[cfg(feature = "train")]
mod files;
#[cfg(feature = "train")]
mod ladder;
#[cfg(feature = "train")]
mod machine;
#[cfg(feature = "train")]
mod page;
#[cfg(feature = "train")]
mod player;
#[cfg(feature = "train")]
mod position_file;
#[cfg(feature = "train")]
mod presets;
#[cfg(feature = "train")]
mod report;
#[cfg(feature = "train")]
mod rule_choice;
#[cfg(feature = "train")]
mod solve;
#[cfg(feature = "train")]
mod sweep;
#[cfg(feature = "train")]
mod train;
#[cfg(feature = "train")]
mod units;

#[cfg(feature = "train")]
pub use {
    arena::{Evaluation, Score, evaluate},
    player::Player,
    train::{Config, Metrics, Trainer},
};

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;

#[cfg(any(all(test, feature = "train"), feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
