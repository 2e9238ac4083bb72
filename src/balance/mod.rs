//! Studies of who has the advantage: their configs, their units of work, and their findings.

mod break_even;
mod findings;
mod inputs;
mod lean;
mod local;
mod page;
mod plan;
mod results;
mod rule_sets;
mod study;
mod tables;
#[cfg(test)]
mod tests;
mod unit;

pub use findings::findings;
pub use plan::Plan;
pub use results::Results;
pub use study::Study;
pub use unit::Unit;
