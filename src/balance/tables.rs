//! The same numbers as JSON, as CSV and as a table for the terminal.

use std::fmt;

use serde_json::{Map, Value, json};

use super::results::{Cell, Measured};
use super::{Results, findings};
use crate::arena::interval::counted;
use crate::game::Outcome;
use crate::{Error, Result};

const VERSION: u32 = 1;
/// In the order of [`Outcome::ALL`].
const ENDINGS: [&str; 4] = ["tigers", "children", "repetitions", "move_limits"];

impl Results {
    pub fn json(&self) -> Value {
        let cells: Vec<_> =
            self.each_cell().map(|(measured, cell)| self.row(&measured, cell)).collect();
        json!({"version": VERSION, "findings": findings(self), "inference_paths": self.inference_paths, "cells": cells})
    }

    pub(super) fn csv(&self) -> Result<Vec<u8>> {
        let mut csv = csv::Writer::from_writer(Vec::new());
        let written = self.each_cell().enumerate().try_for_each(|(index, (measured, cell))| {
            let mut row = self.row(&measured, cell);
            row.insert("version".into(), json!(VERSION));
            if index == 0 {
                csv.write_record(row.keys())?;
            }
            csv.write_record(row.values().map(csv_field))
        });
        let failed =
            |cause: &dyn fmt::Display| Error::Failure(format!("cannot make results.csv: {cause}"));
        written.map_err(|cause| failed(&cause))?;
        csv.into_inner().map_err(|cause| failed(&cause))
    }

    fn each_cell(&self) -> impl Iterator<Item = (Measured<'_>, &Cell)> {
        self.measured().flat_map(|measured| measured.cells.iter().map(move |cell| (measured, cell)))
    }

    fn row(
        &self,
        measured: &Measured<'_>,
        Cell { matchup, tally, .. }: &Cell,
    ) -> Map<String, Value> {
        let rounded = |number: f64| json!((number * 1e4).round() / 1e4);
        let mut row = Map::new();
        row.insert("rules".into(), json!(measured.set.name));
        row.insert("tigers_player".into(), json!(self.study.players[matchup[0]].to_string()));
        row.insert("children_player".into(), json!(self.study.players[matchup[1]].to_string()));
        row.insert("games".into(), json!(tally.games));
        for (name, outcome) in ENDINGS.into_iter().zip(Outcome::ALL) {
            let [low, high] = tally.interval(tally.count(outcome)).map(rounded);
            row.extend([
                (name.into(), json!(tally.count(outcome))),
                (format!("{name}_low"), low),
                (format!("{name}_high"), high),
            ]);
        }
        row.insert("distinct_games".into(), json!(tally.distinct_games));
        row.insert("mean_plies".into(), rounded(tally.mean_plies));
        row.insert("mean_eaten".into(), rounded(tally.mean_eaten));
        row.insert("solved".into(), json!(measured.solved));
        row
    }
}

/// A spreadsheet would run text that starts like a formula, unless an apostrophe comes first.
fn csv_field(value: &Value) -> String {
    match value {
        Value::String(text) if text.starts_with(['=', '+', '-', '@', '\t', '\r']) => {
            format!("'{text}")
        }
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        number => number.to_string(),
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let players = &self.study.players;
        let width =
            players.iter().map(|player| player.to_string().chars().count()).fold(8, usize::max) + 2;
        for measured in self.measured() {
            let solved = measured.solved.map(|verdict| format!(" (solved: {verdict})"));
            writeln!(f, "{}{}", measured.set.name, solved.unwrap_or_default())?;
            write!(f, "  {:<width$}{:<width$}", "tigers", "children")?;
            writeln!(
                f,
                "tigers win      children win    repetitions     move limits     plies  eaten"
            )?;
            for Cell { matchup: [tigers, children], tally, .. } in measured.cells {
                write!(f, "  {:<width$}{:<width$}", players[*tigers], players[*children])?;
                for count in Outcome::ALL.map(|outcome| tally.count(outcome)) {
                    write!(f, "{:<16}", counted(count, tally.interval(count)))?;
                }
                writeln!(f, "{:<7.0}{:.1}", tally.mean_plies, tally.mean_eaten)?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
