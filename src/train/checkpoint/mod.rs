//! A run at the end of an iteration, as one checksummed record that names its fields.

mod earlier;

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::metrics::{Measurement, Milestone};
use super::state::State;
use super::{Config, Metrics};
use crate::Result;
use crate::engine::agent::Kind;
use crate::engine::error::{bad_input, require};
use crate::storage::files::sealed::Format;
use crate::storage::{config_file, files};

pub const FORMAT: Format = Format { name: "checkpoint", magic: *b"LAOHUCKP", version: 4 };

pub struct Checkpoint {
    pub config: Config,
    /// It has used up its minutes or its iterations.
    pub is_finished: bool,
    pub history: Vec<Metrics>,
    /// The text of `metrics.jsonl`. Lines stay as they were written, by whichever release.
    pub metrics_lines: String,
    /// Of the network before any training, where the run measures.
    pub untrained: Option<Measurement>,
    /// The digests of the models that it has been meeting.
    pub opponents_models: BTreeMap<String, String>,
    pub state: State,
}

/// What the file holds. A field that is added needs a default, and no new version.
#[derive(Serialize, Deserialize)]
struct Record<'a> {
    /// As TOML.
    config: String,
    is_finished: bool,
    metrics_lines: Cow<'a, str>,
    untrained: Option<Measurement>,
    opponents_models: BTreeMap<String, String>,
    state: Cow<'a, State>,
}

impl Checkpoint {
    pub const fn new(config: Config, state: State) -> Self {
        Self {
            is_finished: false,
            config,
            history: Vec::new(),
            metrics_lines: String::new(),
            untrained: None,
            opponents_models: BTreeMap::new(),
            state,
        }
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        FORMAT.seal_named(&Record {
            config: self.config.to_toml()?,
            is_finished: self.is_finished,
            metrics_lines: Cow::Borrowed(&self.metrics_lines),
            untrained: self.untrained.clone(),
            opponents_models: self.opponents_models.clone(),
            state: Cow::Borrowed(&self.state),
        })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Record { config, is_finished, metrics_lines, untrained, opponents_models, state } =
            match FORMAT.unseal(bytes)? {
                (version @ 1..=3, payload) => earlier::read(version, payload)?,
                (_, payload) => FORMAT.decode_named(payload)?,
            };
        let (metrics_lines, mut state) = (metrics_lines.into_owned(), state.into_owned());
        let config = Config::read(&config_file::parse_strictly(&config, "its config")?)?;
        let history: Result<Vec<Metrics>, _> =
            metrics_lines.lines().map(serde_json::from_str).collect();
        let history = history.map_err(|cause| bad_input!("its metrics are damaged: {cause}"))?;
        require!(history.len() == state.training.iterations as usize, "its metrics are incomplete");
        state.averaged.meaning.discount = config.meaning().discount;
        state.check(&config)?;
        Ok(Self { config, is_finished, history, metrics_lines, untrained, opponents_models, state })
    }

    /// Returns a warning for each model that is not the one that the run has been meeting.
    pub fn note_opponents_models(&mut self) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for spec in self.config.players()? {
            let Kind::Network { source, .. } = spec.kind else { continue };
            let digest = files::sha256(&source.bytes(&self.config.rules)?);
            let earlier = self.opponents_models.insert(source.to_string(), digest.clone());
            if earlier.is_some_and(|earlier| earlier != digest) {
                warnings.push(format!(
                    "the opponent's model `{source}` has changed since the last checkpoint, and the run \
                     goes on against the new one; put the old one back to keep like with like"
                ));
            }
        }
        Ok(warnings)
    }

    pub fn record(&mut self, metrics: Metrics) {
        self.metrics_lines.extend(serde_json::to_string(&metrics).map(|line| line + "\n"));
        self.history.push(metrics);
    }

    pub const fn iterations(&self) -> u32 {
        self.state.training.iterations
    }

    pub fn seconds(&self) -> f64 {
        seconds(&self.history)
    }

    /// The seconds of a run that was given minutes.
    pub fn budget(&self) -> Option<f64> {
        let train = &self.config.train;
        train.iterations.is_none().then_some(60.0 * f64::from(train.minutes))
    }

    /// The share of the run's length that its first iterations took.
    pub fn progress_at(&self, iteration: u32) -> f64 {
        match self.budget() {
            Some(budget) => {
                seconds(&self.history[..self.history.len().min(iteration as usize)]) / budget
            }
            None => f64::from(iteration) / f64::from(self.config.nominal_iterations()),
        }
    }

    /// The seconds that the last iteration took, without its matches.
    pub fn pace(&self) -> f64 {
        self.history.last().map_or(0.0, |last| last.timing.seconds - last.timing.match_seconds)
    }

    /// The config that repeats this run: once it is finished, with the length that it chose.
    pub fn settled_config(&self) -> Config {
        let mut config = self.config.clone();
        if self.is_finished {
            config.train.iterations.get_or_insert(self.iterations());
        }
        config
    }

    /// Every measurement so far, from the untrained network on, and the run's end in any case.
    pub fn milestones(&self) -> Vec<Milestone> {
        let start = |measured| Milestone { iteration: 0, samples: 0, seconds: 0.0, measured };
        let (mut all, mut seconds) = (Vec::from_iter(self.untrained.clone().map(start)), 0.0);
        for metrics in &self.history {
            seconds += metrics.timing.seconds;
            if metrics.is_measured() || self.is_finished && metrics.iteration == self.iterations() {
                let (iteration, samples, measured) =
                    (metrics.iteration, metrics.samples, metrics.measurement());
                all.push(Milestone { iteration, samples, seconds, measured });
            }
        }
        all
    }

    /// The iteration that scored most in its routine match, the later of equals; else the last. Those
    /// matches all have the same openings and the same search. An earlier release's choice stands
    /// until this one has something to choose among.
    pub fn best_iteration(&self) -> Option<u32> {
        let ours = self.history.iter().filter(|metrics| metrics.version == Metrics::VERSION);
        let points = |metrics: &Metrics| {
            metrics
                .routine
                .as_ref()
                .map_or(-1.0, |played| played.as_tigers.points() + played.as_children.points())
        };
        ours.max_by(|a, b| points(a).total_cmp(&points(b))).map(|metrics| metrics.iteration)
    }
}

fn seconds(history: &[Metrics]) -> f64 {
    history.iter().map(|metrics| metrics.timing.seconds).sum()
}
