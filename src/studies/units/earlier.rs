//! A study's or a sweep's folder whose agents or games are of another release's recipe. Nothing of today's
//! can be pooled with those, so it only shows the results that it holds.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;
use serde_json::Value;

use super::Unit;
use super::running::MAX_BYTES;
use crate::Result;
use crate::engine::error::{bad_input, require};
use crate::storage::files::{self, FolderKind};

pub struct EarlierResults {
    folder: String,
    pub json: Value,
    table: String,
}

/// The part of a unit's result that says what it is for.
#[derive(Deserialize)]
struct Described {
    unit: Unit,
}

impl EarlierResults {
    /// Nothing for any other folder. It takes no lock and changes nothing.
    pub fn of_folder(out: &Path, kind: FolderKind) -> Result<Option<Self>> {
        let is_earlier = |path: &Path| {
            let text = files::read_utf8(path, MAX_BYTES).unwrap_or_default();
            serde_json::from_str(&text).is_ok_and(|Described { unit }| !unit.is_of_this_recipe())
        };
        let entries = std::fs::read_dir(out.join("units")).into_iter().flatten().flatten();
        let is_json = |path: &PathBuf| path.extension() == Some("json".as_ref());
        let mut units = entries.map(|entry| entry.path()).filter(is_json);
        if !kind.is_in(out) || !units.any(|path| is_earlier(&path)) {
            return Ok(None);
        }
        let (folder, [json, table]) =
            (out.display().to_string(), ["results.json", "results.csv"].map(|name| out.join(name)));
        require!(
            json.exists() || table.exists(),
            "{folder} holds unfinished work of an older release, which cannot be pooled with today's; give a new folder"
        );
        let json = match json.exists() {
            true => files::versioned_json(&files::read_utf8(&json, MAX_BYTES)?, |cause| {
                bad_input!("{}: {cause}", json.display())
            })?,
            false => Value::Null,
        };
        let table = files::read_utf8(&table, MAX_BYTES).unwrap_or_default();
        Ok(Some(Self { folder, json, table }))
    }

    pub fn caveat(&self) -> String {
        format!(
            "{} holds the work of an older release, which cannot be pooled with today's. These are its stored \
             results, whatever was asked for; to train or play, give a new folder",
            self.folder
        )
    }

    /// Its findings, and its table.
    pub fn text(&self) -> String {
        let findings =
            self.json["findings"].as_array().into_iter().flatten().filter_map(Value::as_str);
        findings.chain([self.table.trim_start_matches('\u{feff}').trim_end()]).join("\n")
    }
}
