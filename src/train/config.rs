//! Everything that shapes a run, checked before any work starts.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;

use super::replay::{Sample, ValueSample};
use super::settings::{
    EvaluationSettings, LearnerSettings, OnePlySettings, OpponentSettings, SelfPlaySettings,
    TrainSettings,
};
use super::starts::StartSettings;
use super::targets::TargetSettings;
use crate::Result;
use crate::arena::player::UgiSettings;
use crate::engine::agent::Spec;
use crate::engine::error::bad_input;
use crate::engine::game::Rules;
use crate::engine::net::Shape;
use crate::engine::options::{Schema, Table};
use crate::engine::search::{BatchSearch, SearchSettings};
use crate::storage::{config_file, presets};

/// The keys that the first release did not have.
const LATER_KEYS: [Schema; 8] = [
    ("train", &["follows_parent", "keep_models", "save_every"]),
    ("network", &["features", "activation", "value_heads", "policy_layers", "policy_width"]),
    ("search", &["repeated_share", "contempt", "hope", "keeps_tree"]),
    ("learner", &["muon_every", "device"]),
    ("evaluation", &["openings", "balanced_games"]),
    OnePlySettings::SCHEMA,
    OpponentSettings::SCHEMA,
    UgiSettings::SCHEMA,
];

/// The settings of a training run.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Config {
    pub(super) version: u32,
    pub(crate) rules: Rules,
    pub(crate) train: TrainSettings,
    pub(crate) network: Shape,
    pub(crate) selfplay: SelfPlaySettings,
    pub(crate) one_ply: OnePlySettings,
    pub(crate) opponents: OpponentSettings,
    pub(crate) search: SearchSettings,
    pub(crate) starts: StartSettings,
    pub(crate) targets: TargetSettings,
    pub(crate) learner: LearnerSettings,
    pub(crate) evaluation: EvaluationSettings,
    pub(crate) ugi: UgiSettings,
}

impl Config {
    pub(crate) const SCHEMAS: [Schema; 12] = [
        Rules::SCHEMA,
        TrainSettings::SCHEMA,
        Shape::SCHEMA,
        SelfPlaySettings::SCHEMA,
        OnePlySettings::SCHEMA,
        OpponentSettings::SCHEMA,
        SearchSettings::SCHEMA,
        StartSettings::SCHEMA,
        TargetSettings::SCHEMA,
        LearnerSettings::SCHEMA,
        EvaluationSettings::SCHEMA,
        UgiSettings::SCHEMA,
    ];
    /// The keys that may differ when a run resumes: none changes what was learned so far.
    const CHANGEABLE: [&str; 11] = [
        "evaluation.balanced_games",
        "learner.device",
        "ugi.go",
        "ugi.timeout",
        "train.keep_models",
        "train.save_every",
        "train.iterations",
        "train.minutes",
        "evaluation.every",
        "evaluation.final_games",
        "evaluation.final_simulations",
    ];

    /// Loads a built-in config such as `quick`, or a TOML or JSON file. Each override is spelt
    /// `section.key=value`.
    ///
    /// # Errors
    /// If the file cannot be read, or a key or a value is not allowed.
    pub fn load(name: impl AsRef<Path>, overrides: &[&str]) -> Result<Self> {
        let mut table = presets::load(name.as_ref())?;
        for assignment in overrides {
            config_file::assign(&mut table, assignment, format!("`{assignment}`"))?;
        }
        Self::read(&table)
    }

    /// The rules that the run trains for.
    pub const fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(crate) fn read(table: &Table) -> Result<Self> {
        table.require_known(&Self::SCHEMAS)?;
        let mut config = Self {
            version: config_file::VERSION,
            rules: Rules::read(&table.section("rules")?, None)?,
            train: TrainSettings::read(table)?,
            network: Shape::read(table)?,
            selfplay: SelfPlaySettings::read(table)?,
            one_ply: OnePlySettings::read(table)?,
            opponents: OpponentSettings::read(table)?,
            search: SearchSettings::read(table)?,
            starts: StartSettings::read(table)?,
            targets: TargetSettings::read(table)?,
            learner: LearnerSettings::read(table)?,
            evaluation: EvaluationSettings::read(table)?,
            ugi: UgiSettings::read(table)?,
        };
        config.follow_parent(&table.section("rules")?)?;
        match config.flaw() {
            Some((section, key, complaint)) => Err(table.section(section)?.refuse(key, complaint)),
            None => Ok(config),
        }
    }

    /// A key whose value does not go with the others, and why.
    fn flaw(&self) -> Option<(&'static str, &'static str, String)> {
        let LearnerSettings { batch, window, reuse, .. } = self.learner;
        let positions = self.positions_per_iteration();
        let shares = self.starts.special_share();
        let counts = self.rules.resign_below..=self.rules.children;
        Some(if let Err(error) = self.evaluation.opponent.parse::<Spec>() {
            ("evaluation", "opponent", format!("is no player: {error}"))
        } else if let Some(error) =
            self.opponents.players.iter().find_map(|text| text.parse::<Spec>().err())
        {
            ("opponents", "players", format!("has a wrong spelling: {error}"))
        } else if let Err(error) = self.opponents.practice_against.parse::<Spec>() {
            ("opponents", "practice_against", format!("is no player: {error}"))
        } else if self.opponents.total_share() > 1.0001 {
            let complaint = "with earlier and practice adds up to more than 1; lower one";
            ("opponents", "share", complaint.into())
        } else if self.opponents.practice > 0.9999 {
            let complaint = "is 1, so nothing but the practical value would be learned; lower it";
            ("opponents", "practice", complaint.into())
        } else if shares > 1.0001 {
            let others = "near_trap, archived and handicap";
            (
                "starts",
                "scattered",
                format!("with {others} adds up to {shares:.2}; keep the sum to 1 or less"),
            )
        } else if let Some(phase) =
            self.starts.phases.iter().find(|phase| !counts.contains(&phase.children))
        {
            let (fewest, most) = counts.into_inner();
            let complaint =
                format!("has {phase}, but these rules have {fewest} to {most} children; remove it");
            ("starts", "phases", complaint)
        } else if window < batch {
            let complaint = format!(
                "is {window}, so no training step could run; raise it to learner.batch, {batch}"
            );
            ("learner", "window", complaint)
        } else if self.steps_per_iteration() == 0 {
            let complaint = format!(
                "is {batch}, but an iteration's {positions} positions × learner.reuse {reuse} do not \
                 fill one, so no training step would run; lower it, or raise selfplay.games"
            );
            ("learner", "batch", complaint)
        } else {
            return None;
        })
    }

    /// Those that join the replay window.
    pub(crate) fn positions_per_iteration(&self) -> usize {
        let with_policy = self.one_ply.positions as f64 * f64::from(self.one_ply.policy_share);
        self.selfplay.games * self.selfplay.moves + with_policy as usize
    }

    pub(crate) fn steps_per_iteration(&self) -> usize {
        let uses = self.positions_per_iteration() as f64 * f64::from(self.learner.reuse);
        (uses / self.learner.batch as f64) as usize
    }

    /// A generous estimate of the run's peak memory, in bytes.
    pub(crate) fn memory_needed(&self, threads: usize) -> u64 {
        let bytes = |count: usize, each: usize| count as u64 * each as u64;
        let longest = self.rules.max_plies as usize;
        let samples =
            self.learner.window + self.positions_per_iteration() + self.selfplay.games * longest;
        let simulations =
            self.evaluation.simulations.max(self.evaluation.final_simulations).min(200_000);
        let games = self.selfplay.games.min(self.selfplay.batch) as u64;
        let search = (games * u64::from(self.search.simulations)).max(8 * u64::from(simulations));
        let batch = self.learner.batch + self.one_ply.positions / self.steps_per_iteration().max(1);
        let shard = self.learner.shard_size();
        let activations = bytes(
            threads * shard.min(batch) * 16,
            self.network.width * (2 * self.network.blocks + 2),
        );
        // A checkpoint is a second copy of the window while it is written.
        bytes(samples, 2 * size_of::<Sample>())
            + bytes(self.one_ply.positions, 3 * size_of::<ValueSample>())
            + bytes(self.starts.archive_size, 24)
            + threads as u64 * BatchSearch::memory_needed(search)
            + bytes(self.network.parameters(), 4 * (12 + batch.div_ceil(shard)))
            + activations
    }

    /// Every key with its value.
    pub(crate) fn to_toml(&self) -> Result<String> {
        config_file::to_toml(self)
    }

    /// Refuses to continue the run that began with `original` if that would mix two experiments.
    pub(crate) fn require_resumable(&self, original: &Self) -> Result<()> {
        let changes = self.changes_from(original)?.into_iter();
        let refused: Vec<String> = changes
            .filter(|(key, ..)| !Self::CHANGEABLE.contains(&key.as_str()))
            .map(|(key, then, now)| format!("{key} was {then} and is now {now}"))
            .collect();
        if refused.is_empty() {
            return Ok(());
        }
        Err(bad_input!(
            "this run cannot resume with other settings: {}. Change that back, or start a new run \
             in another folder, with train.start_from to keep the weights. A built-in config can change \
             from one release to the next, so to go on as it began, train with its own config.toml",
            refused.join("; ")
        ))
    }

    /// Each key that differs, with the value that it had and the one that it has.
    fn changes_from(&self, original: &Self) -> Result<Vec<(String, String, String)>> {
        let (now, then) = (self.keys_and_values()?, original.keys_and_values()?);
        let value = |all: &[(String, String)], key: &str| {
            let found = all.iter().find(|(known, _)| known == key);
            found.map_or("left out".into(), |(_, value)| value.clone())
        };
        let keys: BTreeSet<&String> = now.iter().chain(&then).map(|(key, _)| key).collect();
        let both = keys.into_iter().map(|key| (key.clone(), value(&then, key), value(&now, key)));
        Ok(both.filter(|(_, then, now)| then != now).collect())
    }

    /// As TOML, without those of the keys added since the first release that have their default.
    /// A unit of work is named after this text, so the units that are stored keep their names.
    pub(crate) fn to_lasting_toml(&self) -> Result<String> {
        let mut all: toml::Table =
            self.to_toml()?.parse().map_err(|cause| bad_input!("{cause}"))?;
        let defaults: toml::Table = Self::read(&Table::default())?
            .to_toml()?
            .parse()
            .map_err(|cause| bad_input!("{cause}"))?;
        for (name, keys) in LATER_KEYS {
            if let Some(toml::Value::Table(section)) = all.get_mut(name) {
                section.retain(|key, value| !keys.contains(&key) || *value != defaults[name][key]);
            }
        }
        all.retain(|_, section| section.as_table().is_none_or(|keys| !keys.is_empty()));
        config_file::to_toml(&all)
    }

    fn keys_and_values(&self) -> Result<Vec<(String, String)>> {
        let (text, mut section, mut all) = (self.to_toml()?, "", Vec::new());
        for line in text.lines() {
            match line.split_once(" = ") {
                Some((key, value)) => all.push((format!("{section}.{key}"), value.to_owned())),
                None => section = line.trim_matches(['[', ']']),
            }
        }
        Ok(all)
    }
}
