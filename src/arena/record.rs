//! Games saved as JSON lines.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Played;
use crate::error::{bad_input, require};
use crate::{Result, files};

const VERSION: u32 = 1;
const MAX_BYTES: u64 = 4_000_000_000;

/// One line of a file of games.
#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    pub tigers: String,
    pub children: String,
    #[serde(flatten)]
    pub played: Played,
}

impl Record {
    pub fn new(tigers: impl ToString, children: impl ToString, played: Played) -> Self {
        Self {
            version: VERSION,
            tigers: tigers.to_string(),
            children: children.to_string(),
            played,
        }
    }

    /// Refuses, before any game is played, a file that could not be written or holds something else.
    pub fn require_writable(path: &Path) -> Result<()> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        require!(folder.is_none_or(Path::is_dir), "{}: its folder does not exist", path.display());
        require!(
            !path.exists() || Self::load(path).is_ok(),
            "{} holds something other than games, and is left as it is; choose another file",
            path.display()
        );
        Ok(())
    }

    /// Adds games to a file, after any that it holds.
    pub fn append(path: &Path, records: impl Iterator<Item = Self>) -> Result<()> {
        let earlier = if path.exists() { Self::load(path)? } else { Vec::new() };
        let lines = earlier
            .into_iter()
            .chain(records)
            .map(|record| format!("{}\n", serde_json::json!(record)));
        files::write(path, lines.collect::<String>())
    }

    /// Every move is checked against the rules, and the outcome against the moves.
    pub fn load(path: &Path) -> Result<Vec<Self>> {
        let text = files::read_text(path, MAX_BYTES)?;
        let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        lines
            .map(|(line, number)| {
                Self::parse(line).map_err(|error| error.at(format!("{}:{number}", path.display())))
            })
            .collect()
    }

    fn parse(line: &str) -> Result<Self> {
        let record: Self = files::versioned_json(line, VERSION, |cause| {
            bad_input!("this is no saved game: {cause}")
        })?;
        let Played { game, outcome, forfeit, .. } = &record.played;
        require!(
            forfeit.is_some() || game.outcome() == Some(*outcome),
            "its moves do not end in \"{outcome}\""
        );
        Ok(record)
    }
}
