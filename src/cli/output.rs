//! Results go to standard output, and everything else to standard error.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::Globals;
use crate::Result;
use crate::arena::player::Player;
use crate::engine::error::failure;
use crate::storage::config_file;

/// Prints a line of the result.
pub fn line(text: impl Display) -> Result<()> {
    match writeln!(io::stdout().lock(), "{text}") {
        // The reader, such as `head`, has all that it wants.
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => process::exit(0),
        written => written.map_err(|cause| failure!("cannot write the output: {cause}")),
    }
}

/// Prints a result as `--json` asks.
pub fn result(globals: &Globals, json: &impl Serialize, text: impl Display) -> Result<()> {
    if globals.json { line(serde_json::json!(json)) } else { line(text) }
}

/// The same, unless the command's data went to standard output, where the next program should get
/// that alone.
pub fn result_beside(
    data: &Path,
    globals: &Globals,
    json: &impl Serialize,
    text: impl Display,
) -> Result<()> {
    if data == "-" || data == "/dev/stdout" {
        note(text);
        return Ok(());
    }
    result(globals, json, text)
}

/// Tells the user something. Work goes on if nobody is listening.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{text}");
}

/// Says once what each player would have the user know.
pub fn caveats(players: &[Player]) {
    let distinct: BTreeSet<&str> = players.iter().filter_map(Player::caveat).collect();
    distinct.iter().for_each(remark);
}

pub fn forfeits(reasons: &BTreeSet<String>) {
    reasons.iter().for_each(|reason| note(format_args!("forfeit: {reason}")));
}

pub fn remark(text: impl Display) {
    note(format_args!("note: {text}"));
}

pub fn unused_keys(keys: &BTreeSet<String>) {
    config_file::unused_note(keys).into_iter().for_each(remark);
}

pub fn warning(text: impl Display) {
    note(format_args!("warning: {text}"));
}

/// A bar with the time left, shown only on a terminal.
pub fn progress_bar(done: u64, total: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(total).with_style(style).with_message(unit).with_position(done);
    bar.reset_eta();
    bar.with_finish(indicatif::ProgressFinish::AndClear)
}

/// For work whose total becomes known as it goes.
pub fn advance(bar: &ProgressBar, done: usize, total: usize) {
    bar.set_length(total as u64);
    bar.set_position(done as u64);
}

/// A bar for work that knows its own time, and says it in the message.
pub fn time_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {msg}");
    progress_bar(0, 1, "").with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// 0.995 as 0.995, where JSON would widen it to 0.9950000047683716.
pub fn as_written(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

/// Adds the fields of one JSON object to another.
pub fn extend(object: &mut serde_json::Value, more: serde_json::Value) {
    if let (Some(object), serde_json::Value::Object(more)) = (object.as_object_mut(), more) {
        object.extend(more);
    }
}
