//! Players against each other and against the truth, and what can be said from the results.

mod balanced;

pub mod deadline;
mod evaluation;
mod games;
mod games_file;
mod inference;
pub mod interval;
mod matches;
mod mistakes;
#[cfg_attr(not(feature = "onnx"), path = "onnx/absent.rs")]
mod onnx;
mod openings;
mod pairs;
pub mod player;
mod ratings;
mod request;
pub mod rule_choice;
mod sequential;
mod solved_positions;
mod tally;
#[cfg(test)]
mod tests;
mod wasted_plies;

pub use evaluation::{Evaluation, Score};
pub use games::{Played, Schedule, play};
pub use games_file::{GamesWriter, SavedGame, read_games};
pub use matches::{Match, MatchResult, evaluate};
pub use mistakes::Mistakes;
pub use openings::Openings;
pub use pairs::{Pairs, Verdict};
pub use ratings::{Rating, rate};
pub use request::MatchRequest;
pub use sequential::Sprt;
pub use solved_positions::SolvedMistakes;
pub use tally::{Counter, Tally};
pub use wasted_plies::WastedPlies;

/// Above the largest network that a config allows.
const MAX_NETWORK_BYTES: u64 = 600_000_000;
