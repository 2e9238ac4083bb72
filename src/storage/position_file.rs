//! Files with one position a line.

use std::path::Path;

use crate::Result;
use crate::engine::error::require;
use crate::engine::game::{Position, Rules};
use crate::engine::text::{ascii_form, plain};
use crate::storage::files::read_text;

pub const MAX_BYTES: u64 = 256_000_000;

pub fn read(path: &Path, rules: &Rules) -> Result<Vec<Position>> {
    read_checked(path, rules, |_| Ok(()))
}

/// Positions to begin games from: at least one, and none that is over.
pub fn read_starts(path: &Path, rules: &Rules) -> Result<Vec<Position>> {
    let starts = read_checked(path, rules, |start| {
        require!(
            start.winner(rules).is_none(),
            "the game is already over in {start}; remove the line"
        );
        Ok(())
    })?;
    require!(!starts.is_empty(), "{}: it holds no positions; write one a line", path.display());
    Ok(starts)
}

fn read_checked(
    path: &Path,
    rules: &Rules,
    check: impl Fn(&Position) -> Result<()>,
) -> Result<Vec<Position>> {
    let text = read_text(path, MAX_BYTES)?;
    let parse = |(number, cells): (usize, Vec<String>)| {
        // A tab may also stand between the board and the side to move.
        let text = match cells.as_slice() {
            [board, side, ..] if side.len() == 1 && !board.ends_with(['t', 'c', 'T', 'C']) => {
                cells[..2].concat()
            }
            _ => cells[0].clone(),
        };
        Position::parse(&text, rules)
            .and_then(|position| check(&position).map(|()| position))
            .map_err(|error| error.at(format!("{}:{number}", path.display())))
    };
    rows(&text).map(parse).collect()
}

/// Each line's number and cells, without blank lines, `#` comments and a `position` header.
/// Spreadsheets' quotes and separators are taken too.
pub fn rows(text: &str) -> impl Iterator<Item = (usize, Vec<String>)> {
    let rows = text.lines().zip(1..).map(|(line, number)| {
        let line: String = line.chars().flat_map(ascii_form).filter(|&c| c != '"').collect();
        let content = line.split('#').next().unwrap_or_default();
        let cells = content.split(['\t', ',', ';']).map(str::trim).filter(|cell| !cell.is_empty());
        (number, cells.map(str::to_owned).collect::<Vec<_>>())
    });
    rows.filter(|(_, cells)| cells.first().is_some_and(|first| plain(first) != "position"))
}
