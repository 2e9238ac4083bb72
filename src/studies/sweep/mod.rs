//! Sweeps: training settings compared over seeds.

mod comparison;
mod findings;
mod page;
mod plan;
mod results;
mod settings;
mod tables;
#[cfg(test)]
mod tests;

pub use plan::SweepPlan;
pub use results::SweepResults;
pub use settings::Sweep;
