//! Studies of who has the advantage: their configs, their cells, and their findings.

mod break_even;
mod fair;
mod findings;
mod levers;
mod page;
mod placements;
mod plan;
mod plies;
mod results;
mod rule_sets;
mod self_matches;
mod sequential;
mod standing;
mod study;
mod tables;
#[cfg(test)]
mod tests;
mod verdict;

pub use fair::search_for_fair_rules;
pub use plan::Plan;
pub use plies::InPlies;
pub use results::Results;
pub use study::Study;
pub use verdict::{Inquiry, Progress, Question};
