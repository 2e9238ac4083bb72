//! Rows as CSV, in which a user's text stays text.

use serde_json::{Map, Value};

use crate::Result;
use crate::engine::error::failure;

/// The first row's keys are the headings, and every row must have the same.
pub fn csv(rows: &[Map<String, Value>]) -> Result<Vec<u8>> {
    let failed = |cause: &dyn std::fmt::Display| failure!("cannot make a CSV file: {cause}");
    let headings =
        rows.iter().take(1).map(|row| row.keys().map(|key| as_text(key)).collect::<Vec<_>>());
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    for record in headings.chain(rows.iter().map(|row| row.values().map(field).collect())) {
        writer.write_record(record).map_err(|cause| failed(&cause))?;
    }
    writer.into_inner().map_err(|cause| failed(&cause))
}

fn field(value: &Value) -> String {
    match value {
        Value::String(text) => as_text(text),
        Value::Null => String::new(),
        number => number.to_string(),
    }
}

/// A spreadsheet would run text that starts like a formula, unless an apostrophe comes first.
fn as_text(text: &str) -> String {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}
