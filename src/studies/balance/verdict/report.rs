//! A verdict as JSON, as text and as a page. Each begins with the answers.

use maud::html;
use serde_json::{Value, json};

use super::super::results::{Measured, Recommendation};
use super::{BestPlay, LEVELS, Verdict, answers};
use crate::Result;
use crate::report;
use crate::studies::units::{Provenance, Report, Row};

/// One rule set's part of a verdict.
struct Part<'a> {
    measured: Measured<'a>,
    best_play: &'a BestPlay,
    fair: Option<&'a Recommendation>,
}

impl Part<'_> {
    /// The three answers.
    fn sentences(&self) -> [String; 3] {
        [
            format!("{} {}", answers::best_play(self.best_play), self.best_play.evidence),
            answers::by_skill(&self.measured),
            answers::fair_game(&self.measured.set.rules, self.fair),
        ]
    }

    fn json(&self) -> Value {
        let BestPlay { result, source, evidence } = self.best_play;
        let result = result.map_or(json!("unknown"), |result| json!(result));
        let fair = self.fair.map(|pick| {
            json!({"rules": pick.rules.to_string(), "confirmed": pick.is_confirmed, "results": pick.tally})
        });
        json!({
            "rules": self.measured.set.name, "answers": self.sentences(), "fair": fair,
            "best_play": {"result": result, "source": source, "evidence": evidence},
        })
    }
}

impl Verdict {
    fn parts(&self) -> Vec<Part<'_>> {
        let parts = self.ladder.measured().zip(&self.answers);
        parts
            .map(|(measured, (best_play, fair))| Part { measured, best_play, fair: fair.as_ref() })
            .collect()
    }

    fn comparison(&self) -> Option<String> {
        let [first, second] = &self.parts()[..] else { return None };
        Some(answers::comparison(
            [&first.measured, &second.measured],
            [first.best_play, second.best_play],
        ))
    }
}

impl Report for Verdict {
    fn provenance(&self) -> &Provenance {
        self.ladder.provenance()
    }

    fn fields(&self) -> Value {
        let verdicts = Vec::from_iter(self.parts().iter().map(Part::json));
        json!({
            "best_play": verdicts[0]["best_play"], "comparison": self.comparison(), "verdicts": verdicts,
            "cells": self.ladder.fields()["cells"],
        })
    }

    fn rows(&self) -> Vec<Row> {
        self.ladder.rows()
    }

    fn text(&self) -> String {
        let parts = self.parts();
        let each = parts
            .iter()
            .map(|part| format!("{}\n  {}", part.measured.set.name, part.sentences().join("\n  ")));
        let numbers = self.ladder.to_string().trim_end().to_owned();
        self.comparison().into_iter().chain(each).chain([numbers]).collect::<Vec<_>>().join("\n\n")
    }

    fn page(&self) -> Result<String> {
        let (parts, comparison) = (self.parts(), self.comparison());
        let names = Vec::from_iter(parts.iter().map(|part| part.measured.set.name.as_str()));
        let rows = LEVELS.iter().enumerate().map(|(level, name)| {
            let tallies =
                parts.iter().filter_map(|part| Some(part.measured.cell(level, level)?.tally));
            (format!("{}. {name}", level + 1), tallies.collect())
        });
        let caption = format!(
            "Each bar is {} games with that level on both sides. A side is said to be ahead only at 95% confidence.",
            self.ladder.study.settings.games
        );
        let picture = report::figure(
            "How games end",
            &caption,
            report::outcome_bars(&names, &Vec::from_iter(rows)),
        );
        let body = html! {
            @if let Some(comparison) = &comparison { p.headline { (comparison) } (picture) }
            @for part in &parts {
                @let [_, by_skill, fair] = part.sentences();
                h2.rules { (part.measured.set.name) }
                p.headline { (answers::best_play(part.best_play)) }
                p.small { (part.best_play.evidence) }
                p { (by_skill) }
                p { (fair) }
            }
            @if comparison.is_none() { (picture) }
            details { summary { "The numbers, as in results.csv" } pre { (self.ladder) } }
        };
        Ok(report::page("Who has the advantage?", &body))
    }
}
