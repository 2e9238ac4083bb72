use std::path::PathBuf;

use serde_json::json;

use super::globals::whole;
use super::{Globals, output};
use crate::engine::text::count_of;
use crate::solve::Tables;
use crate::studies::puzzles;
use crate::{Result, Stop};

/// Find positions in which only one move keeps the result
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  laohu puzzles --tables tables/two-tigers --count 100 --out puzzles.jsonl"
)]
pub struct Args {
    /// A folder that `laohu solve` wrote
    #[arg(long, value_name = "DIR")]
    tables: PathBuf,
    /// How many
    #[arg(long, value_name = "N", default_value = "100", value_parser = whole::<usize>(1, 100_000))]
    count: usize,
    /// The file for them, as JSON lines; - for standard output
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        let rules = globals.rules(|| Tables::stored_rules(&self.tables).map(Some))?;
        let tables = Tables::open(&self.tables, &rules)?;
        puzzles::require_replaceable(&self.out)?;
        let bar = output::progress_bar(0, 1, "candidates");
        let progress = |done, wanted| output::advance(&bar, done, wanted);
        let found = puzzles::find(&tables, self.count, globals.seed(), stop, progress)?;
        drop(bar);
        puzzles::write(&found, &self.out)?;
        if found.len() < self.count {
            output::warning("these tables hold few puzzles; solve more layers to get more");
        }
        let text = format!("{} has {}.", self.out.display(), count_of(found.len(), "puzzle"));
        output::result_beside(&self.out, globals, &json!({"puzzles": found.len()}), text)
    }
}
