use std::path::PathBuf;

use serde_json::json;

use super::globals::whole;
use super::{Globals, output};
use crate::Result;
use crate::arena::{Played, Record};
use crate::error::require;

/// List saved games, or show one move by move
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laohu replay games.jsonl --game 1")]
pub struct Args {
    /// A file that `laohu eval --save` wrote
    file: PathBuf,
    /// The game to show, from 1
    #[arg(long, value_name = "N", value_parser = whole::<usize>(1, u32::MAX.into()))]
    game: Option<usize>,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<()> {
        let records = Record::load(&self.file)?;
        let count = records.len();
        require!(
            self.game.is_none_or(|game| game <= count),
            "--game: {} holds {count} games",
            self.file.display()
        );
        let wanted = records
            .iter()
            .zip(1..)
            .filter(|(_, number)| self.game.is_none_or(|game| game == *number));
        for (record, number) in wanted {
            let Record { tigers, children, played: Played { game, outcome, forfeit, .. }, .. } =
                record;
            let plies = game.moves().len();
            let mut text = format!(
                "{number}. {tigers} as tigers, {children} as children: {outcome} after {plies} plies"
            );
            text.extend(forfeit.as_ref().map(|reason| format!(" ({reason})")));
            if self.game.is_some() {
                text += &format!("\n\n{}", game.positions()[0].diagram());
                for ((played, after), ply) in
                    game.moves().iter().zip(&game.positions()[1..]).zip(1..)
                {
                    text += &format!("\n\n{ply}. {played}\n{}", after.diagram());
                }
            }
            let mut json = json!(record);
            json["positions"] = json!(game.positions());
            output::result(globals, &json, text)?;
        }
        Ok(())
    }
}
