//! The one spelling of a player, such as `heuristic:depth=4` or `runs/a:sims=50`.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use super::levels::{self, LEVELS};
use crate::engine::error::{bad_input, require};
use crate::engine::net::Network;
use crate::engine::options::{Given, RawValue, Table};
use crate::engine::search::{MAX_SIMULATIONS, SearchSettings};
use crate::engine::text::{plain, suggestion};
use crate::{Error, Result};

pub const BUILT_IN: [&str; 4] = ["random", "heuristic", "rollouts", "trained"];
pub const MAX_DEPTH: u32 = 16;
/// The options of every player, and those that a network has beside the search's.
const COMMON_KEYS: [&str; 2] = ["blunder", "tables"];
const NETWORK_KEYS: [&str; 5] = ["sims", "movetime", "level", "temperature", "variety"];
const MAX_MOVETIME: u32 = 86_400_000;
/// Options that earlier releases had, and that stored configs may therefore hold.
const RETIRED_KEYS: [&str; 7] = [
    "considered",
    "value_scale",
    "visit_offset",
    "backup_sharpness",
    "repeated_share",
    "keeps_tree",
    "hope",
];
const COLONS: [char; 2] = [':', '：'];
const COMMAS: [char; 2] = [',', '，'];
const EQUALS: [char; 2] = ['=', '＝'];

/// A player as spelt, before any file is opened.
#[derive(Debug, Clone, PartialEq)]
pub struct Spec {
    text: String,
    pub kind: Kind,
    pub tables: Option<PathBuf>,
    /// The share of its moves that are random.
    pub blunder: f32,
    /// Whether a depth, a level, a time or a number of simulations is spelt out.
    pub states_effort: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Random,
    /// Any of the best moves by its tables.
    Perfect,
    Heuristic {
        depth: u32,
    },
    Rollouts {
        simulations: u32,
    },
    Network {
        source: ModelSource,
        options: NetworkOptions,
    },
    Outside {
        command: String,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub enum ModelSource {
    Trained,
    /// A model file, an ONNX file, or a run's or an export's folder.
    Path(PathBuf),
}

/// How a network plays.
#[derive(Debug, Clone, PartialEq)]
pub struct NetworkOptions {
    /// With no simulations, the policy plays alone.
    pub search: SearchSettings,
    /// The search also ends after so long.
    pub movetime: Option<Duration>,
    pub temperature: f32,
    /// The scale of the noise that picks among nearly equal moves, if it is spelt out.
    pub variety: Option<f32>,
    pub level: Option<u32>,
    /// As they are spelt. The network settles some of those that are left out.
    given: Table,
}

impl NetworkOptions {
    /// A level sets what the other options leave out.
    fn read(options: &Table) -> Result<Self> {
        let (mut level, mut variety, mut movetime) = (None, None, None);
        options.read("level", &mut level, Given(1..=LEVELS))?;
        options.read("variety", &mut variety, Given(0.0..=10.0))?;
        options.read("movetime", &mut movetime, Given(1..=MAX_MOVETIME))?;
        if options.get("sims").is_some() && options.get("simulations").is_some() {
            return Err(options.refuse("sims", "is short for simulations; give one of them"));
        }
        let mut search = SearchSettings::default();
        match (level, movetime) {
            (Some(level), _) => search.simulations = levels::skill(level).simulations,
            (None, Some(_)) => search.simulations = u32::MAX,
            (None, None) => {}
        }
        options.read("sims", &mut search.simulations, 0..=MAX_SIMULATIONS)?;
        let mut temperature = 0.0;
        options.read("temperature", &mut temperature, 0.0..=100.0)?;
        Ok(Self {
            search: search.changed_by(options)?,
            movetime: movetime.map(|milliseconds| Duration::from_millis(milliseconds.into())),
            temperature,
            variety,
            level,
            given: options.clone(),
        })
    }

    /// These options, for this network.
    pub fn suited_to(&self, network: &dyn Network) -> Result<Self> {
        let search = self.search.clone().suited_to(network).changed_by(&self.given)?;
        Ok(Self { search, ..self.clone() })
    }

    pub const fn is_bare(&self) -> bool {
        self.search.simulations == 0
    }
}

impl ModelSource {
    pub fn new(text: &str) -> Self {
        if plain(text) == "trained" { Self::Trained } else { Self::Path(text.into()) }
    }
}

impl fmt::Display for ModelSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Trained => f.write_str("trained"),
            Self::Path(path) => path.display().fmt(f),
        }
    }
}

impl Spec {
    /// A network with these options, whose model the caller has.
    pub fn of_network(options: &str) -> Result<Self> {
        format!("trained:{options}").trim_end_matches(':').parse()
    }

    /// The same network player, with another model.
    pub fn with_model(&self, model: &Path) -> Self {
        let Kind::Network { options, .. } = &self.kind else { return self.clone() };
        let text = match split_options(&self.text).1 {
            "" => model.display().to_string(),
            options => format!("{}:{options}", model.display()),
        };
        let source = ModelSource::Path(model.to_owned());
        Self { text, kind: Kind::Network { source, options: options.clone() }, ..self.clone() }
    }

    /// The same player, to be shown by another name.
    pub fn shown_as(&self, name: String) -> Self {
        Self { text: name, ..self.clone() }
    }

    /// A stored spelling, without the options that no longer exist.
    pub fn without_retired_options(text: &str) -> String {
        let (name, options) = split_options(text);
        let is_retired = |option: &&str| {
            let key = option.split(EQUALS).next().unwrap_or_default();
            RETIRED_KEYS.contains(&plain(key).replace('-', "_").as_str())
        };
        match options.split(COMMAS).partition::<Vec<_>, _>(is_retired) {
            (retired, _) if retired.is_empty() => text.to_owned(),
            (_, kept) => format!("{name}:{}", kept.join(",")).trim_end_matches(':').to_owned(),
        }
    }

    pub const fn is_outside(&self) -> bool {
        matches!(self.kind, Kind::Outside { .. })
    }

    /// Refuses a player that needs a file or a program.
    pub fn require_built_in(&self) -> Result<()> {
        let is_file = matches!(self.kind, Kind::Network { source: ModelSource::Path(_), .. });
        require!(
            !is_file && !self.is_outside() && self.tables.is_none(),
            "`{self}` is not built in; the built-in players are {}, without tables",
            BUILT_IN.join(", ")
        );
        Ok(())
    }
}

impl FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let mut spec = Self {
            text: text.to_owned(),
            kind: Kind::Random,
            tables: None,
            blunder: 0.0,
            states_effort: false,
        };
        if let Some((_, command)) = text.split_once(COLONS).filter(|(name, _)| plain(name) == "ugi")
        {
            return Ok(Self { kind: Kind::Outside { command: command.to_owned() }, ..spec });
        }
        let (name, options) = split_options(text);
        require!(
            !name.is_empty(),
            "a player's name is missing; the built-in ones are {}",
            BUILT_IN.join(", ")
        );
        let options = parse_options(options, text)?;
        let number = |key: &str, mut number: u32, most: u32| {
            options.read(key, &mut number, 1..=most).map(|()| number)
        };
        let (kind, own_keys) = match plain(name).as_str() {
            "random" => (Kind::Random, vec![]),
            // Without tables it is the name of a file, which a user may well have.
            "perfect" if options.get("tables").is_some() => (Kind::Perfect, vec![]),
            "heuristic" => {
                (Kind::Heuristic { depth: number("depth", 6, MAX_DEPTH)? }, vec!["depth"])
            }
            "rollouts" => {
                let simulations = number("sims", 1000, MAX_SIMULATIONS)?;
                (Kind::Rollouts { simulations }, vec!["sims"])
            }
            _ => {
                let (source, options) = (ModelSource::new(name), NetworkOptions::read(&options)?);
                (
                    Kind::Network { source, options },
                    [&NETWORK_KEYS, SearchSettings::SCHEMA.1].concat(),
                )
            }
        };
        let known = [own_keys, COMMON_KEYS.into()].concat();
        if let Some(key) = options.keys().find(|key| !known.contains(key)) {
            let advice = match RETIRED_KEYS.contains(&key) {
                true => "the search no longer has it, so leave it out".into(),
                false => suggestion(key, known),
            };
            return Err(bad_input!("player `{text}` has no option {key}; {advice}"));
        }
        options.read("blunder", &mut spec.blunder, 0.0..=1.0)?;
        if let Some(RawValue::Scalar(folder)) = options.get("tables") {
            spec.tables = Some(folder.into());
        }
        spec.states_effort = options
            .keys()
            .any(|key| ["depth", "sims", "simulations", "movetime", "level"].contains(&key));
        Ok(Self { kind, ..spec })
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

fn starts_with_key(text: &str) -> bool {
    let keys =
        [&COMMON_KEYS[..], &NETWORK_KEYS, SearchSettings::SCHEMA.1, &RETIRED_KEYS, &["depth"]];
    let is_known = |key: &str| keys.iter().any(|keys| keys.contains(&key));
    text.split_once(EQUALS).is_some_and(|(key, _)| is_known(&plain(key).replace('-', "_")))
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

fn parse_options(text: &str, spelling: &str) -> Result<Table> {
    let mut pairs: Vec<(String, String)> = Vec::new();
    for part in text.split_inclusive(COMMAS) {
        match (pairs.last_mut(), part.split_once(EQUALS)) {
            // A folder's name may hold a comma.
            (Some((key, path)), _) if key == "tables" && !starts_with_key(part) => {
                path.push_str(part)
            }
            (_, Some((key, value))) => pairs.push((plain(key), value.to_owned())),
            _ => return Err(bad_input!("player `{spelling}`: write each option as key=value")),
        }
    }
    let mut options = Table::default();
    for (key, value) in pairs {
        let value = RawValue::Scalar(value.trim_end_matches(COMMAS).trim().to_owned());
        let added = options.add(&key, value, format!("player `{spelling}`"));
        added.map_err(|_| bad_input!("player `{spelling}`: {key} is given twice"))?;
    }
    Ok(options)
}
