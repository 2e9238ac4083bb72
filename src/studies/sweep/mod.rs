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

use crate::{Result, report};

/// Writes `results.json`, the two CSV files and `report.html`, and returns any warnings.
pub fn save(results: &SweepResults, plan: &SweepPlan) -> Result<Vec<String>> {
    let (folder, mut warnings) = (&plan.work.folder, Vec::new());
    folder.write("results.json", format!("{:#}\n", results.json()))?;
    folder.write_for_people("results.csv", report::csv(&results.rows())?, &mut warnings)?;
    folder.write_for_people("timings.csv", report::csv(&results.timing_rows())?, &mut warnings)?;
    folder.write_for_people("report.html", page::page(results)?, &mut warnings)?;
    Ok(warnings)
}
