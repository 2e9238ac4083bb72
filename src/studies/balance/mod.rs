//! Studies of who has the advantage: their configs, their cells, and their findings.

mod break_even;
mod fair;
mod findings;
mod lean;
mod levers;
mod page;
mod plan;
mod results;
mod rule_sets;
mod study;
mod tables;
#[cfg(test)]
mod tests;

pub use fair::search_for_fair_rules;
pub use findings::summary;
pub use plan::Plan;
pub use results::Results;
pub use study::Study;

use crate::Result;

/// Writes `results.json`, `results.csv` and `report.html`, and returns any warnings.
pub fn save(results: &Results, plan: &Plan) -> Result<Vec<String>> {
    let (folder, mut warnings) = (&plan.work.folder, Vec::new());
    folder.write("results.json", format!("{:#}\n", results.json()))?;
    folder.write_for_people("results.csv", results.csv()?, &mut warnings)?;
    folder.write_for_people("report.html", page::page(results)?, &mut warnings)?;
    Ok(warnings)
}
