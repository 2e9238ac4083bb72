//! What studies and sweeps make of their finished units, and how that is saved.

use serde_json::{Map, Value, json};

use super::{Provenance, Work};
use crate::{Result, report};

const VERSION: u32 = 1;

pub type Row = Map<String, Value>;

pub trait Report {
    fn provenance(&self) -> &Provenance;

    /// The fields of `results.json` that are its own.
    fn fields(&self) -> Value;

    /// The rows of `results.csv`.
    fn rows(&self) -> Vec<Row>;

    /// The rows of `timings.csv`, which alone differ between equal runs.
    fn timing_rows(&self) -> Vec<Row> {
        Vec::new()
    }

    /// For a terminal.
    fn text(&self) -> String;

    fn page(&self) -> Result<String>;

    fn json(&self) -> Value {
        let Provenance { inference_paths, trained_on, .. } = self.provenance();
        let parts = [
            json!({"version": VERSION}),
            self.fields(),
            json!({"inference_paths": inference_paths, "trained_on": trained_on}),
        ];
        parts.iter().filter_map(Value::as_object).flat_map(Map::clone).collect()
    }
}

impl Work {
    /// Writes `results.json`, the CSV files and `report.html`, and returns any warnings.
    pub fn save(&self, results: &impl Report) -> Result<Vec<String>> {
        let mut rows = results.rows();
        rows.iter_mut().for_each(|row| row.extend([("version".into(), json!(VERSION))]));
        let (mut warnings, timings) = (Vec::new(), results.timing_rows());
        let mut write = |name, contents| self.folder.write_derived(name, contents, &mut warnings);
        write("results.json", format!("{:#}\n", results.json()).into_bytes())?;
        write("results.csv", report::csv(&rows)?)?;
        if !timings.is_empty() {
            write("timings.csv", report::csv(&timings)?)?;
        }
        write("report.html", results.page()?.into_bytes())?;
        Ok(warnings)
    }
}
