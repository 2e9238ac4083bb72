//! Everything that shapes a run, checked before any work starts.

mod defaults;
mod inheriting;
mod memory;
mod resuming;
mod sections;
mod validation;

use std::collections::BTreeSet;
use std::path::Path;

pub use memory::CPU_SHARD;
pub use sections::*;
use serde::Serialize;

use crate::Result;
use crate::arena::player::names::{public_name, public_path};
use crate::arena::player::{Player, UgiSettings};
use crate::engine::agent::{ModelSource, Spec};
use crate::engine::game::Rules;
use crate::engine::options::{Schema, Table};
use crate::storage::{config_file, presets};

/// The settings of a training run. The default is the recipe, for the usual game.
#[derive(Debug, Clone, Serialize)]
pub struct Config {
    version: u32,
    pub(crate) rules: Rules,
    pub(crate) train: TrainSettings,
    pub(crate) network: NetworkSettings,
    pub(crate) starts: StartSettings,
    pub(crate) selfplay: SelfPlaySettings,
    pub(crate) search: SelfPlaySearch,
    pub(crate) opponents: OpponentSettings,
    pub(crate) learner: LearnerSettings,
    pub(crate) calibration: CalibrationSettings,
    pub(crate) evaluation: EvaluationSettings,
    pub(crate) ugi: UgiSettings,
    /// As it was given. It may only change the rules of a parent.
    #[serde(skip)]
    rules_section: Table,
    /// The keys of a file for an earlier release that have no effect.
    #[serde(skip)]
    pub(crate) unused_keys: BTreeSet<String>,
}

impl Config {
    pub(crate) const SCHEMAS: [Schema; 11] = [
        Rules::SCHEMA,
        TrainSettings::SCHEMA,
        NetworkSettings::SCHEMA,
        StartSettings::SCHEMA,
        SelfPlaySettings::SCHEMA,
        SelfPlaySearch::SCHEMA,
        OpponentSettings::SCHEMA,
        LearnerSettings::SCHEMA,
        CalibrationSettings::SCHEMA,
        EvaluationSettings::SCHEMA,
        UgiSettings::SCHEMA,
    ];

    /// Loads a built-in config such as `quick`, or a TOML or JSON file. Each override is spelt
    /// `section.key=value`.
    ///
    /// # Errors
    /// If the file cannot be read, or a key or a value is not allowed.
    pub fn load(name: impl AsRef<Path>, overrides: &[&str]) -> Result<Self> {
        Self::overridden(presets::load(name.as_ref())?, overrides)
    }

    /// The defaults, which are the recipe, with overrides as for [`Self::load`].
    ///
    /// # Errors
    /// If a key or a value is not allowed.
    pub fn recipe(overrides: &[&str]) -> Result<Self> {
        Self::overridden(Table::default(), overrides)
    }

    fn overridden(mut table: Table, overrides: &[&str]) -> Result<Self> {
        for assignment in overrides {
            Self::assign(&mut table, assignment, format!("`{assignment}`"))?;
        }
        Self::read(&table)
    }

    /// Applies one `section.key=value`. A time and a length in iterations replace each other.
    pub(crate) fn assign(table: &mut Table, assignment: &str, origin: String) -> Result<()> {
        let mut change = Table::default();
        config_file::assign(&mut change, assignment, origin.clone())?;
        for (key, other) in [("minutes", "iterations"), ("iterations", "minutes")] {
            if change.section("train")?.get(key).is_some() {
                table.remove_in("train", other);
            }
        }
        config_file::assign(table, assignment, origin)
    }

    /// The rules that the run trains for.
    pub const fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(crate) fn read(table: &Table) -> Result<Self> {
        table.require_known(&Self::SCHEMAS)?;
        let mut config = Self {
            version: config_file::VERSION,
            rules: Rules::default(),
            train: TrainSettings::read(table)?,
            network: NetworkSettings::read(table)?,
            starts: StartSettings::read(table)?,
            selfplay: SelfPlaySettings::read(table)?,
            search: SelfPlaySearch::read(table)?,
            opponents: OpponentSettings::read(table)?,
            learner: LearnerSettings::read(table)?,
            calibration: CalibrationSettings::read(table)?,
            evaluation: EvaluationSettings::read(table)?,
            ugi: UgiSettings::read(table)?,
            rules_section: table.section("rules")?,
            unused_keys: table.unused_keys.clone(),
        };
        config.rules = match config.parent().map(|parent| parent.stored_rules()).transpose() {
            Ok(inherited) => config.rules_after(inherited.flatten())?,
            // A run that resumes has its rules stored, so a missing parent is refused only when one begins.
            Err(_) => config.rules_after(None).unwrap_or_default(),
        };
        config.validate(table)?;
        config.train.minutes = match config.train.iterations {
            Some(_) => None,
            None => config.train.minutes.or(Some(MINUTES)),
        };
        Ok(config)
    }

    fn parent(&self) -> Option<ModelSource> {
        let name = &self.train.start_from;
        (!name.is_empty()).then(|| ModelSource::new(name))
    }

    /// The `[rules]` section, as changes to the inherited rules unless it names a game of its own.
    fn rules_after(&self, inherited: Option<Rules>) -> Result<Rules> {
        let section = &self.rules_section;
        let names_a_game = section.get("preset").or(section.get("tigers")).is_some();
        Rules::read(section, inherited.filter(|_| !names_a_game))
    }

    /// The spelling of every player that a run meets.
    pub(crate) fn players_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let OpponentSettings { share, players, .. } = &mut self.opponents;
        players.iter_mut().filter(|_| *share > 0.0).chain([&mut self.evaluation.opponent])
    }

    pub(crate) fn players(&self) -> Result<Vec<Spec>> {
        self.clone().players_mut().map(|spelling| spelling.parse()).collect()
    }

    /// Loads those that it trains against.
    pub(super) fn training_opponents(&self) -> Result<Vec<Player>> {
        let load = |text: &String| Player::from_spec(&text.parse()?, &self.rules, &self.ugi);
        let met = self.opponents.players.iter().filter(|_| self.opponents.share > 0.0);
        met.map(load).collect::<Result<_>>().map_err(|error| error.at("opponents.players"))
    }

    /// With the default for each key that changes neither what is learned nor what is measured.
    pub(crate) fn in_effect(mut self) -> Result<Self> {
        let TrainSettings { keep_models, save_every, .. } = TrainSettings::default();
        self.train = TrainSettings { keep_models, save_every, ..self.train };
        if !self.players()?.iter().any(Spec::is_outside) {
            self.ugi = UgiSettings::default();
        }
        Ok(self)
    }

    /// For a page that may be sent: its players and its parent have their public names.
    pub(crate) fn without_folders(mut self) -> Self {
        for text in self.opponents.players.iter_mut().chain([&mut self.evaluation.opponent]) {
            *text = text.parse().map(|spec| public_name(&spec)).unwrap_or_default();
        }
        self.train.start_from = public_path(self.train.start_from.as_ref());
        self
    }

    /// What a reader is told that the run's matches are against.
    pub(crate) fn opponent_in_words(&self) -> String {
        match self.clone().without_folders().evaluation.opponent {
            name if name == "heuristic" => "the baseline".into(),
            name => name,
        }
    }

    /// Reads what [`Self::to_toml`] wrote, in any release. `source` names it in errors.
    pub(crate) fn from_toml(text: &str, source: &str) -> Result<Self> {
        Self::read(&config_file::parse_strictly(text, source)?)
    }

    /// Every key with its value, but for those that are still to be worked out.
    pub(crate) fn to_toml(&self) -> Result<String> {
        config_file::to_toml(self)
    }
}

impl PartialEq for Config {
    fn eq(&self, other: &Self) -> bool {
        self.to_toml() == other.to_toml()
    }
}
