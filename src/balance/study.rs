//! A study's config.

use serde_json::json;

use super::rule_sets::{self, Family, RuleSet};
use crate::arena::{Openings, Schedule};
use crate::game::Rules;
use crate::agent::Spec;
use crate::options::{AnyText, Flag, ListOf, MAX_SEED, OneOf, Table, section};
use crate::{Config, Result, config_file};

const MAX_PLAYERS: usize = 32;

section! {
    StudySettings in "study" {
        /// The ladder, weakest first.
        players: Vec<String> = ["random", "heuristic:depth=2", "heuristic:depth=4", "trained"].map(Into::into).into(), ListOf(AnyText);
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
}

impl Study {
    /// `rules_are_given` says that the command line has chosen the rules.
    pub fn read(config: &Table, rules_are_given: bool) -> Result<Self> {
        Self::require_known(config)?;
        let (settings, section) = (StudySettings::read(config)?, config.section("study")?);
        if settings.players.len() > MAX_PLAYERS {
            return Err(
                section.refuse("players", format!("may name {MAX_PLAYERS} players at most"))
            );
        }
        for (key, repeats) in
            [("players", repeats(&settings.players)), ("seeds", repeats(&settings.seeds))]
        {
            if repeats {
                return Err(
                    section.refuse(key, "names one twice; the same games would count again")
                );
            }
        }
        let players = settings.players.iter().map(|text| text.parse()).collect::<Result<_>>();
        let players = players
            .map_err(|error| section.refuse("players", format!("has a wrong spelling: {error}")))?;
        let mut training = config.clone();
        ["study", "rule_sets", "rules"].iter().for_each(|name| training.remove(name));
        Ok(Self {
            settings,
            players,
            families: rule_sets::read(config, rules_are_given)?,
            training: Config::read(&training)?,
        })
    }

    /// Refuses any key that neither a study nor a training run has.
    pub fn require_known(config: &Table) -> Result<()> {
        config.require_known(&[&[StudySettings::SCHEMA, rule_sets::SCHEMA], &Config::SCHEMAS[..]].concat())
    }

    /// Whether a config is a study's, and not a training run's.
    pub fn is_in(config: &Table) -> bool {
        config.get("study").or(config.get("rule_sets")).is_some()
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
        let levels = self.players.len();
        let all =
            (0..levels).flat_map(move |tigers| (0..levels).map(move |children| [tigers, children]));
        all.filter(|[tigers, children]| tigers == children || !self.settings.equal_skill_only)
    }
}

fn repeats<T: PartialEq>(items: &[T]) -> bool {
    items.iter().enumerate().any(|(index, item)| items[..index].contains(item))
}
