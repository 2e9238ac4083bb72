//! Players against each other and against the truth, and what can be said from the results.

mod evaluation;
pub mod interval;
mod matches;
pub mod mistakes;
mod openings;
mod ratings;
mod record;
mod sequential;
mod tally;
#[cfg(test)]
mod tests;

pub use evaluation::{Evaluation, Score, evaluate};
pub use matches::{Played, Schedule, play};
pub use openings::Openings;
pub use ratings::{Rating, rate};
pub use record::Record;
pub use sequential::Sprt;
pub use tally::Tally;
