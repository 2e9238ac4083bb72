use std::path::{Path, PathBuf};

use serde_json::json;

use super::globals::whole;
use super::{Globals, output};
use crate::Result;
use crate::arena::{SavedGame, read_games};
use crate::engine::error::require;
use crate::engine::text::count_of;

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
        for_each_game(&self.file, self.game, |number, record| {
            let (game, mut text) = (&record.played.game, heading(number, record));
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
            output::result(globals, &json, text)
        })
    }
}

/// Visits a file's games with their numbers, or only the one that is `wanted`.
pub fn for_each_game(
    file: &Path,
    wanted: Option<usize>,
    mut visit: impl FnMut(usize, &SavedGame) -> Result<()>,
) -> Result<()> {
    let mut count = 0;
    for line in read_games(file, output::warning)?.take(wanted.unwrap_or(usize::MAX)) {
        let line = line?;
        count += 1;
        if wanted.is_none_or(|number| number == count) {
            visit(count, &line.record()?)?;
        }
    }
    require!(
        wanted.is_none_or(|number| number == count),
        "--game: {} holds {}",
        file.display(),
        count_of(count, "game")
    );
    Ok(())
}

pub fn heading(number: usize, SavedGame { tigers, children, played, .. }: &SavedGame) -> String {
    let (result, plies) = (played.result(), count_of(played.game.moves().len(), "ply"));
    format!("{number}. {tigers} as tigers, {children} as children: {result} after {plies}")
}
