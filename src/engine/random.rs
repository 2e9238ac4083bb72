//! Independent random streams from one seed.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// Named, unlike rand's `SmallRng`, so that it is the same everywhere and can be stored.
pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// What a stream is for. Streams with different purposes or indices are unrelated.
#[derive(Debug, Clone, Copy)]
pub enum Purpose {
    Weights = 1,
    SelfPlay = 2,
    Learner = 3,
    Opening = 4,
    Match = 5,
    Analysis = 6,
    Calibration = 7,
}

pub fn stream(seed: u64, purpose: Purpose, index: u64) -> Random {
    let scramble = |value: u64| Random::seed_from_u64(value).random::<u64>();
    Random::seed_from_u64(scramble(scramble(seed) ^ purpose as u64) ^ index)
}

/// One of the items, of which there must be one.
pub fn any_of<T: Copy>(items: &[T], random: &mut Random) -> T {
    *items.choose(random).expect("there is something to choose")
}

/// An index drawn from the softmax of the logits at a temperature. At 0 it is the first highest.
pub fn sample_softmax(
    logits: impl IntoIterator<Item = f32>,
    temperature: f32,
    random: &mut Random,
) -> usize {
    let mut gumbel = || -libm::logf(-libm::logf(random.random::<f32>().max(1e-10)));
    let mut best = (0, f32::NEG_INFINITY);
    for (index, logit) in logits.into_iter().enumerate() {
        let score = logit + if temperature > 0.0 { temperature * gumbel() } else { 0.0 };
        if score > best.1 {
            best = (index, score);
        }
    }
    best.0
}
