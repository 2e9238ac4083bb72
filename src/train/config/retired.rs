//! Reading configs that were written for release 0.1, whose recipe had many more keys.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use super::Config;
use crate::engine::options::{RawValue, Table};
use crate::storage::config_file;

/// Each section and key of that release, with its default.
static EARLIER_KEYS: LazyLock<Vec<(String, String, RawValue)>> = LazyLock::new(|| {
    let all = config_file::parse_strictly(include_str!("keys-of-0.1.toml"), "").unwrap_or_default();
    let mut keys = Vec::new();
    for name in all.keys() {
        let section = all.section(name).unwrap_or_default();
        let entry = |key: &str| Some((name.to_owned(), key.to_owned(), section.get(key)?.clone()));
        keys.extend(section.keys().filter_map(entry));
    }
    keys
});

fn retired() -> impl Iterator<Item = (&'static str, &'static str)> {
    let all = EARLIER_KEYS.iter().map(|(name, key, _)| (name.as_str(), key.as_str()));
    all.filter(|(name, key)| {
        !Config::SCHEMAS.iter().any(|(at, keys)| at == name && keys.contains(key))
    })
}

fn value_in(config: &Table, name: &str, key: &str) -> Option<RawValue> {
    config.section(name).ok()?.get(key).cloned()
}

pub fn keys_in(config: &Table) -> BTreeSet<String> {
    let found = retired().filter(|(name, key)| value_in(config, name, key).is_some());
    found.map(|(name, key)| format!("{name}.{key}")).collect()
}

pub fn removed_from(config: &Table) -> Table {
    let mut config = config.clone();
    retired().for_each(|(name, key)| config.remove_in(name, key));
    // This stood for no time limit.
    if value_in(&config, "train", "minutes").is_some_and(|minutes| meaning(&minutes) == "0") {
        config.remove_in("train", "minutes");
    }
    config
}

/// The one note about all of these keys, if there are any.
pub fn note(keys: &BTreeSet<String>) -> Option<String> {
    (!keys.is_empty()).then(|| {
        format!(
            "these keys were retired in laohu 0.2, whose recipe does without them, and are left unused: {}. \
             CHANGELOG.md says what takes the place of each",
            Vec::from_iter(keys.iter().cloned()).join(", ")
        )
    })
}

/// Those of a config's keys that release 0.1 had, each with its value as [`meaning`] gives it.
pub fn earlier_values(config: &Table) -> BTreeMap<String, String> {
    let entry = |(name, key, _): &(String, String, _)| {
        Some((format!("{name}.{key}"), meaning(&value_in(config, name, key)?)))
    };
    EARLIER_KEYS.iter().filter_map(entry).collect()
}

/// Adds that release's default for each key that is left out.
pub fn with_defaults(mut values: BTreeMap<String, String>) -> BTreeMap<String, String> {
    for (name, key, default) in &*EARLIER_KEYS {
        values.entry(format!("{name}.{key}")).or_insert_with(|| meaning(default));
    }
    values
}

/// The same text for values that are only spelt differently.
fn meaning(value: &RawValue) -> String {
    match value {
        RawValue::Scalar(text) => match text.replace('_', "").parse::<f32>() {
            Ok(number) => number.to_string(),
            Err(_) => text.trim().to_lowercase(),
        },
        RawValue::List(items) => Vec::from_iter(items.iter().map(meaning)).join("\n"),
        RawValue::Table(_) => String::new(),
    }
}
