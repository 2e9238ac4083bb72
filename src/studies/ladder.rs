//! A round robin: every player as tigers against every player as children, and their ratings.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use maud::html;
use rayon::prelude::*;
use serde_json::json;

use crate::arena::player::Player;
use crate::arena::{self, Counter, Rating, Schedule, Tally};
use crate::engine::agent::{Kind, ModelSource, Spec};
use crate::engine::error::require;
use crate::report::{self, Grid, figure};
use crate::storage::files::{Folder, FolderKind};
use crate::{Result, Stop, train};

pub const MAX_PLAYERS: usize = 100;
/// The games of one match that are in memory at once.
const ROUND: usize = 256;

pub struct Ladder {
    title: String,
    names: Vec<String>,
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
    /// `out` is a folder for `report.html`, and `finished` hears of each match that ends.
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
        let (title, names) =
            (format!("Ladder under {}", schedule.rules), players.iter().map(Player::to_string));
        let (names, ratings, warnings) = (names.collect(), arena::rate(&table), Vec::new());
        let mut ladder = Self { title, names, ratings, table, forfeit_reasons, warnings };
        if let Some(folder) = folder {
            ladder.warnings = folder.warnings();
            folder.write_derived("report.html", ladder.page(), &mut ladder.warnings)?;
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

    fn page(&self) -> String {
        let caption = "Later checkpoints should turn each column more orange going down, and each row more \
            blue going right. Where that reverses, the later one has forgotten something.";
        let grid = Grid {
            row_title: "as tigers",
            column_title: "as children",
            rows: self.names.clone(),
            columns: self.names.clone(),
            cells: self.table.iter().map(|row| row.iter().copied().map(Some).collect()).collect(),
        };
        report::page(
            &self.title,
            &html! { pre { (self) } (figure("Cross table", caption, grid.draw())) },
        )
    }
}

impl fmt::Display for Ladder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "    {:<24}{:<24}forfeits  player",
            "Elo as tigers (95%)", "Elo as children (95%)"
        )?;
        for (player, [as_tigers, as_children]) in self.ratings.iter().enumerate() {
            let (number, forfeits) = (player + 1, self.forfeits(player));
            write!(
                f,
                "\n{number:<4}{as_tigers:<24}{as_children:<24}{forfeits:<10}{}",
                self.names[player]
            )?;
        }
        Ok(())
    }
}
