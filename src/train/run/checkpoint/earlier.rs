//! Checkpoints of versions 1 to 4. The weights, the counters, the positions and the measurements carry
//! over. The optimiser's moments and any games in flight belonged to another recipe, and are passed over.
//! Versions 1 to 3 are postcard, which goes by position, so their types never change.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{Checkpoint, FORMAT};
use crate::Result;
use crate::engine::error::bad_input;
use crate::engine::game::{Game, Position, Side, Value};
use crate::engine::net::earlier::{FeaturesV4, HeadsV3, ShapeV3, ShapeV4, ValueHeadV3};
use crate::engine::net::{Matrix, Training, ValueScale, Weights};
use crate::engine::random::Random;

use crate::train::Config;
use crate::train::learner::ReplayBuffer;
use crate::train::sample::{Policy, Sample};
use crate::train::selfplay::priorities::{self, Priorities};
use crate::train::state::State;

#[derive(Deserialize)]
struct StateV4 {
    training: Training,
    learner: LearnerV4,
    averaged: WeightsV4,
    buffer: ReplayBuffer,
    surprises: Priorities,
}

#[derive(Deserialize)]
struct LearnerV4 {
    steps: u64,
}

#[derive(Deserialize)]
struct WeightsV4 {
    shape: ShapeV4,
    meaning: ValueScale,
    matrices: Vec<Matrix>,
}

/// The seed, the iterations, the samples and the simulations.
type Counters = (u64, u32, u64, u64);
/// The config's TOML, the metrics' lines, the planned iterations, the counters, the weights, the steps,
/// the moments, the learner's random stream, the replay window and the archive.
type Start<W> = (
    String,
    String,
    u32,
    Counters,
    W,
    u64,
    Vec<(u32, Vec<Matrix>)>,
    Random,
    Vec<EarlierSample>,
    Vec<Position>,
);
type EarlierSample = (Position, Value, Policy);
/// From version 2: the games in flight, the earlier networks, and the untrained measurement's JSON.
type Rest<W> = (
    Vec<(Game, Vec<(EarlierSample, Value, u8)>, usize, Random, Option<(Side, usize)>)>,
    Vec<W>,
    String,
);

/// Width, blocks and matrices.
type WeightsV1 = (usize, usize, Vec<Matrix>);
type WeightsV2 = (usize, usize, FeaturesV4, ValueHeadV3, Vec<Matrix>);
/// The shape and the heads are JSON.
type WeightsV3 = (String, String, Vec<Matrix>);

pub fn read(version: u32, payload: &[u8]) -> Result<Checkpoint> {
    let shape = |width, blocks, features| ShapeV3 { width, blocks, features, ..ShapeV3::default() };
    match version {
        1 => {
            let convert = |(width, blocks, matrices): WeightsV1| {
                shape(width, blocks, FeaturesV4::Board)
                    .weights(ValueHeadV3::SoftmaxDifference, matrices)
            };
            upgrade(FORMAT.decode(payload)?, "null", BTreeMap::new(), convert)
        }
        2 => {
            let (start, (.., untrained)): (_, Rest<WeightsV2>) = FORMAT.decode(payload)?;
            let convert = |(width, blocks, features, value, matrices): WeightsV2| {
                shape(width, blocks, features).weights(value, matrices)
            };
            upgrade(start, &untrained, BTreeMap::new(), convert)
        }
        3 => {
            let (start, (.., untrained), digests): (_, Rest<WeightsV3>, _) =
                FORMAT.decode(payload)?;
            upgrade(start, &untrained, digests, |(shape, heads, matrices): WeightsV3| {
                let heads: HeadsV3 = from_json(&heads).ok()?;
                from_json::<ShapeV3>(&shape).ok()?.weights(heads.value, matrices)
            })
        }
        _ => upgrade_version_4(FORMAT.decode_named(payload)?),
    }
}

fn damaged_network() -> crate::Error {
    bad_input!("this checkpoint's network is damaged")
}

fn upgrade_version_4(stored: Checkpoint<StateV4>) -> Result<Checkpoint> {
    let Checkpoint { is_finished, metrics_lines, untrained, opponents_models, .. } = stored;
    let StateV4 { training, learner, averaged, buffer, surprises } = stored.state;
    let weights = averaged.shape.weights(averaged.meaning, averaged.matrices);
    let mut state = State::new(weights.ok_or_else(damaged_network)?, training.seed);
    (state.training, state.learner.steps) = (training, learner.steps);
    (state.replay_buffer, state.priorities) = (buffer, surprises);
    let new = Checkpoint::new(stored.config, state);
    Ok(Checkpoint { is_finished, metrics_lines, untrained, opponents_models, ..new })
}

fn upgrade<W>(
    (config, metrics_lines, _, counters, weights, steps, _, _, replay, archive): Start<W>,
    untrained: &str,
    opponents_models: BTreeMap<String, String>,
    convert: impl FnOnce(W) -> Option<Weights>,
) -> Result<Checkpoint> {
    let (seed, iterations, samples, simulations) = counters;
    let settings = Config::from_toml(&config, "its config")?;
    let is_finished = iterations >= settings.nominal_iterations();
    let mut state = State::new(convert(weights).ok_or_else(damaged_network)?, seed);
    state.training = Training { seed, iterations, samples, searched_samples: 0, simulations };
    (state.learner.steps, state.average.scale.discount) = (steps, settings.value_scale().discount);
    // Those without a policy were for a second value, which no network has any more.
    let samples = replay.into_iter().filter(|(.., policy)| !policy.is_empty());
    let samples = samples.map(|(position, value, policy)| Sample {
        position,
        value,
        policy: Some(policy),
        variant: None,
    });
    state.replay_buffer.extend(&Vec::from_iter(samples), usize::MAX);
    let archive = Vec::from_iter(archive.into_iter().map(|at| priorities::Start(at, None)));
    state.priorities.update(&[], &archive, &settings.starts);
    let (new, untrained) = (Checkpoint::new(settings, state), from_json(untrained)?);
    Ok(Checkpoint { is_finished, metrics_lines, untrained, opponents_models, ..new })
}

fn from_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| bad_input!("this checkpoint is damaged: {cause}"))
}
