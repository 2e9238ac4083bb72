//! Config files: TOML or JSON in, and a [`Table`] out, in which every key has its file and line.

mod json_source;
mod migration;
#[cfg(test)]
mod tests;
mod tidy;
mod toml_source;

use std::path::Path;

pub use self::migration::unused_note;
use crate::engine::error::{bad_input, failure, require};
use crate::engine::options::{Allowed, RawValue, Table};
use crate::engine::text::plain;
use crate::storage::files;
use crate::{Error, Result};

/// The version of the config format.
pub const VERSION: u32 = 3;
const MAX_BYTES: u64 = 1_000_000;
const MAX_NESTING: usize = 16;

/// Reads a config file.
pub fn load(path: &Path) -> Result<Table> {
    parse(&files::read_text(path, MAX_BYTES)?, &path.display().to_string())
}

/// Reads a config as a person may have typed it. `source` names it in errors.
pub fn parse(text: &str, source: &str) -> Result<Table> {
    let tidied = tidy::tidy(text, source)?;
    require!(
        !tidied.trim().is_empty(),
        "{source}: it holds no settings; start from `laohu config quick`"
    );
    if tidied.trim_start().starts_with('{') {
        with_known_version(json_source::parse(&tidied, source)?, source)
    } else {
        parse_strictly(&tidied, source)
    }
}

/// Reads TOML that laohu wrote.
pub fn parse_strictly(text: &str, source: &str) -> Result<Table> {
    with_known_version(toml_source::parse(text, source)?, source)
}

fn with_known_version(table: Table, source: &str) -> Result<Table> {
    let mut version = VERSION;
    table.read("version", &mut version, 1..=u32::MAX)?;
    files::require_version(version, VERSION).map_err(|error| error.at(source))?;
    Ok(if is_of_this_version(&table) { table } else { migration::upgraded(table) })
}

fn stated_version(config: &Table) -> Option<u32> {
    (1..=u32::MAX).read(config.get("version")?)
}

fn is_of_this_version(config: &Table) -> bool {
    stated_version(config) == Some(VERSION)
}

/// Whether it says that it is. One that states no version may be of any.
pub fn is_of_an_earlier_version(config: &Table) -> bool {
    stated_version(config).is_some_and(|version| version < VERSION)
}

/// Applies one `section.key=value`. Errors about it will name `origin`.
pub fn assign(config: &mut Table, assignment: &str, origin: String) -> Result<()> {
    let misspelt = || bad_input!("{origin}: write section.key=value, such as rules.children=13");
    let (path, text) = assignment.split_once(['=', '＝']).ok_or_else(misspelt)?;
    let path = plain(path);
    let (section, key) = path.split_once('.').ok_or_else(misspelt)?;
    if let Some(advice) = migration::replacement(section.trim(), key) {
        return Err(bad_input!("{origin}: {path} no longer exists; {advice}"));
    }
    config.set_in(section.trim(), key, parse_value(text), origin)
}

/// A value from the command line, where the shell may have taken the quotes.
pub fn parse_value(text: &str) -> RawValue {
    let text = text.trim();
    if !text.starts_with(['[', '"', '\'', '“', '【', '［']) {
        return RawValue::Scalar(text.to_owned());
    }
    let as_toml = parse(&format!("value = {text}"), "").ok();
    as_toml.and_then(|table| table.get("value").cloned()).unwrap_or(RawValue::from_text(text))
}

/// The line that a byte of the text is on, counted from 1.
fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// A syntax error, with the line that it is on, counted from 1.
fn syntax_error(source: &str, text: &str, line: usize, complaint: impl std::fmt::Display) -> Error {
    let written = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    bad_input!("{source}:{line}: {complaint}, in `{:.80}`", written.trim())
}

pub fn to_toml(settings: &impl serde::Serialize) -> Result<String> {
    toml::to_string(settings).map_err(|cause| failure!("cannot write the config: {cause}"))
}
