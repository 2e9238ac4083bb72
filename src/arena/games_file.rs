//! Games saved as JSON lines. A file is only ever appended to, and is read a line at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use serde::{Deserialize, Serialize};

use super::Played;
use crate::engine::error::{bad_input, require};
use crate::storage::files;
use crate::{Error, Result};

const VERSION: u32 = 1;
/// Above the longest game that the rules allow.
const MAX_LINE_BYTES: u64 = 2_000_000;
const LINE_START: &[u8] = br#"{"version":"#;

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

    /// Every move is checked against the rules, and the outcome against the moves. A line that is
    /// only the start of a game gives `None`.
    fn parse(line: &[u8]) -> Result<Option<Self>> {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
        let is_ours = line.starts_with(LINE_START) || LINE_START.starts_with(line);
        let ends_early = |cause: serde_json::Error| cause.is_eof();
        if is_ours && serde_json::from_slice::<serde::de::IgnoredAny>(line).is_err_and(ends_early) {
            return Ok(None);
        }
        let text = str::from_utf8(line).map_err(|_| bad_input!("this is not UTF-8 text"))?;
        let record: Self =
            files::versioned_json(text, |cause| bad_input!("this is no saved game: {cause}"))?;
        let Played { game, outcome, forfeit, .. } = &record.played;
        require!(
            forfeit.is_some() || game.outcome() == Some(*outcome),
            "its moves do not end in \"{outcome}\""
        );
        Ok(Some(record))
    }
}

/// The games of a file, or of standard input for `-`. `warn` hears of each line that was cut off,
/// as by a kill, and is passed over.
pub fn read_games(
    path: &Path,
    mut warn: impl FnMut(String),
) -> Result<impl Iterator<Item = Result<Record>>> {
    let unreadable = |cause| Error::reading(path, &cause);
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(unreadable)?)
    };
    let mut source = BufReader::new(source);
    let lines = std::iter::from_fn(move || {
        let mut line = Vec::new();
        let read = source.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
        read.map(|length| (length > 0).then_some(line)).map_err(unreadable).transpose()
    });
    let parse = move |(line, number): (Result<Vec<u8>>, u64)| {
        let (line, place) = (line?, format!("{}:{number}", path.display()));
        if line.trim_ascii().is_empty() {
            return Ok(None);
        }
        let record = Record::parse(&line).map_err(|error| error.at(&place))?;
        if record.is_none() {
            warn(format!("{place}: this game is cut off, and is passed over"));
        }
        Ok(record)
    };
    Ok(lines.zip(1..).map(parse).filter_map(Result::transpose))
}

/// Adds games to a file that others may be adding to, or to a pipe, a device or standard output.
pub struct GamesWriter {
    path: PathBuf,
    /// What is no plain file stays open, since a pipe's reader takes a close for the end.
    stream: Option<Box<dyn Write>>,
}

impl GamesWriter {
    /// Refuses, before any game is played, what cannot be written or holds something else.
    pub fn open(path: &Path) -> Result<Self> {
        let unwritable = |cause| bad_input!("cannot write {}: {cause}", path.display());
        let stream: Option<Box<dyn Write>> = if path == "-" {
            Some(Box::new(io::stdout()))
        } else if path.exists() && !path.is_file() {
            Some(Box::new(File::options().append(true).open(path).map_err(unwritable)?))
        } else {
            open_locked(path).map_err(unwritable)?;
            None
        };
        // The first game shows what the file is, at a cost that does not grow with it.
        require!(
            stream.is_some() || read_games(path, drop)?.next().is_none_or(|first| first.is_ok()),
            "{} holds something other than games, and is left as it is; choose another file",
            path.display()
        );
        Ok(Self { path: path.to_owned(), stream })
    }

    pub fn append(&mut self, records: impl Iterator<Item = Record>) -> Result<()> {
        let lines: String =
            records.map(|record| format!("{}\n", serde_json::json!(record))).collect();
        let written = match &mut self.stream {
            Some(stream) => stream.write_all(lines.as_bytes()),
            None => append_to_file(&self.path, lines.as_bytes()),
        };
        written.map_err(|cause| Error::writing(&self.path, &cause))
    }
}

fn append_to_file(path: &Path, lines: &[u8]) -> io::Result<()> {
    let (mut file, mut last) = (open_locked(path)?, [b'\n']);
    if file.seek(SeekFrom::End(-1)).is_ok() {
        file.read_exact(&mut last)?;
    }
    // A line that was cut off must not swallow the next.
    let start: &[u8] = if last == [b'\n'] { b"" } else { b"\n" };
    file.write_all(&[start, lines].concat())
}

/// The file that is at `path` once the lock is held, which closing it releases.
fn open_locked(path: &Path) -> io::Result<File> {
    loop {
        let file = File::options().create(true).read(true).append(true).open(path)?;
        files::if_supported(file.lock())?;
        let locked = Handle::from_file(file.try_clone()?)?;
        if Handle::from_path(path).is_ok_and(|now| now == locked) {
            return Ok(file);
        }
    }
}
