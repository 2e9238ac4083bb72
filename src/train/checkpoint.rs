//! A run at the end of an iteration, as one checksummed record.

use std::collections::BTreeMap;

use super::metrics::{Measurement, Milestone};
use super::settings::Followed;
use super::{Config, Metrics, State, checkpoint_v1, checkpoint_v2};
use crate::Result;
use crate::arena::Score;
use crate::arena::interval::share;
use crate::engine::error::{bad_input, require};
use crate::storage::config_file;
use crate::storage::files::sealed::Format;

pub const FORMAT: Format = Format { name: "checkpoint", magic: *b"LAOHUCKP", version: 3 };

pub struct Checkpoint {
    pub config: Config,
    pub history: Vec<Metrics>,
    /// The text of `metrics.jsonl`. Lines stay as they were written, by whichever release.
    pub metrics_lines: String,
    /// Of the network before any training, where the run measures.
    pub untrained: Option<Measurement>,
    /// The digests of the models that it has been meeting.
    pub opponents_models: BTreeMap<String, String>,
    pub state: State,
}

/// The config's TOML, the metrics' lines, the state, and from version 2 the JSON of the untrained
/// measurement. Version 3 ends with the digests. What is kept as text can gain keys within a version.
type Version1 = (String, String, checkpoint_v1::State);
type Version2 = (String, String, checkpoint_v2::State, String);
type Version3 = (String, String, State, String, BTreeMap<String, String>);

impl Checkpoint {
    pub const fn new(config: Config, state: State) -> Self {
        Self {
            config,
            history: Vec::new(),
            metrics_lines: String::new(),
            untrained: None,
            opponents_models: BTreeMap::new(),
            state,
        }
    }

    /// This run under a config that was given again, unless that would mix two experiments.
    pub fn going_on_with(mut self, mut config: Config) -> Result<Self> {
        if !config.train.start_from.is_empty() {
            // The parent may be gone by now, and its shape is here.
            self.config.network = self.state.learner.weights.shape.clone();
            config.network = self.config.network.clone();
        }
        config.require_resumable(&self.config)?;
        Ok(Self { config, ..self })
    }

    /// Returns a warning for each model that is not the one that the run has been meeting.
    pub fn note_opponents_models(&mut self) -> Result<Vec<String>> {
        let earlier =
            std::mem::replace(&mut self.opponents_models, self.config.opponents_models()?);
        let replaced = earlier.iter().filter(|&(name, digest)| {
            self.opponents_models.get(name).is_some_and(|now| now != digest)
        });
        let warning = |(name, _)| {
            format!(
                "the opponent's model `{name}` has changed since the last checkpoint, and the run \
                 goes on against the new one; put the old one back to keep like with like"
            )
        };
        Ok(replaced.map(warning).collect())
    }

    pub fn record(&mut self, metrics: Metrics) {
        self.metrics_lines.extend(serde_json::to_string(&metrics).map(|line| line + "\n"));
        self.history.push(metrics);
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let untrained = serde_json::json!(self.untrained).to_string();
        FORMAT.seal(&(
            self.config.to_toml()?,
            &self.metrics_lines,
            &self.state,
            untrained,
            &self.opponents_models,
        ))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (config, metrics_lines, state, untrained, opponents_models): Version3 = match FORMAT
            .unseal(bytes)?
        {
            (1, payload) => {
                let (config, metrics_lines, state): Version1 = FORMAT.decode(payload)?;
                (
                    config,
                    metrics_lines,
                    checkpoint_v2::State::from(state).into(),
                    "null".into(),
                    BTreeMap::new(),
                )
            }
            (2, payload) => {
                let (config, metrics_lines, state, untrained): Version2 = FORMAT.decode(payload)?;
                (config, metrics_lines, state.into(), untrained, BTreeMap::new())
            }
            (_, payload) => FORMAT.decode(payload)?,
        };
        let config = Config::read(&config_file::parse_strictly(&config, "its config")?)?;
        let damaged = |cause| bad_input!("its metrics are damaged: {cause}");
        let history: Result<Vec<Metrics>, _> =
            metrics_lines.lines().map(serde_json::from_str).collect();
        let (history, untrained) =
            (history.map_err(damaged)?, serde_json::from_str(&untrained).map_err(damaged)?);
        require!(history.len() == state.training.iterations as usize, "its metrics are incomplete");
        state.check(&config)?;
        Ok(Self { config, history, metrics_lines, untrained, opponents_models, state })
    }

    /// Every measurement so far, from the untrained network on, and the run's end in any case.
    pub fn milestones(&self) -> Vec<Milestone> {
        let start = |measured| Milestone { iteration: 0, samples: 0, seconds: 0.0, measured };
        let (mut all, mut seconds) = (Vec::from_iter(self.untrained.clone().map(start)), 0.0);
        for metrics in &self.history {
            seconds += metrics.timing.seconds;
            if metrics.evaluation.is_some() || metrics.iteration == self.config.train.iterations {
                let (iteration, samples, measured) =
                    (metrics.iteration, metrics.samples, metrics.measurement());
                all.push(Milestone { iteration, samples, seconds, measured });
            }
        }
        all
    }

    pub fn is_finished(&self) -> bool {
        self.state.training.iterations >= self.config.train.iterations
    }

    /// The first iteration makes the folder a run, and any that was measured may be its best.
    pub fn is_due_for_saving(&self) -> bool {
        let iteration = self.state.training.iterations;
        iteration == 1
            || iteration.is_multiple_of(self.config.train.save_every)
            || self.history.last().is_some_and(|last| last.evaluation.is_some())
            || self.is_finished()
    }

    /// The iteration that scored most in the match that the run follows, the later of equals; else the last. Two
    /// imagined losses keep a lucky short match from outranking a long one.
    pub fn best_iteration(&self) -> u32 {
        let cautious =
            |score: &Score| score.points() * share(score.played_out(), score.played_out() + 2);
        let points = |metrics: &Metrics| {
            match self.config.evaluation.openings {
                Followed::Start => &metrics.evaluation,
                Followed::Balanced => &metrics.balanced,
            }
            .as_ref()
            .map_or(-1.0, |e| cautious(&e.as_tigers) + cautious(&e.as_children))
        };
        let best = self.history.iter().max_by(|a, b| points(a).total_cmp(&points(b)));
        best.map_or(0, |metrics| metrics.iteration)
    }
}
