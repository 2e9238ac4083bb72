//! A round robin: every player as tigers against every player as children, and their ratings.

mod page;

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use rayon::prelude::*;
use serde_json::json;

use crate::arena::player::names::told_apart;
use crate::arena::player::{Player, RunCheckpoint};
use crate::arena::{self, Counter, Rating, Schedule, Tally};
use crate::engine::agent::{Kind, ModelSource, Spec};
use crate::engine::error::require;
use crate::engine::game::Side;
use crate::engine::text::aligned;
use crate::report;
use crate::storage::files::{Folder, FolderKind};
use crate::studies::units::Row;
use crate::{Result, Stop, train};

pub const MAX_PLAYERS: usize = 100;
/// The games of one match that are in memory at once.
const ROUND: usize = 256;
const CSV_VERSION: u32 = 1;

pub struct Ladder {
    title: String,
    names: Vec<String>,
    /// For each player.
    checkpoints: Vec<Option<RunCheckpoint>>,
    /// By the tigers' player, then the children's.
    table: Vec<Vec<Tally>>,
    ratings: Vec<[Rating; 2]>,
    pub forfeit_reasons: BTreeSet<String>,
    pub warnings: Vec<String>,
}

/// The players, with each run's folder standing for this many of its models, evenly spaced and
/// ending with its last.
pub fn with_checkpoints(specs: &[Spec], checkpoints: usize) -> Result<Vec<Spec>> {
    let expand = |spec: &Spec| {
        let models = match &spec.kind {
            Kind::Network { source: ModelSource::Path(run), .. } => train::models(run),
            _ => Vec::new(),
        };
        let Some(last) = models.len().checked_sub(1) else { return vec![spec.clone()] };
        let place = |n: usize| (n * last).checked_div(checkpoints - 1).unwrap_or(last);
        let mut chosen: Vec<&Path> = (0..checkpoints).map(|n| &*models[place(n)].1).collect();
        chosen.dedup();
        chosen.into_iter().map(|model| spec.with_model(model)).collect()
    };
    let all: Vec<Spec> = specs.iter().flat_map(expand).collect();
    require_size(all.len()).map(|()| all)
}

fn require_size(players: usize) -> Result<()> {
    require!(
        (1..=MAX_PLAYERS).contains(&players),
        "a ladder takes from 1 to {MAX_PLAYERS} players, not {players}"
    );
    Ok(())
}

impl Ladder {
    /// `out` is a folder for `results.csv` and `report.html`, and `finished` hears of each match that ends.
    pub fn play(
        players: &[Player],
        schedule: &Schedule,
        out: Option<&Path>,
        stop: &Stop,
        finished: impl Fn() + Sync,
    ) -> Result<Self> {
        require_size(players.len())?;
        let folder = out.map(|out| Folder::claim(out, FolderKind::LADDER)).transpose()?;
        let meet = |tigers: &Player, children: &Player| -> Result<(Tally, Option<String>)> {
            let (mut counter, mut reason) = (Counter::default(), None);
            for round in schedule.rounds(ROUND) {
                for played in arena::play(tigers, children, &round, stop)? {
                    counter.add(&played);
                    reason = reason.or(played.forfeit);
                }
            }
            finished();
            Ok((counter.tally(), reason))
        };
        let (mut table, mut forfeit_reasons) = (Vec::new(), BTreeSet::new());
        for tigers in players {
            let row = players.par_iter().map(|children| meet(tigers, children));
            let (tallies, reasons): (Vec<_>, Vec<_>) = row.collect::<Result<_>>()?;
            table.push(tallies);
            forfeit_reasons.extend(reasons.into_iter().flatten());
        }
        let mut ladder = Self {
            title: format!("Ladder under {}", schedule.rules),
            names: told_apart(players.iter().map(Player::to_string)),
            checkpoints: players.iter().map(|player| player.checkpoint().cloned()).collect(),
            ratings: arena::rate(&table),
            table,
            forfeit_reasons,
            warnings: Vec::new(),
        };
        if let Some(folder) = folder {
            ladder.warnings = folder.warnings();
            let csv = report::csv(&ladder.rows())?;
            folder.write_derived("results.csv", csv, &mut ladder.warnings)?;
            folder.write_derived("report.html", page::page(&ladder)?, &mut ladder.warnings)?;
        }
        Ok(ladder)
    }

    fn forfeits(&self, player: usize) -> usize {
        let as_tigers: usize = self.table[player].iter().map(|tally| tally.tigers_forfeits).sum();
        as_tigers + self.table.iter().map(|row| row[player].children_forfeits).sum::<usize>()
    }

    pub fn json(&self) -> serde_json::Value {
        let rated = self.ratings.iter().enumerate().map(|(player, [as_tigers, as_children])| {
            let (name, forfeits) = (&self.names[player], self.forfeits(player));
            json!({"player": name, "as_tigers": as_tigers, "as_children": as_children, "forfeits": forfeits})
        });
        json!({"ratings": rated.collect::<Vec<_>>(), "cross_table": self.table})
    }

    /// A row for each player.
    fn rows(&self) -> Vec<Row> {
        let row = |(player, ratings): (usize, &[Rating; 2])| {
            let positions = self.checkpoints[player].as_ref().map(|kept| kept.positions);
            let mut row = Row::from_iter([
                ("player".into(), json!(self.names[player])),
                ("positions".into(), json!(positions)),
            ]);
            for (side, Rating { elo, low, high }) in Side::BOTH.into_iter().zip(ratings) {
                for (suffix, value) in [("", Some(*elo)), ("_low", *low), ("_high", *high)] {
                    let whole = value.map(|value| value.round() as i64);
                    row.insert(format!("elo_as_{side}{suffix}"), json!(whole));
                }
            }
            row.insert("forfeits".into(), json!(self.forfeits(player)));
            row.insert("version".into(), json!(CSV_VERSION));
            row
        };
        self.ratings.iter().enumerate().map(row).collect()
    }

    /// Who is rated highest on each side.
    fn headline(&self) -> String {
        let [tigers, children] = Side::BOTH.map(|side| {
            let elo = |&player: &usize| self.ratings[player][side as usize].elo;
            let best = (0..self.names.len()).max_by(|a, b| elo(a).total_cmp(&elo(b)));
            &self.names[best.unwrap_or_default()]
        });
        match tigers == children {
            true => format!("{tigers} is rated highest on both sides."),
            false => format!("{tigers} is rated highest as tigers, and {children} as children."),
        }
    }
}

impl fmt::Display for Ladder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |(player, [as_tigers, as_children]): (usize, &[Rating; 2])| {
            let (name, forfeits) = (&self.names[player], self.forfeits(player));
            format!("{}\t{as_tigers}\t{as_children}\t{forfeits}\t{name}", player + 1)
        };
        let headings = "\tElo as tigers (95%)\tElo as children (95%)\tforfeits\tplayer";
        let table = aligned(headings, self.ratings.iter().enumerate().map(row));
        write!(f, "{table}\n\n{}", self.headline())
    }
}
