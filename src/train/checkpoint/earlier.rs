//! Checkpoints of versions 1 to 3. They are postcard, which goes by position, so these types never
//! change. The weights, the counters, the positions and the measurements carry over. The optimiser's
//! moments and the games in flight belonged to another recipe, and are passed over.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

use super::{FORMAT, Record};
use crate::Result;
use crate::engine::error::bad_input;
use crate::engine::game::{Game, Position, Side, Value};
use crate::engine::net::earlier::{EarlierHeads, EarlierShape, EarlierValue};
use crate::engine::net::{Features, Matrix, Training, Weights};
use crate::engine::random::Random;
use crate::storage::config_file;
use crate::train::buffer::{Policy, Sample};
use crate::train::state::State;
use crate::train::{Config, starts};

/// The config's TOML, the metrics' lines, the planned iterations, the counters, the weights, the steps,
/// the moments, the learner's random stream, the replay window and the archive.
type Start<W> = (
    String,
    String,
    u32,
    Training,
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
type WeightsV2 = (usize, usize, Features, EarlierValue, Vec<Matrix>);
/// The shape and the heads are JSON.
type WeightsV3 = (String, String, Vec<Matrix>);

pub fn read(version: u32, payload: &[u8]) -> Result<Record<'static>> {
    let shape = |width, blocks, features| EarlierShape {
        width,
        blocks,
        features,
        ..EarlierShape::default()
    };
    match version {
        1 => upgrade(
            FORMAT.decode(payload)?,
            "null",
            BTreeMap::new(),
            |(width, blocks, matrices): WeightsV1| {
                shape(width, blocks, Features::Board)
                    .weights(EarlierValue::SoftmaxDifference, matrices)
            },
        ),
        2 => {
            let (start, (.., untrained)): (_, Rest<WeightsV2>) = FORMAT.decode(payload)?;
            upgrade(
                start,
                &untrained,
                BTreeMap::new(),
                |(width, blocks, features, value, matrices): WeightsV2| {
                    shape(width, blocks, features).weights(value, matrices)
                },
            )
        }
        _ => {
            let (start, (.., untrained), digests): (_, Rest<WeightsV3>, _) =
                FORMAT.decode(payload)?;
            upgrade(start, &untrained, digests, |(shape, heads, matrices): WeightsV3| {
                let heads: EarlierHeads = from_json(&heads).ok()?;
                from_json::<EarlierShape>(&shape).ok()?.weights(heads.value, matrices)
            })
        }
    }
}

fn upgrade<W>(
    (config, metrics_lines, _, training, weights, steps, _, _, replay, archive): Start<W>,
    untrained: &str,
    opponents_models: BTreeMap<String, String>,
    convert: impl FnOnce(W) -> Option<Weights>,
) -> Result<Record<'static>> {
    let weights =
        convert(weights).ok_or_else(|| bad_input!("this checkpoint's network is damaged"))?;
    let length =
        Config::read(&config_file::parse_strictly(&config, "its config")?)?.nominal_iterations();
    let is_finished = training.iterations >= length;
    let mut state = State::new(weights, training.seed);
    (state.training, state.learner.steps) = (training, steps);
    // Those without a policy were for a second value, which no network has any more.
    let samples = replay.into_iter().filter(|(.., policy)| !policy.is_empty());
    let samples = samples.map(|(position, value, policy)| Sample {
        position,
        value,
        policy: Some(policy),
        variant: None,
    });
    state.buffer.extend(&Vec::from_iter(samples), usize::MAX);
    state
        .surprises
        .note(&[], &Vec::from_iter(archive.into_iter().map(|at| starts::Start(at, None))));
    let (metrics_lines, untrained) = (Cow::Owned(metrics_lines), from_json(untrained)?);
    Ok(Record {
        config,
        is_finished,
        metrics_lines,
        untrained,
        opponents_models,
        state: Cow::Owned(state),
    })
}

fn from_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| bad_input!("this checkpoint is damaged: {cause}"))
}
