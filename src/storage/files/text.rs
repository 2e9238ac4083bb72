//! Text in the encodings that editors really produce.

use std::io;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::Result;
use crate::engine::error::require;

/// Reads a text file that a person wrote, or standard input for `-`. Every line ends in `\n`.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let bytes = if path == Path::new("-") {
        super::read_from(io::stdin(), path, limit)?
    } else {
        super::read(path, limit)?
    };
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes, true);
    // A byte-order mark overrules the guess.
    let (text, encoding, is_malformed) =
        detector.guess(Some(b"cn"), Utf8Detection::Allow).decode(&bytes);
    let text = text.trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n");
    let line_of = |bad: char| text.lines().take_while(|line| !line.contains(bad)).count() + 1;
    require!(
        !is_malformed,
        "{}:{}: some bytes here are not {} text; save the file as UTF-8",
        path.display(),
        line_of(char::REPLACEMENT_CHARACTER),
        encoding.name()
    );
    require!(
        !text.contains('\0'),
        "{}: this is not a text file, or is UTF-16 without a byte-order mark; save it as UTF-8",
        path.display()
    );
    Ok(text)
}
