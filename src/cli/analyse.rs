use std::path::PathBuf;

use serde_json::json;

use super::{Globals, output};
use crate::game::{Game, position_file};
use crate::player::Spec;
use crate::{Result, Stop};

/// Enough to keep every core busy, while results still appear as they are found.
const POSITIONS_AT_ONCE: usize = 1024;

/// Show a player's move, and its estimate, in each of some positions
#[derive(clap::Args)]
#[command(after_help = "Example:\n  echo '...../.T.T./...../...../33333 c' | laohu analyse trained --positions -")]
pub struct Args {
    /// Any player, spelt as for `laohu eval`
    player: Spec,
    /// One position a line; - for standard input
    #[arg(long, value_name = "FILE")]
    positions: PathBuf,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        let (rules, player) = globals.player(&self.player, Vec::new())?;
        for positions in position_file::read(&self.positions, &rules)?.chunks(POSITIONS_AT_ONCE) {
            let games: Vec<Game> = positions.iter().map(|&at| Game::from_position(rules, at)).collect();
            for (position, choice) in positions.iter().zip(player.analyse(&games, globals.seed(), stop)?) {
                let chosen = choice.map(|(chosen, _)| chosen);
                let value = choice.and_then(|(_, value)| value);
                let json = json!({"position": position, "move": chosen, "value": value});
                let chosen = chosen.map_or("game over".into(), |chosen| chosen.to_string());
                let value = value.map_or(String::new(), |value| format!("  {:+.3}", value.0));
                output::result(globals, &json, format_args!("{position}  {chosen}{value}"))?;
            }
        }
        Ok(())
    }
}
