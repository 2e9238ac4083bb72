//! A run at the end of an iteration, as one checksummed record that names its fields.

mod earlier;

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::Result;
use crate::engine::agent::Kind;
use crate::engine::error::{bad_input, require};
use crate::storage::files;
use crate::storage::files::sealed::Format;
use crate::train::metrics::{Measurement, Milestone};
use crate::train::state::State;
use crate::train::{Config, Metrics};

pub const FORMAT: Format = Format { name: "checkpoint", magic: *b"LAOHUCKP", version: 5 };

/// A field that is added needs a default, and no new version. Version 4 had another `State`.
#[derive(Serialize, Deserialize)]
pub struct Checkpoint<S = State> {
    #[serde(serialize_with = "write_config", deserialize_with = "read_config")]
    pub config: Config,
    /// It has used up its minutes or its iterations.
    pub is_finished: bool,
    /// The games and simulations with which the last iteration's closing matches were played in full.
    #[serde(default)]
    pub closed_with: Option<(usize, u32)>,
    /// What `config.toml` was to hold before the settings last changed, and may hold still.
    #[serde(default)]
    pub former_config: Option<String>,
    /// That of the format which it was read from. An earlier one also means an earlier recipe.
    #[serde(skip)]
    pub version: u32,
    #[serde(skip)]
    pub history: Vec<Metrics>,
    /// The text of `metrics.jsonl`. Lines stay as they were written, by whichever release.
    pub metrics_lines: String,
    /// Of the network before any training, where the run measures.
    pub untrained: Option<Measurement>,
    /// The digests of the models that it has been meeting.
    pub opponents_models: BTreeMap<String, String>,
    pub state: S,
}

fn write_config<S: Serializer>(config: &Config, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&config.to_toml().map_err(ser::Error::custom)?)
}

fn read_config<'de, D: Deserializer<'de>>(source: D) -> Result<Config, D::Error> {
    Config::from_toml(&String::deserialize(source)?, "its config").map_err(de::Error::custom)
}

impl Checkpoint {
    pub const fn new(config: Config, state: State) -> Self {
        Self {
            is_finished: false,
            closed_with: None,
            former_config: None,
            version: FORMAT.version,
            config,
            history: Vec::new(),
            metrics_lines: String::new(),
            untrained: None,
            opponents_models: BTreeMap::new(),
            state,
        }
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        FORMAT.seal_named(self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (version, payload) = FORMAT.unseal(bytes)?;
        let mut run: Self = match version {
            ..=4 => earlier::read(version, payload)?,
            _ => FORMAT.decode_named(payload)?,
        };
        let history: Result<_, _> = run.metrics_lines.lines().map(serde_json::from_str).collect();
        run.history = history.map_err(|cause| bad_input!("its metrics are damaged: {cause}"))?;
        require!(run.history.len() == run.iterations() as usize, "its metrics are incomplete");
        run.state.check(&run.config)?;
        // Earlier releases had no key for the layers.
        run.config.adopt_shape(&run.state.average.shape);
        Ok(Self { version, ..run })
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

    /// Takes the last iteration's record away, so that it can be recorded anew.
    pub fn unrecord(&mut self) -> Option<Metrics> {
        let last_line = self.metrics_lines.trim_end().rfind('\n').map_or(0, |end| end + 1);
        self.metrics_lines.truncate(last_line);
        self.history.pop()
    }

    pub const fn iterations(&self) -> u32 {
        self.state.training.iterations
    }

    pub fn seconds(&self) -> f64 {
        seconds(&self.history)
    }

    pub const fn is_of_an_earlier_recipe(&self) -> bool {
        self.version < FORMAT.version
    }

    /// What [`Self::closed_with`] is once the closing matches have been played in full.
    pub const fn closing_wanted(&self) -> (usize, u32) {
        (self.config.evaluation.final_games, self.config.evaluation.final_simulations)
    }

    /// The share of the run's length that its first iterations took.
    pub fn progress_at(&self, iteration: u32) -> f64 {
        match self.config.seconds() {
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
            config.set_iterations(config.train.iterations.unwrap_or(self.iterations()));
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
