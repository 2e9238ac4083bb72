//! Everything that shapes a run, checked before any work starts.

use std::path::Path;

use serde::Serialize;

use super::learner::LearnerSettings;
use super::replay::Sample;
use super::selfplay::SelfPlaySettings;
use super::starts::StartSettings;
use super::targets::TargetSettings;
use crate::arena::Schedule;
use crate::error::mistake;
use crate::game::Rules;
use crate::net::Shape;
use crate::player::Spec;
use crate::search::{MAX_SIMULATIONS, Search, SearchSettings};
use crate::settings::{self, AnyText, MAX_SEED, Schema, Table, section};
use crate::{Result, presets};

section! {
    TrainSettings in "train" {
        iterations: u32 = 64, 1..=1_000_000;
        /// A time limit for each start of the trainer; 0 is none.
        minutes: f32 = 0.0, 0.0..=1e6;
        seed: u64 = 1, 0..=MAX_SEED;
        /// A model whose weights the run begins with; empty for random ones.
        start_from: String = String::new(), AnyText;
    }
}

section! {
    /// The matches that measure checkpoints.
    EvaluationSettings in "evaluation" {
        every: u32 = 8, 1..=1_000_000;
        opponent: String = "heuristic".into(), AnyText;
        games: usize = 8, 0..=Schedule::MAX_GAMES;
        simulations: u32 = 32, 0..=MAX_SIMULATIONS;
        /// The last checkpoint plays a longer match, for the figure that the run ends with.
        final_games: usize = 100, 0..=Schedule::MAX_GAMES;
        final_simulations: u32 = 200, 0..=MAX_SIMULATIONS;
    }
}

/// The settings of a training run.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Config {
    version: u32,
    pub(crate) rules: Rules,
    pub(crate) train: TrainSettings,
    pub(crate) network: Shape,
    pub(crate) selfplay: SelfPlaySettings,
    pub(crate) search: SearchSettings,
    pub(crate) starts: StartSettings,
    pub(crate) targets: TargetSettings,
    pub(crate) learner: LearnerSettings,
    pub(crate) evaluation: EvaluationSettings,
}

impl Config {
    pub(crate) const SCHEMAS: [Schema; 9] = [
        Rules::SCHEMA,
        TrainSettings::SCHEMA,
        Shape::SCHEMA,
        SelfPlaySettings::SCHEMA,
        SearchSettings::SCHEMA,
        StartSettings::SCHEMA,
        TargetSettings::SCHEMA,
        LearnerSettings::SCHEMA,
        EvaluationSettings::SCHEMA,
    ];
    /// The keys that may differ when a run resumes: none changes what was learned so far.
    const CHANGEABLE: [&str; 5] = [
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
        overrides.iter().try_for_each(|assignment| table.assign(assignment))?;
        Self::read(&table)
    }

    /// The rules that the run trains for.
    pub const fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(crate) fn read(table: &Table) -> Result<Self> {
        table.require_known(&Self::SCHEMAS)?;
        let config = Self {
            version: settings::VERSION,
            rules: Rules::read(&table.section("rules")?, None)?,
            train: TrainSettings::read(table)?,
            network: Shape::read(table)?,
            selfplay: SelfPlaySettings::read(table)?,
            search: SearchSettings::read(table)?,
            starts: StartSettings::read(table)?,
            targets: TargetSettings::read(table)?,
            learner: LearnerSettings::read(table)?,
            evaluation: EvaluationSettings::read(table)?,
        };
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
        Some(if let Err(error) = self.evaluation.opponent.parse::<Spec>() {
            ("evaluation", "opponent", format!("is no player: {error}"))
        } else if shares > 1.0001 {
            let others = "near_trap, archived and handicap";
            (
                "starts",
                "scattered",
                format!("with {others} adds up to {shares:.2}; keep the sum to 1 or less"),
            )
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

    pub(crate) const fn positions_per_iteration(&self) -> usize {
        self.selfplay.games * self.selfplay.moves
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
        let activations =
            bytes(threads * 256 * 16, self.network.width * (2 * self.network.blocks + 2));
        // A checkpoint is a second copy of the window while it is written.
        bytes(samples, 2 * size_of::<Sample>())
            + bytes(self.starts.archive_size, 24)
            + threads as u64 * Search::memory_needed(search)
            + bytes(self.network.parameters(), 4 * (12 + self.learner.shards()))
            + activations
    }

    /// Every key with its value.
    pub(crate) fn to_toml(&self) -> Result<String> {
        settings::to_toml(self)
    }

    /// Refuses to continue the run that began with `original` if that would mix two experiments.
    pub(crate) fn require_resumable(&self, original: &Self) -> Result<()> {
        let (now, then) = (self.keys_and_values()?, original.keys_and_values()?);
        let changed = now.iter().zip(&then).filter(|(now, then)| now != then);
        let refused: Vec<String> = changed
            .filter(|((key, _), _)| !Self::CHANGEABLE.contains(&key.as_str()))
            .map(|((key, now), (_, then))| format!("{key} was {then} and is now {now}"))
            .collect();
        if refused.is_empty() {
            return Ok(());
        }
        Err(mistake!(
            "this run cannot resume with other settings: {}. Change that back, or start a new run \
             in another folder, with train.start_from to keep the weights",
            refused.join("; ")
        ))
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
