//! A study's or a sweep's folder whose agents or games are of another release's recipe. Nothing of today's
//! can be pooled with those, so it only shows the results that it holds.

use std::path::Path;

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

/// The part of a receipt that says what it is for.
#[derive(Deserialize)]
struct Described {
    unit: Unit,
}

impl EarlierResults {
    /// Nothing for any other folder. It takes no lock and changes nothing.
    pub fn of_folder(out: &Path, kind: FolderKind) -> Result<Option<Self>> {
        let is_earlier = |path: &Path| {
            let described = files::read_utf8(path, MAX_BYTES)
                .ok()
                .and_then(|text| serde_json::from_str(&text).ok());
            described.is_some_and(|Described { unit }| !unit.is_of_this_recipe())
        };
        let entries = std::fs::read_dir(out.join("units")).into_iter().flatten().flatten();
        let mut receipts = entries
            .map(|entry| entry.path())
            .filter(|path| path.extension() == Some("json".as_ref()));
        // Release 0.1 gave a sweep's folder the lock of a study's.
        let is_of_its_kind = kind.is_in(out) || FolderKind::STUDY.is_in(out);
        if !is_of_its_kind || !receipts.any(|path| is_earlier(&path)) {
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
        Ok(Some(Self {
            folder,
            json,
            table: files::read_utf8(&table, MAX_BYTES).unwrap_or_default(),
        }))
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
        Vec::from_iter(findings.chain([self.table.trim_start_matches('\u{feff}').trim_end()]))
            .join("\n")
    }
}
