//! The same numbers as JSON, as CSV and as a table for the terminal.

use std::fmt;

use itertools::{chain, iproduct};
use serde_json::{Map, Value, json};

use super::SweepResults;
use super::results::{Run, SettingResults, mean};
use super::settings::Setting;
use crate::Result;
use crate::arena::Mistakes;
use crate::engine::game::Side;
use crate::studies::units::{Provenance, Report, Row};

/// A figure that each run has for each side, in percent: its key, its heading, and how to get it.
type Figure = (&'static str, &'static str, fn(&Run, Side) -> Option<f64>);

const FIGURES: [Figure; 5] = [
    ("baseline_score", "closing match, real start", |run, side| {
        run.last().measured.evaluation.as_ref()?.side(side).percent()
    }),
    ("settings_score", "against the other settings", Run::score_among_settings),
    ("mistakes", "usual mistakes", |run, side| {
        percent(run.last().measured.mistakes.as_ref(), side)
    }),
    ("hard_mistakes", "hard mistakes", |run, side| {
        percent(run.last().measured.hard_mistakes.as_ref(), side)
    }),
    ("balanced_score", "closing match, balanced openings", |run, side| {
        run.last().measured.balanced.as_ref()?.side(side).percent()
    }),
];

fn percent(mistakes: Option<&Mistakes>, side: Side) -> Option<f64> {
    Some(100.0 * mistakes?.side(side).rate())
}

impl Run {
    /// All but its time, which alone differs between equal sweeps.
    fn figures(&self) -> Row {
        let mut row = Map::from_iter([("seed".into(), json!(self.seed))]);
        for ((key, _, figure), side) in iproduct!(FIGURES, Side::BOTH) {
            let rounded = figure(self, side).map(|value| (value * 100.0).round() / 100.0);
            row.insert(format!("{key}_as_{side}"), json!(rounded));
        }
        row.insert("forfeits".into(), json!(self.forfeits()));
        row.insert("positions".into(), json!(self.last().samples));
        row
    }
}

impl Setting {
    fn json(&self, runs: &[Run]) -> Value {
        // A number or a flag is one in the JSON too.
        let typed = |text: &String| serde_json::from_str(text).unwrap_or_else(|_| json!(text));
        let values: Map<_, _> =
            self.values.iter().map(|(key, text)| (key.clone(), typed(text))).collect();
        json!({"name": self.name, "values": values, "runs": runs.iter().map(Run::figures).collect::<Vec<_>>()})
    }
}

impl Report for SweepResults {
    fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    /// The settings that failed come last, so that `best` and the cross table number the others.
    fn fields(&self) -> Value {
        let judged = self.settings.iter().map(|each| each.setting.json(&each.runs));
        let failed = self.failed.iter().map(|(setting, cause)| {
            let mut json = setting.json(&[]);
            json["failure"] = json!(cause);
            json
        });
        let conclusion = self.conclude();
        json!({
            "settings": judged.chain(failed).collect::<Value>(), "best": conclusion.best,
            "findings": conclusion.findings, "cross_table": self.cross_table, "timing": self.timing_rows(),
        })
    }

    /// A row for each run.
    fn rows(&self) -> Vec<Row> {
        self.each_run(Run::figures)
    }

    fn timing_rows(&self) -> Vec<Row> {
        self.each_run(|run| {
            Row::from_iter([
                ("seed".into(), json!(run.seed)),
                ("seconds".into(), json!(run.last().seconds)),
            ])
        })
    }

    fn text(&self) -> String {
        self.to_string()
    }

    fn page(&self) -> Result<String> {
        super::page::page(self)
    }
}

impl SweepResults {
    fn each_run(&self, fields: impl Fn(&Run) -> Row) -> Vec<Row> {
        let runs =
            self.settings.iter().flat_map(|each| iproduct!([&each.setting.name], &each.runs));
        runs.map(|(name, run)| chain!([("setting".into(), json!(name))], fields(run)).collect())
            .collect()
    }

    pub(super) fn headings() -> Vec<&'static str> {
        [&["setting"][..], &FIGURES.map(|(_, heading, _)| heading), &["positions", "seconds"]]
            .concat()
    }

    /// A row for each setting, with its means over the seeds.
    pub(super) fn summary_rows(&self) -> Vec<Vec<String>> {
        let row = |SettingResults { setting, runs }: &SettingResults| {
            let by_side = FIGURES.map(|(.., figure)| {
                let means =
                    Side::BOTH.map(|side| mean(runs.iter().filter_map(|run| figure(run, side))));
                means.map(|mean| mean.map_or("-".into(), |mean| format!("{mean:.1}%"))).join(" / ")
            });
            let cost = |of: fn(&Run) -> f64| mean(runs.iter().map(of)).unwrap_or(0.0);
            let (positions, seconds) =
                (cost(|run| run.last().samples as f64), cost(|run| run.last().seconds));
            let seconds = format!("{seconds:.0$}", if seconds < 10.0 { 2 } else { 0 });
            chain!([setting.name.clone()], by_side, [format!("{positions:.0}"), seconds]).collect()
        };
        self.settings.iter().map(row).collect()
    }
}

impl fmt::Display for SweepResults {
    /// The table is also Markdown.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = self.summary_rows();
        rows.insert(0, Self::headings().into_iter().map(str::to_owned).collect());
        let width =
            |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
        rows.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
        writeln!(f, "{}\n", self.key_to_scores())?;
        for row in rows {
            row.iter().zip(&widths).try_for_each(|(cell, width)| write!(f, "| {cell:<width$} "))?;
            writeln!(f, "|")?;
        }
        write!(f, "\n{}", self.conclude().findings.join("\n"))
    }
}
