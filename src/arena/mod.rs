//! Players against each other and against the truth, and what can be said from the results.

mod evaluation;
pub mod interval;
mod matches;
mod mistakes;
mod openings;
mod ratings;
mod record;
mod sequential;
mod solved_positions;
mod tally;
#[cfg(test)]
mod tests;

pub use evaluation::{Evaluation, Score, evaluate};
pub use matches::{Played, Schedule, play};
pub use mistakes::Mistakes;
pub use openings::Openings;
pub use ratings::{Rating, rate};
pub use record::Record;
pub use sequential::Sprt;
pub use solved_positions::SolvedPositions;
pub use tally::Tally;
