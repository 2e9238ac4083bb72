//! The same numbers as JSON, as CSV and as a table for the terminal.

use std::fmt;

use serde_json::{Map, Value, json};

use super::SweepResults;
use super::results::{Run, SettingResults, mean};
use crate::arena::Mistakes;
use crate::engine::game::Side;

const VERSION: u32 = 1;

/// A figure that each run has for each side, in percent: its key, its heading, and how to get it.
type Figure = (&'static str, &'static str, fn(&Run, Side) -> Option<f64>);

const FIGURES: [Figure; 4] = [
    ("baseline_score", "score against the baseline", |run, side| run.last().measured.score(side)),
    ("settings_score", "score against the others", Run::score_among_settings),
    ("mistakes", "usual mistakes", |run, side| {
        percent(run.last().measured.mistakes.as_ref(), side)
    }),
    ("hard_mistakes", "hard mistakes", |run, side| {
        percent(run.last().measured.hard_mistakes.as_ref(), side)
    }),
];

fn percent(mistakes: Option<&Mistakes>, side: Side) -> Option<f64> {
    Some(100.0 * mistakes?.side(side).rate())
}

impl Run {
    /// All but its time, which alone differs between equal sweeps.
    fn figures(&self) -> Map<String, Value> {
        let mut row = Map::from_iter([("seed".into(), json!(self.seed))]);
        for ((key, _, figure), side) in
            FIGURES.into_iter().flat_map(|each| Side::BOTH.map(|side| (each, side)))
        {
            row.insert(
                format!("{key}_as_{side}"),
                json!(figure(self, side).map(|value| (value * 100.0).round() / 100.0)),
            );
        }
        let forfeits = self
            .last()
            .measured
            .evaluation
            .iter()
            .map(|all| all.as_tigers.forfeits + all.as_children.forfeits);
        row.insert("forfeits".into(), json!(forfeits.sum::<usize>()));
        row.insert("positions".into(), json!(self.last().samples));
        row
    }
}

impl SweepResults {
    pub fn json(&self) -> Value {
        let setting = |SettingResults { setting, runs }: &SettingResults| {
            // A number or a flag is one in the JSON too.
            let typed = |text: &String| serde_json::from_str(text).unwrap_or_else(|_| json!(text));
            let values: Map<_, _> =
                setting.values.iter().map(|(key, text)| (key.clone(), typed(text))).collect();
            json!({"name": setting.name(), "values": values, "runs": runs.iter().map(Run::figures).collect::<Vec<_>>()})
        };
        let conclusion = self.conclude();
        json!({
            "version": VERSION, "settings": self.settings.iter().map(setting).collect::<Vec<_>>(),
            "best": conclusion.best, "findings": conclusion.findings, "cross_table": self.cross_table,
            "timing": self.timing_rows(),
        })
    }

    /// A row for each run.
    pub(super) fn rows(&self) -> Vec<Map<String, Value>> {
        self.each_run(|run| {
            run.figures().into_iter().chain([("version".into(), json!(VERSION))]).collect()
        })
    }

    pub(super) fn timing_rows(&self) -> Vec<Map<String, Value>> {
        self.each_run(|run| {
            vec![("seed".into(), json!(run.seed)), ("seconds".into(), json!(run.last().seconds))]
        })
    }

    fn each_run(&self, fields: impl Fn(&Run) -> Vec<(String, Value)>) -> Vec<Map<String, Value>> {
        let runs = self
            .settings
            .iter()
            .flat_map(|each| each.runs.iter().map(|run| (each.setting.name(), run)));
        runs.map(|(name, run)| {
            [("setting".into(), json!(name))].into_iter().chain(fields(run)).collect()
        })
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
            let cost =
                |of: fn(&Run) -> f64| format!("{:.0}", mean(runs.iter().map(of)).unwrap_or(0.0));
            [
                &[setting.name()][..],
                &by_side,
                &[cost(|run| run.last().samples as f64), cost(|run| run.last().seconds)],
            ]
            .concat()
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
        writeln!(
            f,
            "Means over {} seeds, as tigers / as children:\n",
            self.settings[0].runs.len()
        )?;
        for row in rows {
            row.iter().zip(&widths).try_for_each(|(cell, width)| write!(f, "| {cell:<width$} "))?;
            writeln!(f, "|")?;
        }
        write!(f, "\n{}", self.conclude().findings.join("\n"))
    }
}
