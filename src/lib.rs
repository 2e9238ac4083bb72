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
//!
//! Beside those, `onnx` lets a `Player` be an ONNX file, and `gpu` lets the learner use a GPU.

#![deny(missing_docs, unsafe_code)]
// Each layer has private parts that only the layers above it use.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod engine;

#[doc(hidden)]
pub mod bindings;

pub use engine::agent::Agent;
pub use engine::error::{Error, Result};
pub use engine::net::{Model, ModelError};
pub use engine::stop::Stop;
pub use engine::{game, search};

#[cfg(feature = "train")]
mod arena;
#[cfg(feature = "train")]
mod export;
#[cfg(feature = "train")]
mod report;
#[cfg(feature = "train")]
mod solve;
#[cfg(feature = "train")]
mod storage;
#[cfg(feature = "train")]
mod studies;
#[cfg(feature = "train")]
mod tensors;
#[cfg(feature = "train")]
mod train;

#[cfg(feature = "train")]
pub use {
    arena::player::Player,
    arena::{Evaluation, Score, evaluate},
    train::{Config, Metrics, Trainer},
};

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
