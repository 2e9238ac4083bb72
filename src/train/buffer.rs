//! The newest positions with their targets, which the learner draws from.

use std::collections::VecDeque;

use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::variants::Variant;
use crate::engine::game::{MAX_MOVES, Move, Position, Rules, Value};
use crate::engine::random::Random;

/// A position with its targets.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub position: Position,
    pub value: Value,
    /// Most have none, since a policy costs several times as much to learn as a value.
    pub policy: Option<Policy>,
    /// None under the run's own rules.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<Variant>,
}

/// A byte for each legal move in turn, the likeliest being 255. It comes in two halves because serde
/// stops at arrays of 32.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Policy([[u8; MAX_MOVES / 2]; 2]);

impl Policy {
    pub fn new(shares: &[f32; MAX_MOVES]) -> Self {
        let scale = 255.0 / shares.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let byte = |index: usize| (shares[index] * scale + 0.5) as u8;
        Self([0, MAX_MOVES / 2].map(|first| std::array::from_fn(|index| byte(first + index))))
    }

    pub fn is_empty(&self) -> bool {
        self.0.as_flattened().iter().all(|&weight| weight == 0)
    }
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

    /// Each legal move of [`Self::position`] with its target probability; none without a policy.
    pub fn policy(&self, own: &Rules) -> impl Iterator<Item = (Move, f32)> {
        let weights = self.sample.policy.as_ref().map_or(&[][..], |policy| policy.0.as_flattened());
        let total = weights.iter().map(|&weight| u32::from(weight)).sum::<u32>().max(1) as f32;
        self.sample
            .position
            .moves(&own.in_variant(self.sample.variant))
            .into_iter()
            .zip(weights)
            .map(move |(legal, &weight)| {
                (if self.mirrored { legal.mirrored() } else { legal }, f32::from(weight) / total)
            })
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Buffer(VecDeque<Sample>);

impl Buffer {
    /// Adds samples, forgetting the oldest beyond `window`.
    pub fn extend(&mut self, samples: &[Sample], window: usize) {
        let samples = &samples[samples.len().saturating_sub(window)..];
        self.0.drain(..(self.0.len() + samples.len()).saturating_sub(window));
        self.0.extend(samples);
    }

    pub fn samples(&self) -> impl ExactSizeIterator<Item = &Sample> {
        self.0.iter()
    }

    /// So many examples in random order, unless the buffer is empty. No sample comes twice before
    /// every one has come once.
    pub fn draw(&self, count: usize, random: &mut Random) -> Vec<Example<'_>> {
        let (mut samples, mut examples) = (Vec::from_iter(&self.0), Vec::with_capacity(count));
        while examples.len() < count && !samples.is_empty() {
            let drawn = samples.partial_shuffle(random, count - examples.len()).0.iter();
            examples.extend(drawn.map(|&sample| Example { sample, mirrored: random.random() }));
        }
        examples
    }
}
