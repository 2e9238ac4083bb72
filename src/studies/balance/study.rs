//! A study's config.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::json;

use super::levers::FairSettings;
use super::rule_sets::{self, Family, RuleSet};
use crate::arena::{Openings, Schedule};
use crate::engine::agent::Spec;
use crate::engine::error::require;
use crate::engine::game::Rules;
use crate::engine::options::{AnyText, Flag, ListOf, MAX_SEED, OneOf, OrEmpty, Table, section};
use crate::storage::config_file;
use crate::studies::units::MAX_UNITS;
use crate::{Config, Result};

const MAX_PLAYERS: usize = 32;

section! {
    StudySettings in "study" {
        /// The ladder, weakest first.
        players: Vec<String> = ["random", "heuristic:depth=2", "heuristic:depth=4", "trained"].map(Into::into).into(), ListOf(AnyText);
        /// What reports call those players, in the same order; empty for their spellings.
        names: Vec<String> = Vec::new(), OrEmpty(ListOf(AnyText));
        /// For each cell and seed.
        games: usize = 40, 1..=Schedule::MAX_GAMES / 100;
        seeds: Vec<u64> = vec![1], ListOf(0..=MAX_SEED);
        /// Whether each player meets only itself, and not the whole ladder.
        equal_skill_only: bool = false, Flag;
        openings: Openings = Openings::Random, OneOf(&Openings::NAMES);
        /// Whether `trained` is a fresh agent for each rule set and seed.
        train: bool = false, Flag;
        train_threads: usize = 1, 1..=1024;
    }
}

#[derive(Debug, Clone)]
pub struct Study {
    pub(super) settings: StudySettings,
    pub(super) players: Vec<Spec>,
    pub(super) families: Vec<Family>,
    /// How fresh agents are trained, but for their rules and seeds.
    pub(super) training: Config,
    /// Set if the study is a search for fair rules, which start from its one rule set.
    pub(super) fair: Option<FairSettings>,
}

impl Study {
    /// `rules_are_given` says that the command line has chosen the rules.
    pub fn read(config: &Table, rules_are_given: bool) -> Result<Self> {
        Self::require_known(config)?;
        let (settings, section) = (StudySettings::read(config)?, config.section("study")?);
        let StudySettings { players, names, seeds, .. } = &settings;
        let twice = "names one twice; the same games would count again";
        for (key, is_sound, complaint) in [
            (
                "players",
                players.len() <= MAX_PLAYERS,
                &*format!("may name {MAX_PLAYERS} players at most"),
            ),
            ("players", players.iter().all_unique(), twice),
            ("seeds", seeds.iter().all_unique(), twice),
            (
                "names",
                [0, players.len()].contains(&names.len()),
                "must give one name for each of study.players",
            ),
        ] {
            if !is_sound {
                return Err(section.refuse(key, complaint));
            }
        }
        let players = settings.players.iter().map(|text| text.parse()).collect::<Result<_>>();
        let players = players
            .map_err(|error| section.refuse("players", format!("has a wrong spelling: {error}")))?;
        let mut training = config.clone();
        ["study", "rule_sets", "rules", "fair"].iter().for_each(|name| training.remove(name));
        let study = Self {
            settings,
            players,
            families: rule_sets::read(config, rules_are_given)?,
            training: Config::read(&training)?,
            fair: config.get("fair").map(|_| FairSettings::read(config)).transpose()?,
        };
        let (rule_sets, seeds) = (study.rule_sets().count(), study.settings.seeds.len());
        let units =
            rule_sets * seeds * (study.matchups().count() + usize::from(study.settings.train));
        require!(
            units <= MAX_UNITS,
            "the study has {units} units of work, and the limit is {MAX_UNITS}; \
             take fewer rule sets, players or seeds, or set study.equal_skill_only"
        );
        if let Some(fair) = &study.fair {
            let section = config.section("fair")?;
            if rule_sets > 1 || study.settings.train {
                return Err(section.refuse("levers", "start from one rule set and train no agents; leave out [[rule_sets]] and study.train"));
            }
            fair.candidates(&study.rules()[0])
                .map_err(|error| section.refuse("levers", format!("cannot be used: {error}")))?;
        }
        Ok(study)
    }

    pub fn unused_keys(&self) -> BTreeSet<String> {
        self.training.unused_keys.clone()
    }

    pub const fn is_search(&self) -> bool {
        self.fair.is_some()
    }

    /// What a reader is told that a player is.
    pub(super) fn name(&self, level: usize) -> String {
        match self.settings.names.get(level) {
            Some(name) => format!("{name} ({})", self.players[level]),
            None => self.players[level].to_string(),
        }
    }

    /// The same, short enough for an axis.
    pub(super) fn label(&self, level: usize) -> String {
        let spelling = self.players[level].to_string();
        let short = spelling.replace("heuristic:depth=", "depth ").replace("trained:", "");
        self.settings.names.get(level).cloned().unwrap_or(short)
    }

    /// Refuses any key that neither a study nor a training run has.
    pub fn require_known(config: &Table) -> Result<()> {
        let own = [StudySettings::SCHEMA, rule_sets::SCHEMA, FairSettings::SCHEMA];
        config.require_known(&[&own, &Config::SCHEMAS[..]].concat())
    }

    /// Whether a config is a study's, and not a training run's.
    pub fn is_in(config: &Table) -> bool {
        config.get("study").or(config.get("rule_sets")).or(config.get("fair")).is_some()
    }

    /// Every key with its value, and each rule set spelt out.
    pub fn to_toml(&self) -> Result<String> {
        let rule_set = |set: &RuleSet| {
            let mut options = json!(set.rules);
            options["name"] = json!(set.name);
            options
        };
        let mut all = config_file::to_toml(
            &json!({"study": self.settings, "rule_sets": self.rule_sets().map(rule_set).collect::<Vec<_>>()}),
        )?;
        if let Some(fair) = &self.fair {
            all += &format!("\n{}", config_file::to_toml(&json!({"fair": fair}))?);
        }
        if self.settings.train {
            all = format!("{}\n{all}", self.training.to_toml()?);
        }
        Ok(all)
    }

    pub fn rules(&self) -> Vec<Rules> {
        self.rule_sets().map(|set| set.rules).collect()
    }

    pub(super) fn rule_sets(&self) -> impl Iterator<Item = &RuleSet> {
        self.families.iter().flat_map(|family| &family.members)
    }

    /// The places on the ladder of each cell's tigers and children.
    pub(super) fn matchups(&self) -> impl Iterator<Item = [usize; 2]> {
        let all = (0..self.players.len()).cartesian_product(0..self.players.len()).map(Into::into);
        all.filter(|[tigers, children]: &[usize; 2]| {
            tigers == children || !self.settings.equal_skill_only
        })
    }
}
