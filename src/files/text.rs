//! Text in the encodings and characters that editors and keyboards really produce.

use std::io;
use std::path::Path;

use encoding_rs::{Encoding, GB18030, UTF_8, UTF_16BE, UTF_16LE};
use unicode_normalization::UnicodeNormalization;

use crate::Result;
use crate::error::require;

/// Reads a text file, or standard input for `-`, with every line ending in `\n`.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let bytes = if path == Path::new("-") {
        super::read_from(io::stdin(), path, limit)?
    } else {
        super::read(path, limit)?
    };
    let text = guess_encoding(&bytes).decode(&bytes).0;
    require!(!text.contains('\0'), "{}: this is not a text file", path.display());
    Ok(text.trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// A byte-order mark, where there is one, overrules the guess.
fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes.iter().position(|&byte| byte == 0) {
        Some(index) if index % 2 == 1 => UTF_16LE,
        Some(_) => UTF_16BE,
        None if str::from_utf8(bytes).is_ok() => UTF_8,
        // What Notepad calls "ANSI" on a Chinese Windows.
        None => GB18030,
    }
}

/// The ASCII that a full-width or typographic character stands for.
pub fn ascii_form(character: char) -> impl Iterator<Item = char> {
    let replacement = match character {
        '。' | '｡' => Some('.'),
        '【' => Some('['),
        '】' => Some(']'),
        '“' | '”' => Some('"'),
        '‘' | '’' => Some('\''),
        '−' | '–' => Some('-'),
        '\u{feff}' | '\u{200b}' => None,
        other => Some(other),
    };
    replacement.into_iter().nfkc()
}

/// A word or number in its plain form: ASCII where it has one, lower case, trimmed.
pub fn plain(text: &str) -> String {
    text.chars().flat_map(ascii_form).collect::<String>().trim().to_lowercase()
}
