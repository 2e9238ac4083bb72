//! The state as version 1 checkpoints hold it. postcard goes by position, so these never change.

use serde::Deserialize;

use super::learner::Learner;
use super::opponents::Earlier;
use super::optimiser::Optimiser;
use super::replay::Replay;
use super::selfplay::Slot;
use super::starts::Archive;
use super::targets::Ply;
use crate::engine::game::Game;
use crate::engine::net::{Features, Matrix, Shape, Training, ValueHead, Weights};
use crate::engine::random::Random;

#[derive(Deserialize)]
pub struct State {
    planned_iterations: u32,
    training: Training,
    width: usize,
    blocks: usize,
    matrices: Vec<Matrix>,
    steps: u64,
    optimisers: Vec<Optimiser>,
    random: Random,
    replay: Replay,
    archive: Archive,
    /// Each game, its plies, where it is cut off, and its random stream.
    slots: Vec<(Game, Vec<Ply>, usize, Random)>,
}

impl From<State> for super::State {
    fn from(old: State) -> Self {
        let shape = Shape { width: old.width, blocks: old.blocks, features: Features::Board };
        let weights = Weights { shape, head: ValueHead::SoftmaxDifference, matrices: old.matrices };
        let slot =
            |(game, plies, cut_off, random)| Slot { game, plies, cut_off, random, opponent: None };
        Self {
            planned_iterations: old.planned_iterations,
            training: old.training,
            learner: Learner {
                weights,
                steps: old.steps,
                optimisers: old.optimisers,
                random: old.random,
            },
            replay: old.replay,
            archive: old.archive,
            slots: old.slots.into_iter().map(slot).collect(),
            earlier: Earlier::default(),
        }
    }
}
