use std::path::PathBuf;

use serde_json::json;

use super::{Globals, output};
use crate::Result;
use crate::engine::game::Move;
use crate::storage::position_file;

/// List the legal moves in each of some positions
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  echo '...../.T.T./...../...../33333 c' | laohu moves --positions -"
)]
pub struct Args {
    /// One position a line; - for standard input
    #[arg(long, value_name = "FILE")]
    positions: PathBuf,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<()> {
        let rules = globals.rules(|| Ok(None))?;
        for position in position_file::read(&self.positions, &rules)? {
            let (winner, moves) = (position.winner(&rules), Move::names(&position.moves(&rules)));
            let text =
                winner.map_or_else(|| moves.join(" "), |side| format!("the {side} have won"));
            let json = json!({"position": position, "winner": winner, "moves": moves});
            output::result(globals, &json, format_args!("{position}  {text}"))?;
        }
        Ok(())
    }
}
