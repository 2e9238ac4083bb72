//! Everything that shapes a run, checked before any work starts.

mod fitting;
mod inheriting;
mod memory;
mod resuming;
pub mod retired;
mod sections;

use std::collections::BTreeSet;
use std::path::Path;

pub use sections::*;
use serde::Serialize;

use crate::Result;
use crate::arena::player::{Player, UgiSettings};
use crate::engine::agent::{ModelSource, Spec};
use crate::engine::game::Rules;
use crate::engine::options::{Schema, Table};
use crate::engine::text::without_folders;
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
    pub(crate) search: SearchedPlies,
    pub(crate) opponents: OpponentSettings,
    pub(crate) learner: LearnerSettings,
    pub(crate) evaluation: EvaluationSettings,
    pub(crate) ugi: UgiSettings,
    /// As it was given, retired keys and all.
    #[serde(skip)]
    pub(crate) given: Table,
}

impl Config {
    pub(crate) const SCHEMAS: [Schema; 10] = [
        Rules::SCHEMA,
        TrainSettings::SCHEMA,
        NetworkSettings::SCHEMA,
        StartSettings::SCHEMA,
        SelfPlaySettings::SCHEMA,
        SearchedPlies::SCHEMA,
        OpponentSettings::SCHEMA,
        LearnerSettings::SCHEMA,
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

    /// Applies one `section.key=value`. A time that is set so replaces any length in iterations.
    pub(crate) fn assign(table: &mut Table, assignment: &str, origin: String) -> Result<()> {
        let mut change = Table::default();
        config_file::assign(&mut change, assignment, origin.clone())?;
        if change.section("train")?.get("minutes").is_some() {
            table.remove_in("train", "iterations");
        }
        config_file::assign(table, assignment, origin)
    }

    /// The rules that the run trains for.
    pub const fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(crate) fn read(given: &Table) -> Result<Self> {
        let table = &retired::removed_from(given);
        table.require_known(&Self::SCHEMAS)?;
        let mut config = Self {
            version: config_file::VERSION,
            rules: Rules::default(),
            train: TrainSettings::read(table)?,
            network: NetworkSettings::read(table)?,
            starts: StartSettings::read(table)?,
            selfplay: SelfPlaySettings::read(table)?,
            search: SearchedPlies::read(table)?,
            opponents: OpponentSettings::read(table)?,
            learner: LearnerSettings::read(table)?,
            evaluation: EvaluationSettings::read(table)?,
            ugi: UgiSettings::read(table)?,
            given: given.clone(),
        };
        // A run that resumes needs no parent, so one that is missing is refused only when a run begins.
        let inherited = config.parent().and_then(|parent| parent.stored_rules().ok().flatten());
        config.rules = config.rules_after(inherited)?;
        match config.flaw() {
            Some((section, key, complaint)) => Err(table.section(section)?.refuse(key, complaint)),
            None => Ok(config),
        }
    }

    fn parent(&self) -> Option<ModelSource> {
        let name = &self.train.start_from;
        (!name.is_empty()).then(|| ModelSource::new(name))
    }

    /// The `[rules]` section, as changes to the inherited rules unless it names a game of its own.
    fn rules_after(&self, inherited: Option<Rules>) -> Result<Rules> {
        let section = self.given.section("rules")?;
        let names_a_game = section.get("preset").or(section.get("tigers")).is_some();
        Rules::read(&section, inherited.filter(|_| !names_a_game))
    }

    /// A key whose value does not go with the others, and why.
    fn flaw(&self) -> Option<(&'static str, &'static str, String)> {
        let misspelt = |text: &String| text.parse::<Spec>().err();
        let shares = self.starts.near_trap + self.starts.scattered + self.starts.archived;
        if let Some(error) = misspelt(&self.evaluation.opponent) {
            Some(("evaluation", "opponent", format!("is no player: {error}")))
        } else if let Some(error) = self.opponents.players.iter().find_map(misspelt) {
            Some(("opponents", "players", format!("has a wrong spelling: {error}")))
        } else {
            let complaint = format!(
                "with near_trap and archived adds up to {shares:.2}; keep the sum to 1 or less"
            );
            (shares > 1.0001).then_some(("starts", "scattered", complaint))
        }
    }

    /// The keys that were given and no longer exist.
    pub(crate) fn retired_keys(&self) -> BTreeSet<String> {
        retired::keys_in(&self.given)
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
        let TrainSettings { iterations, seed, start_from, vary, .. } = self.train;
        self.train =
            TrainSettings { iterations, seed, start_from, vary, ..TrainSettings::default() };
        if self.opponents.share == 0.0 {
            self.opponents = OpponentSettings::default();
        }
        if !self.players()?.iter().any(Spec::is_outside) {
            self.ugi = UgiSettings::default();
        }
        Ok(self)
    }

    /// For a page that may be sent: each path is cut to its last part.
    pub(crate) fn without_folders(mut self) -> Self {
        let Self { train, opponents, evaluation, .. } = &mut self;
        for text in
            opponents.players.iter_mut().chain([&mut evaluation.opponent, &mut train.start_from])
        {
            *text = text.split_inclusive([':', '=', ',']).map(without_folders).collect();
        }
        self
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
