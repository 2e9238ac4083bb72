//! A self-play reinforcement-learning trainer for Tigers Eat Children (老虎吃小孩).
//!
//! [`game`] has the rules. A [`Trainer`] learns an agent from a [`Config`], a [`Player`] chooses
//! moves, and [`evaluate`] pits one player against another. Work runs on rayon's current pool.

#![deny(missing_docs, unsafe_code)]

mod error;
mod files;
mod machine;
mod presets;
mod random;
mod settings;
mod stop;

pub mod game;

mod net;
mod solve;

mod search;

mod player;

mod arena;

mod report;

mod train;

mod balance;

mod cli;

#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;

pub use arena::{Evaluation, Score, evaluate};
#[doc(hidden)]
pub use cli::main;
pub use error::{Error, Result};
pub use player::Player;
pub use stop::Stop;
pub use train::{Config, Metrics, Trainer};
