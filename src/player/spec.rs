//! The one spelling of a player, such as `heuristic:depth=4` or `runs/a:sims=50`.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::{BUILT_IN, Effort, ModelSource, Terms};
use crate::error::{mistake, require};
use crate::files::plain;
use crate::search::MAX_SIMULATIONS;
use crate::settings::{Table, Value, suggestion};
use crate::{Error, Result};

const KEYS: [&str; 3] = ["sims", "depth", "tables"];
const COLONS: [char; 2] = [':', '：'];
const COMMAS: [char; 2] = [',', '，'];
const EQUALS: [char; 2] = ['=', '＝'];

/// A player as spelt, before any file is opened.
#[derive(Debug, Clone, PartialEq)]
pub struct Spec {
    text: String,
    pub kind: Kind,
    pub tables: Option<PathBuf>,
    /// Whether a depth or a number of simulations is spelt out.
    pub states_effort: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Random,
    Heuristic { depth: u32 },
    Rollouts { simulations: u32 },
    Network { source: ModelSource, simulations: u32 },
    Outside { command: String, terms: Terms },
}

impl Spec {
    /// The same network player, with another model.
    pub fn with_model(&self, model: &Path) -> Self {
        let Kind::Network { source, simulations } = &self.kind else { return self.clone() };
        let options = self.text.strip_prefix(&source.to_string()).unwrap_or_default();
        let kind = Kind::Network {
            source: ModelSource::Path(model.to_owned()),
            simulations: *simulations,
        };
        Self { text: format!("{}{options}", model.display()), kind, ..self.clone() }
    }
}

impl FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        if let Some((_, command)) = text.split_once(COLONS).filter(|(name, _)| plain(name) == "ugi")
        {
            let kind = Kind::Outside { command: command.to_owned(), terms: Terms::default() };
            return Ok(Self { text: text.to_owned(), kind, tables: None, states_effort: false });
        }
        let (name, options) = split_options(text);
        require!(
            !name.is_empty(),
            "a player's name is missing; the built-in ones are {}",
            BUILT_IN.join(", ")
        );
        let mut options = Options::parse(options, text)?;
        let states_effort = options.pairs.iter().any(|(key, _)| key != "tables");
        let kind = match plain(name).as_str() {
            "random" => Kind::Random,
            "heuristic" => {
                Kind::Heuristic { depth: options.number("depth", 6, 1, Effort::MAX_DEPTH)? }
            }
            "rollouts" => {
                Kind::Rollouts { simulations: options.number("sims", 1000, 1, MAX_SIMULATIONS)? }
            }
            _ => Kind::Network {
                source: ModelSource::new(name),
                simulations: options.number("sims", 200, 0, MAX_SIMULATIONS)?,
            },
        };
        let tables = options.take("tables").map(PathBuf::from);
        options.finish()?;
        Ok(Self { text: text.to_owned(), kind, tables, states_effort })
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

fn starts_with_key(text: &str) -> bool {
    text.split_once(EQUALS).is_some_and(|(key, _)| KEYS.contains(&plain(key).as_str()))
}

/// Options start at the last colon that a known key follows, so that paths can hold colons.
fn split_options(text: &str) -> (&str, &str) {
    let splits = text
        .rmatch_indices(COLONS)
        .map(|(at, colon)| (text[..at].trim(), &text[at + colon.len()..]));
    let after_built_in =
        text.split_once(COLONS).filter(|(name, _)| BUILT_IN.contains(&plain(name).as_str()));
    splits
        .take(64)
        .find(|(_, options)| starts_with_key(options))
        .or(after_built_in)
        .unwrap_or((text, ""))
}

struct Options<'a> {
    spelling: &'a str,
    pairs: Vec<(String, String)>,
    taken: Vec<&'static str>,
}

impl<'a> Options<'a> {
    fn parse(text: &str, spelling: &'a str) -> Result<Self> {
        let mut pairs: Vec<(String, String)> = Vec::new();
        for part in text.split_inclusive(COMMAS) {
            match (pairs.last_mut(), part.split_once(EQUALS)) {
                // A folder's name may hold a comma.
                (Some((key, path)), _) if key == "tables" && !starts_with_key(part) => {
                    path.push_str(part)
                }
                (_, Some((key, value))) => pairs.push((plain(key), value.to_owned())),
                _ => return Err(mistake!("player `{spelling}`: write each option as key=value")),
            }
        }
        Ok(Self { spelling, pairs, taken: Vec::new() })
    }

    fn take(&mut self, key: &'static str) -> Option<String> {
        self.taken.push(key);
        let place = self.pairs.iter().position(|(given, _)| given == key)?;
        Some(self.pairs.remove(place).1.trim_end_matches(COMMAS).trim().to_owned())
    }

    fn number(&mut self, key: &'static str, default: u32, least: u32, most: u32) -> Result<u32> {
        let (mut table, mut number) = (Table::default(), default);
        if let Some(text) = self.take(key) {
            table.set(key, Value::Scalar(text), format!("player `{}`", self.spelling));
        }
        table.read(key, &mut number, least..=most)?;
        Ok(number)
    }

    fn finish(self) -> Result<()> {
        let Some((key, _)) = self.pairs.first() else { return Ok(()) };
        let spelling = self.spelling;
        require!(!self.taken.contains(&key.as_str()), "player `{spelling}`: {key} is given twice");
        Err(mistake!("player `{spelling}` has no option {key}; {}", suggestion(key, self.taken)))
    }
}
