//! A config as written: keys, untyped values, and where each came from.

use std::collections::BTreeSet;
use std::fmt;

use super::Schema;
use crate::engine::error::{bad_input, require};
use crate::engine::text::{plain, suggestion};
use crate::{Error, Result};

/// A value as written. Scalars stay text until a key says what type it wants.
#[derive(Debug, Clone, PartialEq)]
pub enum RawValue {
    Scalar(String),
    List(Vec<RawValue>),
    Table(Table),
}

impl RawValue {
    /// A word, or a list in brackets. Quotes around a word are dropped.
    pub fn from_text(text: &str) -> Self {
        let word =
            |text: &str| Self::Scalar(text.trim().trim_matches(['"', '\'', '“', '”']).into());
        let list = text.trim().strip_prefix(['[', '【', '［']);
        match list.and_then(|rest| rest.strip_suffix([']', '】', '］'])) {
            Some(items) if items.trim().is_empty() => Self::List(Vec::new()),
            Some(items) => Self::List(items.split([',', '，', '、']).map(word).collect()),
            None => word(text),
        }
    }

    /// A stored value. Errors about its keys will name `origin`.
    pub fn from_json(json: &serde_json::Value, origin: &str) -> Self {
        match json {
            serde_json::Value::String(text) => Self::Scalar(text.clone()),
            serde_json::Value::Array(items) => {
                Self::List(items.iter().map(|item| Self::from_json(item, origin)).collect())
            }
            serde_json::Value::Object(fields) => {
                let mut table = Table::default();
                for (key, value) in fields {
                    table.set(key, Self::from_json(value, origin), origin.to_owned());
                }
                Self::Table(table)
            }
            other => Self::Scalar(other.to_string()),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
struct Entry {
    key: String,
    value: RawValue,
    /// Where it was set, such as a file and line.
    origin: String,
}

/// Keys and their values: a whole config, or one section.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    /// What errors put before a key: `"rules."`, or nothing at the top.
    prefix: String,
    entries: Vec<Entry>,
    /// The keys that were left out as its file was read, since they no longer exist.
    pub unused_keys: BTreeSet<String>,
}

impl Table {
    /// Adds a key that a file has, which must be its first mention.
    pub fn add(&mut self, key: &str, value: RawValue, origin: String) -> Result<()> {
        if let Some(first) = self.entry(&key_form(key)) {
            return Err(bad_input!("{origin}: {key} is also set at {}; keep one", first.origin));
        }
        self.set(key, value, origin);
        Ok(())
    }

    /// Sets a key, replacing what it had.
    pub fn set(&mut self, key: &str, value: RawValue, origin: String) {
        let key = key_form(key);
        self.remove(&key);
        self.entries.push(Entry { key, value, origin });
    }

    /// Sets a key of one section, replacing what it had.
    pub fn set_in(&mut self, name: &str, key: &str, value: RawValue, origin: String) -> Result<()> {
        let mut section = self.section(name)?;
        section.set(key, value, origin.clone());
        self.set(name, RawValue::Table(section), origin);
        Ok(())
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.key.as_str())
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&RawValue> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// A key's value, and where it was set.
    pub fn located(&self, key: &str) -> Option<(&RawValue, &str)> {
        self.entry(key).map(|entry| (&entry.value, entry.origin.as_str()))
    }

    pub fn remove(&mut self, key: &str) {
        self.entries.retain(|entry| entry.key != key);
    }

    /// Removes a key of one section, and the section if nothing is left in it.
    pub fn remove_in(&mut self, name: &str, key: &str) {
        self.entries.retain_mut(|entry| match &mut entry.value {
            RawValue::Table(section) if entry.key == name => {
                section.remove(key);
                !section.entries.is_empty()
            }
            _ => true,
        });
    }

    /// The named section, empty if the config leaves it out.
    pub fn section(&self, name: &str) -> Result<Self> {
        let mut all = self.sections(name)?;
        if all.len() > 1 {
            return Err(
                self.refuse(name, format!("is given {} times, and must be one section", all.len()))
            );
        }
        Ok(all.pop().unwrap_or_else(|| Self { prefix: format!("{name}."), ..Self::default() }))
    }

    /// Each of the sections written `[[name]]`, or the one written `[name]`.
    pub fn sections(&self, name: &str) -> Result<Vec<Self>> {
        let values = match self.get(name) {
            None => &[],
            Some(RawValue::List(values)) => values.as_slice(),
            Some(value) => std::slice::from_ref(value),
        };
        let section = |value: &RawValue| match value {
            RawValue::Table(table) => Ok(Self { prefix: format!("{name}."), ..table.clone() }),
            _ => Err(self.refuse(name, format!("must be a section: [{name}], then keys"))),
        };
        values.iter().map(section).collect()
    }

    /// An error about a key, naming the place where it was set.
    pub fn refuse(&self, key: &str, complaint: impl fmt::Display) -> Error {
        let error = bad_input!("{}{key} {complaint}", self.prefix);
        match self.entry(key).or(self.entries.last()) {
            Some(entry) => error.at(&entry.origin),
            None => error,
        }
    }

    /// Refuses any section or key that the schemas lack.
    pub fn require_known(&self, schemas: &[Schema]) -> Result<()> {
        for Entry { key: name, value, origin } in &self.entries {
            if schemas.iter().any(|(known, _)| known == name) {
                self.sections(name)?
                    .iter()
                    .try_for_each(|section| section.require_known_keys(schemas))?;
            } else if let RawValue::Table(_) = value {
                let advice = suggestion(name, schemas.iter().map(|(known, _)| *known));
                return Err(bad_input!("{origin}: unknown section [{name}]; {advice}"));
            } else {
                require!(name == "version", "{origin}: {}", unknown_key("", name, schemas));
            }
        }
        Ok(())
    }

    /// Refuses any key of this section that its schema lacks.
    pub fn require_known_keys(&self, schemas: &[Schema]) -> Result<()> {
        let name = self.prefix.trim_end_matches('.');
        for Entry { key, origin, .. } in &self.entries {
            let known = |(section, keys): &Schema| *section == name && keys.contains(&key.as_str());
            require!(schemas.iter().any(known), "{origin}: {}", unknown_key(name, key, schemas));
        }
        Ok(())
    }
}

fn key_form(key: &str) -> String {
    plain(key).replace(['-', ' '], "_")
}

/// Suggests the nearest key. One from another section must be nearly the same word, since it is
/// otherwise a poorer guess than a list of this section's keys.
fn unknown_key(section: &str, key: &str, schemas: &[Schema]) -> String {
    let all = schemas.iter().flat_map(|(name, keys)| keys.iter().map(move |known| (*name, *known)));
    let nearness = |(name, known): &(&str, &str)| {
        strsim::jaro_winkler(key, known) + if *name == section { 0.12 } else { 0.0 }
    };
    let nearest = all.max_by(|a, b| nearness(a).total_cmp(&nearness(b)));
    let advice = match (nearest, schemas.iter().find(|(name, _)| *name == section)) {
        (Some(far), Some((_, keys))) if nearness(&far) < 0.92 => {
            Some(format!("; the keys there are {}", keys.join(", ")))
        }
        _ => nearest.map(|(name, known)| format!("; did you mean {name}.{known}?")),
    };
    let dot = if section.is_empty() { "" } else { "." };
    format!("unknown key {section}{dot}{key}{}", advice.unwrap_or_default())
}

impl fmt::Display for RawValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scalar(text) => write!(f, "`{}`", text.escape_debug()),
            Self::List(items) => {
                write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", "))
            }
            Self::Table(_) => f.write_str("a section"),
        }
    }
}
