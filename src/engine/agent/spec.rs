//! The one spelling of a player, such as `heuristic:depth=4` or `runs/a:sims=50`.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::levels::{self, LEVELS};
use crate::engine::error::{bad_input, require};
use crate::engine::net::Network;
use crate::engine::options::{RawValue, Table};
use crate::engine::search::{MAX_SIMULATIONS, SearchSettings};
use crate::engine::text::{plain, suggestion};
use crate::{Error, Result};

pub const BUILT_IN: [&str; 4] = ["random", "heuristic", "rollouts", "trained"];
pub const MAX_DEPTH: u32 = 16;
/// The options of every player, and those that a network has beside the keys of `[search]`.
const COMMON_KEYS: [&str; 2] = ["blunder", "tables"];
const NETWORK_KEYS: [&str; 4] = ["sims", "level", "temperature", "variety"];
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
    /// Whether a depth, a level or a number of simulations is spelt out.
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
    /// Whether `considered` is spelt out. If not, it follows the number of simulations.
    states_considered: bool,
    /// Whether `discount` and `capture_cost` are. If not, they are the network's.
    states_discount: bool,
    states_capture_cost: bool,
    pub temperature: f32,
    /// The scale of the noise that picks among nearly equal moves, if it is spelt out.
    pub variety: Option<f32>,
    pub level: Option<u32>,
}

impl NetworkOptions {
    /// A level sets what the other options leave out.
    fn read(options: &Table) -> Result<Self> {
        let (mut level, mut variety) = (LEVELS, 0.0);
        options.read("level", &mut level, 1..=LEVELS)?;
        options.read("variety", &mut variety, 0.0..=10.0)?;
        let level = options.get("level").map(|_| level);
        let skill = level.map(levels::skill);
        let mut simulations = skill.map_or(200, |skill| skill.simulations);
        let mut temperature = skill.map_or(0.0, |skill| skill.temperature);
        options.read("temperature", &mut temperature, 0.0..=100.0)?;
        if options.get("sims").is_some() && options.get("simulations").is_some() {
            return Err(options.refuse("sims", "is short for simulations; give one of them"));
        }
        options.read("sims", &mut simulations, 0..=MAX_SIMULATIONS)?;
        options.read("simulations", &mut simulations, 1..=MAX_SIMULATIONS)?;
        Ok(Self {
            search: SearchSettings::for_play(simulations).changed_by(options)?,
            states_considered: options.get("considered").is_some(),
            states_discount: options.get("discount").is_some(),
            states_capture_cost: options.get("capture_cost").is_some(),
            temperature,
            variety: options.get("variety").map(|_| variety),
            level,
        })
    }

    /// These options, for this network.
    pub fn suited_to(&self, network: &dyn Network) -> Self {
        let (mut options, meaning) = (self.clone(), network.meaning());
        if !self.states_discount {
            options.search.discount = meaning.discount;
        }
        if !self.states_capture_cost {
            options.search.capture_cost = meaning.capture_cost;
        }
        options
    }

    pub const fn is_bare(&self) -> bool {
        self.search.simulations == 0
    }

    pub fn set_simulations(&mut self, simulations: u32) {
        self.search.simulations = simulations;
        if !self.states_considered {
            self.search.considered = SearchSettings::for_play(simulations).considered;
        }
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
            return Err(bad_input!(
                "player `{text}` has no option {key}; {}",
                suggestion(key, known)
            ));
        }
        options.read("blunder", &mut spec.blunder, 0.0..=1.0)?;
        if let Some(RawValue::Scalar(folder)) = options.get("tables") {
            spec.tables = Some(folder.into());
        }
        spec.states_effort =
            options.keys().any(|key| ["depth", "sims", "simulations", "level"].contains(&key));
        Ok(Self { kind, ..spec })
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

fn starts_with_key(text: &str) -> bool {
    let keys = [&COMMON_KEYS[..], &NETWORK_KEYS, SearchSettings::SCHEMA.1, &["depth"]];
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
