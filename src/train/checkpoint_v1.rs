//! The state as version 1 checkpoints hold it. postcard goes by position, so these never change.

use serde::Deserialize;

use super::checkpoint_v2::{self, Weights};
use super::learner::Moments;
use super::replay::Replay;
use super::selfplay::Slot;
use super::starts::Archive;
use super::targets::Ply;
use crate::engine::game::Game;
use crate::engine::net::{EarlierHeads, Features, Matrix, Training};
use crate::engine::random::Random;

#[derive(Deserialize)]
pub struct State {
    planned_iterations: u32,
    training: Training,
    width: usize,
    blocks: usize,
    matrices: Vec<Matrix>,
    steps: u64,
    moments: Vec<Moments>,
    random: Random,
    replay: Replay,
    archive: Archive,
    /// Each game, its plies, where it is cut off, and its random stream.
    slots: Vec<(Game, Vec<Ply>, usize, Random)>,
}

impl From<State> for checkpoint_v2::State {
    fn from(old: State) -> Self {
        let State { width, blocks, matrices, .. } = old;
        let (features, heads) = (Features::Board, EarlierHeads::SoftmaxDifference);
        let slot =
            |(game, plies, cut_off, random)| Slot { game, plies, cut_off, random, opponent: None };
        Self {
            planned_iterations: old.planned_iterations,
            training: old.training,
            weights: Weights { width, blocks, features, heads, matrices },
            steps: old.steps,
            moments: old.moments,
            random: old.random,
            replay: old.replay,
            archive: old.archive,
            slots: old.slots.into_iter().map(slot).collect(),
            earlier: Vec::new(),
        }
    }
}
