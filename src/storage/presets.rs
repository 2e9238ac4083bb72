//! The files of `configs/`, built in so that an installed binary works in any folder.

use std::path::Path;

use crate::Result;
use crate::engine::error::{bad_input, require};
use crate::engine::options::Table;
use crate::engine::text::{plain, suggestion};
use crate::storage::config_file;

macro_rules! presets {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../configs/", $name, ".toml")))),*]
    };
}

/// Each preset's name and text.
pub const TRAINING: &[(&str, &str)] = presets![
    "smoke",
    "quick",
    "finetune",
    "alphazero",
    "two-tigers",
    "two-tigers-home",
    "house-rules",
    "three-tigers"
];

pub const STUDIES: &[(&str, &str)] = presets!["balance", "handicap", "variants", "fair", "guesses"];

pub const SWEEPS: &[(&str, &str)] = presets!["recipe"];

pub fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    TRAINING.iter().chain(STUDIES).chain(SWEEPS).copied()
}

pub fn text(name: &str) -> Result<&'static str> {
    let name = plain(name);
    all()
        .find(|(known, _)| *known == name)
        .map(|(_, text)| text)
        .ok_or_else(|| bad_input!("there is no built-in config `{name}`; {}", advice(&name)))
}

/// A preset by name, else a file. Names win, and `./` forces a path.
pub fn load(name: &Path) -> Result<Table> {
    let spelling = name.to_string_lossy();
    if let Ok(text) = text(&spelling) {
        return config_file::parse(text, &spelling);
    }
    require!(
        name.exists() || spelling == "-",
        "`{spelling}` is no file and no built-in config; {}",
        advice(&plain(&spelling))
    );
    config_file::load(name)
}

fn advice(name: &str) -> String {
    suggestion(name, all().map(|(known, _)| known))
}
