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
const MAX_LINE_BYTES: usize = 2_000_000;
const LINE_START: &[u8] = br#"{"version":"#;
const USUAL_LINE_END: &[u8] = br#""forfeit":null}"#;

/// One line of a file of games.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedGame {
    version: u32,
    pub tigers: String,
    pub children: String,
    #[serde(flatten)]
    pub played: Played,
}

impl SavedGame {
    pub fn new(tigers: impl ToString, children: impl ToString, played: Played) -> Self {
        let (tigers, children) = (tigers.to_string(), children.to_string());
        Self { version: VERSION, tigers, children, played }
    }

    /// Which game of its file it is, who played it, and how it ended.
    pub fn heading(&self, number: usize) -> serde_json::Value {
        serde_json::json!({
            "game": number, "tigers": self.tigers, "children": self.children,
            "outcome": self.played.outcome, "forfeit": self.played.forfeit,
        })
    }
}

/// A line that is not cut off. Replaying its game takes far longer than finding it.
pub struct Line {
    place: String,
    bytes: Vec<u8>,
}

impl Line {
    /// Every move is checked against the rules, and the outcome against the moves.
    pub fn record(&self) -> Result<SavedGame> {
        let read = || {
            let text =
                str::from_utf8(&self.bytes).map_err(|_| bad_input!("this is not UTF-8 text"))?;
            let record: SavedGame =
                files::versioned_json(text, |cause| bad_input!("this is no saved game: {cause}"))?;
            let Played { game, outcome, forfeit, .. } = &record.played;
            require!(
                forfeit.is_some() || game.outcome() == Some(*outcome),
                "its moves do not end in \"{outcome}\""
            );
            Ok(record)
        };
        read().map_err(|error: Error| error.at(&self.place))
    }
}

fn is_cut_off(line: &[u8]) -> bool {
    let is_ours = line.starts_with(LINE_START) || LINE_START.starts_with(line);
    let ends_early = |cause: serde_json::Error| cause.is_eof();
    is_ours
        && !line.ends_with(USUAL_LINE_END)
        && serde_json::from_slice::<serde::de::IgnoredAny>(line).is_err_and(ends_early)
}

/// The games of a file, or of standard input for `-`. `warn` hears of each line that was cut off,
/// as by a kill, and is passed over.
pub fn read_games(
    path: &Path,
    mut warn: impl FnMut(String),
) -> Result<impl Iterator<Item = Result<Line>>> {
    let unreadable = |cause| Error::reading(path, &cause);
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(unreadable)?)
    };
    let mut source = BufReader::new(source);
    let lines = std::iter::from_fn(move || next_line(&mut source).map_err(unreadable).transpose());
    let keep = move |(line, number): (Result<Vec<u8>>, u64)| {
        let (line, place) = (line?, format!("{}:{number}", path.display()));
        let bytes = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if bytes.is_empty() {
            return Ok(None);
        }
        if is_cut_off(bytes) {
            warn(format!("{place}: this game is cut off, and is passed over"));
            return Ok(None);
        }
        Ok(Some(Line { place, bytes: bytes.to_vec() }))
    };
    Ok(lines.zip(1..).map(keep).filter_map(Result::transpose))
}

/// A line ends in LF, CR LF or CR.
fn next_line(source: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    while line.len() < MAX_LINE_BYTES && !line.ends_with(b"\n") && !line.ends_with(b"\r") {
        let waiting = source.fill_buf()?;
        if waiting.is_empty() {
            break;
        }
        let end = waiting.iter().position(|byte| b"\r\n".contains(byte));
        let length = end.map_or(waiting.len(), |end| end + 1);
        line.extend(&waiting[..length]);
        source.consume(length);
    }
    if line.ends_with(b"\r") && source.fill_buf()?.starts_with(b"\n") {
        source.consume(1);
    }
    Ok(Some(line).filter(|line| !line.is_empty()))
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
        let stream = files::open_stream(path)?;
        if stream.is_none() {
            open_locked(path).map_err(unwritable)?;
        }
        let is_a_game = |first: Result<Line>| first.and_then(|line| line.record()).is_ok();
        // The first game shows what the file is, at a cost that does not grow with it.
        require!(
            stream.is_some() || read_games(path, drop)?.next().is_none_or(is_a_game),
            "{} holds something other than games, and is left as it is; choose another file",
            path.display()
        );
        Ok(Self { path: path.to_owned(), stream })
    }

    pub fn append(&mut self, records: impl Iterator<Item = SavedGame>) -> Result<()> {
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
        // Where there are no locks, appending in one write is the best that can be done.
        let _ = file.lock();
        let locked = Handle::from_file(file.try_clone()?)?;
        if Handle::from_path(path).is_ok_and(|now| now == locked) {
            return Ok(file);
        }
    }
}
