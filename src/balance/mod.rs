//! Studies of who has the advantage: their configs, their units of work, and their findings.

mod findings;
mod page;
mod results;
mod rule_sets;
mod schedule;
mod study;
mod tables;
#[cfg(test)]
mod tests;
mod unit;

pub use findings::findings;
pub use results::Results;
pub use schedule::Plan;
pub use study::Study;
pub use unit::Unit;
