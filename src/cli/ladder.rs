use std::path::{Path, PathBuf};

use maud::html;
use rayon::prelude::*;
use serde_json::json;

use super::globals::whole;
use super::{Globals, output};
use crate::arena::{self, Rating, Schedule, Tally};
use crate::error::require;
use crate::files::Folder;
use crate::agent::{Kind, ModelSource, Spec};
use crate::player::Player;
use crate::report::{self, HeatMap, figure};
use crate::{Result, Stop, train};

const MAX_PLAYERS: usize = 100;

/// Rate a run's checkpoints and any other players, as tigers and as children, by a round robin
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  laohu ladder runs/quick:sims=32 heuristic:depth=4 --out ladders/quick"
)]
pub struct Args {
    /// Players, spelt as for `laohu eval`; a run's folder stands for several of its checkpoints
    #[arg(required = true)]
    players: Vec<Spec>,
    /// How many of a run's checkpoints play, evenly spaced from its first to its last
    #[arg(long, value_name = "N", default_value = "6", value_parser = whole::<usize>(2, MAX_PLAYERS as u64))]
    checkpoints: usize,
    /// Games for each player as tigers against each as children
    #[arg(long, value_name = "N", default_value = "20", value_parser = whole::<usize>(1, Schedule::MAX_GAMES as u64))]
    games: usize,
    /// A folder for report.html, with a picture of the cross table
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        let specs: Vec<Spec> = self.players.iter().flat_map(|spec| self.expand(spec)).collect();
        require!(
            specs.len() <= MAX_PLAYERS,
            "a ladder takes {MAX_PLAYERS} players at most, not {}",
            specs.len()
        );
        let (rules, players) = globals.players(&specs.iter().collect::<Vec<_>>(), None)?;
        let folder = self.out.as_deref().map(|out| Folder::claim(out, "ladder")).transpose()?;
        let schedule = Schedule::new(rules, self.games, globals.seed());
        let bar = output::progress_bar(0, players.len().pow(2) as u64, "matches");
        let meet = |tigers: &Player, children: &Player| {
            let played = arena::play(tigers, children, &schedule, stop)?;
            output::forfeits(&played);
            bar.inc(1);
            Ok(Tally::of(&played))
        };
        let row = |tigers| players.par_iter().map(|children| meet(tigers, children)).collect();
        let table: Vec<Vec<Tally>> = players.iter().map(row).collect::<Result<_>>()?;
        drop(bar);

        let names: Vec<String> = players.iter().map(Player::to_string).collect();
        let ratings = arena::rate(&table);
        let text = rating_table(&names, &ratings);
        if let Some(folder) = folder {
            folder.write("report.html", page(&format!("Ladder under {rules}"), &text, &table)?)?;
        }
        let rated = names.iter().zip(&ratings).map(|(name, [as_tigers, as_children])| {
            json!({"player": name, "as_tigers": as_tigers, "as_children": as_children})
        });
        output::result(
            globals,
            &json!({"ratings": rated.collect::<Vec<_>>(), "cross_table": table}),
            text,
        )
    }

    fn expand(&self, spec: &Spec) -> Vec<Spec> {
        let models = match &spec.kind {
            Kind::Network { source: ModelSource::Path(run), .. } => train::models(run),
            _ => Vec::new(),
        };
        let Some(last) = models.len().checked_sub(1) else { return vec![spec.clone()] };
        let mut chosen: Vec<&Path> =
            (0..self.checkpoints).map(|n| &*models[n * last / (self.checkpoints - 1)].1).collect();
        chosen.dedup();
        chosen.into_iter().map(|model| spec.with_model(model)).collect()
    }
}

fn rating_table(names: &[String], ratings: &[[Rating; 2]]) -> String {
    let mut text =
        format!("    {:<24}{:<24}player", "Elo as tigers (95%)", "Elo as children (95%)");
    for ((name, [as_tigers, as_children]), number) in names.iter().zip(ratings).zip(1..) {
        text += &format!("\n{number:<4}{as_tigers:<24}{as_children:<24}{name}");
    }
    text
}

fn page(title: &str, ratings: &str, table: &[Vec<Tally>]) -> Result<String> {
    let shares = table.iter().map(|row| row.iter().map(Tally::win_shares).collect()).collect();
    let caption = "Each cell gives the tigers' wins over the children's wins, in percent; the rest are draws. \
        Later checkpoints should turn each column more orange going up, and each row more blue going right. \
        Where that reverses, the later one has forgotten something.";
    let body = html! {
        pre { (ratings) }
        (figure("Cross table", caption, HeatMap { shares }.draw()?))
    };
    Ok(report::page(title, &body))
}
