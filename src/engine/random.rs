//! Independent random streams from one seed.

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
    Trial = 7,
}

pub fn stream(seed: u64, purpose: Purpose, index: u64) -> Random {
    let scramble = |value: u64| Random::seed_from_u64(value).random::<u64>();
    Random::seed_from_u64(scramble(scramble(seed) ^ purpose as u64) ^ index)
}
