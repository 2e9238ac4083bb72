//! A config as written: keys, untyped values, and where each came from.

use std::fmt;

use super::{Allowed, Schema};
use crate::error::{mistake, require};
use crate::files::plain;
use crate::{Error, Result};

/// A value as written. Scalars stay text until a key says what type it wants.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Scalar(String),
    List(Vec<Value>),
    Table(Table),
}

#[derive(Debug, Clone, PartialEq)]
struct Entry {
    key: String,
    value: Value,
    /// A file and line, or the flag that set it.
    origin: String,
}

/// Keys and their values: a whole config, or one section.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    /// What errors put before a key: `"rules."`, or nothing at the top.
    prefix: String,
    entries: Vec<Entry>,
}

impl Table {
    /// Adds a key that a file has, which must be its first mention.
    pub(super) fn add(&mut self, key: &str, value: Value, origin: String) -> Result<()> {
        if let Some(first) = self.entry(&key_form(key)) {
            return Err(mistake!("{origin}: {key} is also set at {}; keep one", first.origin));
        }
        self.set(key, value, origin);
        Ok(())
    }

    /// Sets a key, replacing what it had.
    pub fn set(&mut self, key: &str, value: Value, origin: String) {
        let key = key_form(key);
        self.remove(&key);
        self.entries.push(Entry { key, value, origin });
    }

    /// Applies one `section.key=value`, as `--set` takes it.
    pub fn assign(&mut self, assignment: &str) -> Result<()> {
        let origin = format!("--set {assignment}");
        let misspelt = || mistake!("{origin}: write section.key=value, such as rules.children=13");
        let (path, text) = assignment.split_once(['=', '＝']).ok_or_else(misspelt)?;
        let path = plain(path);
        let (name, key) = path.split_once('.').ok_or_else(misspelt)?;
        let mut section = self.section(name.trim())?;
        section.set(key, super::toml_source::parse_value(text), origin.clone());
        self.set(name, Value::Table(section), origin);
        Ok(())
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// A key's value, and where it was set.
    pub fn located(&self, key: &str) -> Option<(&Value, &str)> {
        self.entry(key).map(|entry| (&entry.value, entry.origin.as_str()))
    }

    pub fn remove(&mut self, key: &str) {
        self.entries.retain(|entry| entry.key != key);
    }

    /// The named section, empty if the config leaves it out.
    pub fn section(&self, name: &str) -> Result<Self> {
        let mut all = self.sections(name)?;
        if all.len() > 1 {
            return Err(
                self.refuse(name, format!("is given {} times, and must be one section", all.len()))
            );
        }
        Ok(all.pop().unwrap_or_else(|| Self { prefix: format!("{name}."), entries: Vec::new() }))
    }

    /// Each of the sections written `[[name]]`, or the one written `[name]`.
    pub fn sections(&self, name: &str) -> Result<Vec<Self>> {
        let values = match self.get(name) {
            None => &[],
            Some(Value::List(values)) => values.as_slice(),
            Some(value) => std::slice::from_ref(value),
        };
        let section = |value: &Value| match value {
            Value::Table(table) => {
                Ok(Self { prefix: format!("{name}."), entries: table.entries.clone() })
            }
            _ => Err(self.refuse(name, format!("must be a section: [{name}], then keys"))),
        };
        values.iter().map(section).collect()
    }

    /// Reads a key into `target`, which keeps its default if the key is left out.
    pub fn read<T>(&self, key: &str, target: &mut T, allowed: impl Allowed<T>) -> Result<()> {
        if let Some(value) = self.get(key) {
            *target = allowed.read(value).ok_or_else(|| {
                self.refuse(key, format!("is {value}, but must be {}", allowed.describe()))
            })?;
        }
        Ok(())
    }

    /// An error about a key, naming the place where it was set.
    pub fn refuse(&self, key: &str, complaint: impl fmt::Display) -> Error {
        let error = mistake!("{}{key} {complaint}", self.prefix);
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
            } else if let Value::Table(_) = value {
                let advice = suggestion(name, schemas.iter().map(|(known, _)| *known));
                return Err(mistake!("{origin}: unknown section [{name}]; {advice}"));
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

/// Suggests the nearest key, in any section, but in its own where two are as near.
fn unknown_key(section: &str, key: &str, schemas: &[Schema]) -> String {
    let all = schemas.iter().flat_map(|(name, keys)| keys.iter().map(move |known| (*name, *known)));
    let nearness = |(name, known): &(&str, &str)| {
        strsim::jaro_winkler(key, known) + if *name == section { 0.05 } else { 0.0 }
    };
    let nearest = all.max_by(|a, b| nearness(a).total_cmp(&nearness(b)));
    let advice = match (nearest, schemas.iter().find(|(name, _)| *name == section)) {
        (Some(far), Some((_, keys))) if nearness(&far) < 0.75 => {
            Some(format!("; the keys there are {}", keys.join(", ")))
        }
        _ => nearest.map(|(name, known)| format!("; did you mean {name}.{known}?")),
    };
    let dot = if section.is_empty() { "" } else { "." };
    format!("unknown key {section}{dot}{key}{}", advice.unwrap_or_default())
}

/// Advice for a word that is none of the `choices`.
pub fn suggestion<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let choices: Vec<&str> = choices.into_iter().collect();
    let nearness = |choice: &str| strsim::jaro_winkler(word, choice);
    match choices.iter().max_by(|a, b| nearness(a).total_cmp(&nearness(b))) {
        Some(nearest) if nearness(nearest) > 0.8 => format!("did you mean {nearest}?"),
        _ => format!("the choices are {}", choices.join(", ")),
    }
}

impl fmt::Display for Value {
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
