//! The newest samples, which the learner draws from.

use std::collections::VecDeque;

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::engine::random::Random;
use crate::train::sample::Sample;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ReplayBuffer(VecDeque<Sample>);

impl ReplayBuffer {
    /// Adds samples, forgetting the oldest beyond `capacity`.
    pub fn extend(&mut self, samples: &[Sample], capacity: usize) {
        let samples = &samples[samples.len().saturating_sub(capacity)..];
        self.0.drain(..(self.0.len() + samples.len()).saturating_sub(capacity));
        self.0.extend(samples);
    }

    pub fn samples(&self) -> impl ExactSizeIterator<Item = &Sample> {
        self.0.iter()
    }

    /// So many samples in random order, unless the buffer is empty. None comes twice before every one
    /// has come once.
    pub fn draw(&self, count: usize, random: &mut Random) -> Vec<&Sample> {
        let (mut all, mut drawn) = (Vec::from_iter(&self.0), Vec::with_capacity(count));
        while drawn.len() < count && !all.is_empty() {
            drawn.extend(all.partial_shuffle(random, count - drawn.len()).0.iter());
        }
        drawn
    }
}
