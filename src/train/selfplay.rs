//! The network against itself, in many games at once.

use std::iter::Sum;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Config;
use super::replay::Sample;
use super::starts::Archive;
use super::targets::Ply;
use crate::game::{Game, Outcome, Position, Side};
use crate::net::Engine;
use crate::random::{Purpose, Random, stream};
use crate::search::{Finding, Root, Search};
use crate::settings::section;
use crate::{Result, Stop};

section! {
    SelfPlaySettings in "selfplay" {
        /// The games in flight. One that ends is replaced at once.
        games: usize = 1024, 1..=1_000_000;
        /// The moves that each of them makes in an iteration.
        moves: usize = 64, 1..=100_000;
        /// The games that share each call to the network.
        batch: usize = 64, 1..=65_536;
        /// The share of moves that are random, so that the network also meets the positions
        /// that mistakes lead to.
        random_moves: f32 = 0.02, 0.0..=1.0;
    }
}

/// A place where one game after another is played, from a random stream of its own.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Slot {
    pub game: Game,
    pub plies: Vec<Ply>,
    cut_off: usize,
    random: Random,
}

/// How self-play games ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Endings {
    pub tigers: usize,
    pub children: usize,
    pub repetitions: usize,
    pub move_limits: usize,
    pub cut_off: usize,
}

/// What a stretch of self-play yields.
#[derive(Debug, Default)]
pub struct Harvest {
    pub samples: Vec<Sample>,
    pub surprises: Vec<Position>,
    endings: Vec<Option<Outcome>>,
    pub simulations: u64,
    /// The simulations that needed the network.
    pub evaluations: u64,
}

/// What all games share during one iteration.
pub struct SelfPlay<'a> {
    pub config: &'a Config,
    pub engine: &'a Engine,
    pub archive: &'a Archive,
    /// The prior's present share of value targets.
    pub prior: f32,
}

impl Slot {
    pub fn all(config: &Config) -> Vec<Self> {
        let streams = (0..config.selfplay.games as u64)
            .map(|index| stream(config.train.seed, Purpose::SelfPlay, index));
        streams.map(|random| Self::new(config, &Archive::default(), random)).collect()
    }

    fn new(config: &Config, archive: &Archive, mut random: Random) -> Self {
        let (position, cut_off) = config.starts.draw(&config.rules, archive, &mut random);
        Self { game: Game::starting_at(config.rules, position), plies: Vec::new(), cut_off, random }
    }
}

impl SelfPlay<'_> {
    /// Advances every slot by `selfplay.moves`. Batches are fixed and their harvests are joined
    /// in order, so the result is the same on any number of threads.
    pub fn run(&self, slots: &mut [Slot], stop: &Stop) -> Result<Harvest> {
        let batches = slots.par_chunks_mut(self.config.selfplay.batch).with_max_len(1);
        let harvests: Vec<Harvest> =
            batches.map(|batch| self.run_batch(batch, stop)).collect::<Result<_>>()?;
        Ok(harvests.into_iter().sum())
    }

    fn run_batch(&self, slots: &mut [Slot], stop: &Stop) -> Result<Harvest> {
        let mut search = Search::new(self.engine.evaluator());
        let mut harvest = Harvest::default();
        for _ in 0..self.config.selfplay.moves {
            let roots = slots.iter_mut().map(|Slot { game, random, .. }| Root {
                moves: game.position().moves(game.rules()),
                game,
                noise: Some(random),
            });
            let findings = search.run(&mut roots.collect::<Vec<_>>(), &self.config.search, stop)?;
            for (slot, finding) in slots.iter_mut().zip(&findings) {
                self.play(slot, finding);
                let outcome = slot.game.outcome();
                if outcome.is_some() || slot.plies.len() >= slot.cut_off {
                    self.finish(slot, outcome, &mut harvest);
                }
            }
        }
        Ok(Harvest { simulations: search.simulations, evaluations: search.evaluations, ..harvest })
    }

    fn play(&self, Slot { game, plies, random, .. }: &mut Slot, finding: &Finding) {
        let position = game.position();
        let explores = random.random::<f32>() < self.config.selfplay.random_moves;
        let detour =
            explores.then(|| position.moves(game.rules()).choose(random).copied()).flatten();
        let sample = Sample::new(position, finding.value, &finding.policy);
        plies.push(Ply { sample, estimate: finding.estimate, explored: detour.is_some() });
        game.play(detour.unwrap_or(finding.chosen));
    }

    fn finish(&self, slot: &mut Slot, outcome: Option<Outcome>, harvest: &mut Harvest) {
        let Config { rules, targets, search, .. } = self.config;
        targets.assign(&mut slot.plies, outcome, rules, search.discount, self.prior);
        for Ply { sample, estimate, .. } in &slot.plies {
            let surprise = (sample.value.0 - estimate.0).powi(2);
            harvest
                .surprises
                .extend((slot.random.random::<f32>() < 4.0 * surprise).then_some(sample.position));
            harvest.samples.push(*sample);
        }
        harvest.endings.push(outcome);
        *slot = Slot::new(self.config, self.archive, slot.random.clone());
    }
}

impl Harvest {
    pub fn endings(&self) -> Endings {
        let count = |ending| self.endings.iter().filter(|&&outcome| outcome == ending).count();
        Endings {
            tigers: count(Some(Outcome::Win(Side::Tigers))),
            children: count(Some(Outcome::Win(Side::Children))),
            repetitions: count(Some(Outcome::Repetition)),
            move_limits: count(Some(Outcome::MoveLimit)),
            cut_off: count(None),
        }
    }
}

impl Sum for Harvest {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |mut all, part| {
            all.samples.extend(part.samples);
            all.surprises.extend(part.surprises);
            all.endings.extend(part.endings);
            all.simulations += part.simulations;
            all.evaluations += part.evaluations;
            all
        })
    }
}

impl Endings {
    pub const fn total(&self) -> usize {
        self.tigers + self.children + self.repetitions + self.move_limits + self.cut_off
    }
}
