use std::path::PathBuf;

use serde_json::json;

use super::{Globals, output};
use crate::Result;
use crate::engine::game::{Game, Move};
use crate::engine::text::count_of;
use crate::solve::Tables;
use crate::storage::position_file;

/// Look positions up in solved tables
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  echo '...../.T.T./...../...../22222 c' | laohu probe --tables tables/ten --positions -"
)]
pub struct Args {
    /// A folder that `laohu solve` wrote
    #[arg(long, value_name = "DIR")]
    tables: PathBuf,
    /// One position a line; - for standard input
    #[arg(long, value_name = "FILE")]
    positions: PathBuf,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<()> {
        let rules = globals.rules(|| Tables::stored_rules(&self.tables).map(Some))?;
        let tables = Tables::open(&self.tables, &rules)?;
        for position in position_file::read(&self.positions, &rules)? {
            let game = Game::starting_at(rules, position);
            let (value, moves) =
                (tables.result_in(&game)?, Move::names(&tables.keeping_moves_in(&game)?));
            let mut json = json!({"position": position, "value": value, "moves": moves});
            let mut text = format!("{position}  {value:<12}  {}", moves.join(" "));
            if tables.has_distances(position.child_count()) {
                let (plies, best) =
                    (tables.plies(&position)?, Move::names(&tables.best_moves(&position)?));
                output::extend(&mut json, json!({"plies": plies, "best": best}));
                text.extend(plies.map(|plies| {
                    format!("  ({}; best: {})", count_of(plies, "ply"), best.join(" "))
                }));
            }
            output::result(globals, &json, text)?;
        }
        Ok(())
    }
}
