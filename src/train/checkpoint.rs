//! A run at the end of an iteration, as one checksummed record.

use serde::{Deserialize, Serialize};

use super::{Config, Metrics, State, checkpoint_v1};
use crate::arena::Score;
use crate::arena::interval::share;
use crate::error::{bad_input, require};
use crate::files::sealed::Format;
use crate::{Result, config_file};

pub const FORMAT: Format = Format { name: "checkpoint", magic: *b"LAOHUCKP", version: 2 };

pub struct Checkpoint {
    pub config: Config,
    pub history: Vec<Metrics>,
    pub state: State,
}

/// The config and the metrics are kept as text, so that they can gain keys within a version.
#[derive(Serialize, Deserialize)]
struct Stored<S> {
    config: String,
    history: String,
    state: S,
}

impl Checkpoint {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        FORMAT.seal(&Stored {
            config: self.config.to_toml()?,
            history: self.metrics_lines(),
            state: &self.state,
        })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Stored { config, history, state } = match FORMAT.unseal(bytes)? {
            (1, payload) => {
                let Stored::<checkpoint_v1::State> { config, history, state } = FORMAT.decode(payload)?;
                Stored { config, history, state: State::from(state) }
            }
            (_, payload) => FORMAT.decode(payload)?,
        };
        let config = Config::read(&config_file::parse_strictly(&config, "its config")?)?;
        let history =
            history.lines().map(serde_json::from_str).collect::<Result<Vec<Metrics>, _>>();
        let history = history.map_err(|cause| bad_input!("its metrics are damaged: {cause}"))?;
        require!(history.len() == state.training.iterations as usize, "its metrics are incomplete");
        state.check(&config)?;
        Ok(Self { config, history, state })
    }

    /// The text of `metrics.jsonl`.
    pub fn metrics_lines(&self) -> String {
        self.history.iter().flat_map(serde_json::to_string).map(|line| line + "\n").collect()
    }

    /// The iteration that scored most in its evaluation, the later of equals; else the last. Two
    /// imagined losses keep a lucky short match from outranking a long one.
    pub fn best_iteration(&self) -> u32 {
        let cautious = |score: &Score| score.points() * share(score.games, score.games + 2);
        let points = |metrics: &Metrics| {
            metrics
                .evaluation
                .as_ref()
                .map_or(-1.0, |e| cautious(&e.as_tigers) + cautious(&e.as_children))
        };
        let best = self.history.iter().max_by(|a, b| points(a).total_cmp(&points(b)));
        best.map_or(0, |metrics| metrics.iteration)
    }
}
