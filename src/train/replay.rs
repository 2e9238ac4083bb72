//! The window of recent positions that the learner draws from.

use std::collections::VecDeque;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::engine::game::{MAX_MOVES, Move, Position, Rules, Value};
use crate::engine::random::Random;

/// A position with its targets.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub position: Position,
    pub value: Value,
    /// A byte for each legal move in turn, the likeliest being 255. It comes in two halves
    /// because serde stops at arrays of 32.
    policy: [[u8; MAX_MOVES / 2]; 2],
}

impl Sample {
    pub fn new(position: Position, value: Value, policy: &[f32; MAX_MOVES]) -> Self {
        let scale = 255.0 / policy.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let byte = |index: usize| (policy[index] * scale + 0.5) as u8;
        let policy =
            [0, MAX_MOVES / 2].map(|first| std::array::from_fn(|index| byte(first + index)));
        Self { position, value, policy }
    }

    /// A target for the practical value, which is told by its having no policy.
    pub const fn practical(position: Position, value: Value) -> Self {
        Self { position, value, policy: [[0; MAX_MOVES / 2]; 2] }
    }

    pub fn is_practical(&self) -> bool {
        self.policy.as_flattened().iter().all(|&weight| weight == 0)
    }
}

/// A position with a target for its value alone.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ValueSample {
    pub position: Position,
    pub value: Value,
}

/// A sample as the learner is shown it: as it was played, or in the mirror.
#[derive(Debug, Clone, Copy)]
pub struct Example<'a> {
    pub sample: &'a Sample,
    pub mirrored: bool,
}

impl Example<'_> {
    pub fn position(&self) -> Position {
        if self.mirrored { self.sample.position.mirrored() } else { self.sample.position }
    }

    /// Each legal move of [`Self::position`] with its target probability.
    pub fn policy(&self, rules: &Rules) -> impl Iterator<Item = (Move, f32)> {
        let weights = self.sample.policy.as_flattened();
        let total = weights.iter().map(|&weight| u32::from(weight)).sum::<u32>().max(1) as f32;
        self.sample.position.moves(rules).into_iter().zip(weights).map(move |(legal, &weight)| {
            (if self.mirrored { legal.mirrored() } else { legal }, f32::from(weight) / total)
        })
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Replay(VecDeque<Sample>);

impl Replay {
    /// Adds samples, forgetting the oldest beyond `window`.
    pub fn extend(&mut self, samples: &[Sample], window: usize) {
        let samples = &samples[samples.len().saturating_sub(window)..];
        self.0.drain(..(self.0.len() + samples.len()).saturating_sub(window));
        self.0.reserve_exact(window - self.0.len());
        self.0.extend(samples);
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.0.iter()
    }

    /// The window must not be empty.
    pub fn draw(&self, mirror: bool, random: &mut Random) -> Example<'_> {
        Example {
            sample: &self.0[random.random_range(0..self.0.len())],
            mirrored: mirror && random.random(),
        }
    }
}
