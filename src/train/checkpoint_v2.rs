//! The state as version 2 checkpoints hold it. postcard goes by position, so these never change.

use serde::Deserialize;

use super::learner::{Learner, Moments};
use super::opponents::Earlier;
use super::replay::Replay;
use super::selfplay::Slot;
use super::starts::Archive;
use crate::engine::net::{self, EarlierHeads, Features, Matrix, Shape, Training};
use crate::engine::random::Random;

#[derive(Deserialize)]
pub struct State {
    pub planned_iterations: u32,
    pub training: Training,
    pub weights: Weights,
    pub steps: u64,
    pub moments: Vec<Moments>,
    pub random: Random,
    pub replay: Replay,
    pub archive: Archive,
    pub slots: Vec<Slot>,
    pub earlier: Vec<Weights>,
}

#[derive(Deserialize)]
pub struct Weights {
    pub width: usize,
    pub blocks: usize,
    pub features: Features,
    pub heads: EarlierHeads,
    pub matrices: Vec<Matrix>,
}

impl From<Weights> for net::Weights {
    fn from(Weights { width, blocks, features, heads, matrices }: Weights) -> Self {
        let shape = Shape { width, blocks, features, ..Shape::default() };
        Self { shape, heads: heads.into(), matrices }
    }
}

impl From<State> for super::State {
    fn from(old: State) -> Self {
        let State { planned_iterations, training, steps, moments, random, .. } = old;
        Self {
            planned_iterations,
            training,
            learner: Learner { weights: old.weights.into(), steps, moments, random },
            replay: old.replay,
            archive: old.archive,
            slots: old.slots,
            earlier: Earlier(old.earlier.into_iter().map(Into::into).collect()),
        }
    }
}
