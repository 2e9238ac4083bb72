//! The same numbers as JSON, as CSV and as a table for the terminal.

use std::fmt;

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::Results;
use super::findings::{findings, headline, summary};
use super::results::{Cell, Measured};
use crate::Result;
use crate::arena::interval::counted;
use crate::engine::agent::Spec;
use crate::engine::game::Outcome;
use crate::engine::text::aligned;
use crate::studies::units::{Provenance, Report, Row};

/// In the order of [`Outcome::ALL`].
const ENDINGS: [&str; 4] = ["tigers", "children", "repetitions", "move_limits"];

impl Report for Results {
    fn provenance(&self) -> &Provenance {
        &self.provenance
    }

    fn fields(&self) -> Value {
        let cells: Vec<_> =
            self.each_cell().map(|(measured, cell)| self.row(&measured, cell)).collect();
        let mut json = json!({
            "headline": headline(self), "findings": findings(self), "cells": cells,
            "distances": self.in_plies,
        });
        if self.study.is_search() {
            let each = self.recommended.iter().map(|pick| {
                json!({
                    "player": self.study.players[pick.level].to_string(), "rules": pick.rules.to_string(),
                    "name": self.study.label(pick.level), "confirmed": pick.is_confirmed, "results": pick.tally,
                })
            });
            json["recommended"] = each.collect();
        }
        json
    }

    /// Only an outside engine can forfeit, so only a study with one has columns for that.
    fn rows(&self) -> Vec<Row> {
        let row = |(measured, cell): (Measured<'_>, &Cell)| {
            let mut row = self.row(&measured, cell);
            row.retain(|key, _| self.can_forfeit() || !key.ends_with("forfeits"));
            row
        };
        self.each_cell().map(row).collect()
    }

    fn text(&self) -> String {
        format!("{self}{}", summary(self))
    }

    fn page(&self) -> Result<String> {
        super::page::page(self)
    }
}

impl Results {
    fn can_forfeit(&self) -> bool {
        self.study.players.iter().any(Spec::is_outside)
    }

    fn each_cell(&self) -> impl Iterator<Item = (Measured<'_>, &Cell)> {
        self.measured().flat_map(|measured| measured.cells.iter().map(move |cell| (measured, cell)))
    }

    fn row(&self, measured: &Measured<'_>, Cell { matchup, tally, .. }: &Cell) -> Row {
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
        row.insert("forfeits".into(), json!(tally.forfeits()));
        row.insert("tigers_forfeits".into(), json!(tally.tigers_forfeits));
        row.insert("children_forfeits".into(), json!(tally.children_forfeits));
        row
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let players = &self.study.players;
        let headings = "  tigers\tchildren\ttigers win\tchildren win\trepetitions\tmove limits\tforfeits\tplies\teaten";
        let row = |&Cell { matchup, tally, .. }: &Cell| {
            let [tigers, children] = matchup.map(|level| &players[level]);
            let counts = Outcome::ALL.map(|outcome| tally.count(outcome));
            let counts =
                counts.iter().map(|&count| counted(count, tally.interval(count))).join("\t");
            let (forfeits, plies, eaten) = (tally.forfeits(), tally.mean_plies, tally.mean_eaten);
            format!("  {tigers}\t{children}\t{counts}\t{forfeits}\t{plies:.0}\t{eaten:.1}")
        };
        for measured in self.measured() {
            let solved = measured.exact().map(|result| format!(" (with best play: {result})"));
            writeln!(f, "{}{}", measured.set.name, solved.unwrap_or_default())?;
            writeln!(f, "{}\n", aligned(headings, measured.cells.iter().map(row)))?;
        }
        Ok(())
    }
}
