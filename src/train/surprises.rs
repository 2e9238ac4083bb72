//! Where the network has lately been wrong about who wins. Games begin there, so a run finds the hard
//! positions of its rules without being told.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::buffer::Sample;
use super::starts::Start;
use super::variants::Variant;
use crate::engine::game::Position;
use crate::engine::net::features::COUNTS;
use crate::engine::random::Random;

/// A value that is halfway between a draw and a win, by how much there is to learn.
const DOUBTFUL: f32 = 0.07;
const LEAST_SURPRISE: f32 = 0.3;
const ARCHIVE_SIZE: usize = 32_768;
/// The share of the counts that outlasts a round.
const MEMORY: f32 = 0.99;
/// A stage that has not been met counts as one surprise in so many positions.
const PRIOR: f32 = 10.0;
/// Added to each stage's share of surprises, so that one which is known well is not forgotten.
const UPKEEP: f32 = 0.002;

/// Those under the run's own rules are kept apart, so that other rules cannot crowd them out.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Surprises {
    own: Record,
    varied: Record,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Record {
    archive: VecDeque<Start>,
    /// For each number of children, its even stage and its odd one.
    stages: [[Stage; 2]; COUNTS],
}

/// Only a capture leads from one stage of a game to another.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Stage {
    positions: f32,
    surprises: f32,
}

/// The sample of a game that was furthest from what the move to it had promised, if that was far.
/// One for each game keeps the archive from filling with the offspring of a single position.
pub fn greatest(promised: impl Iterator<Item = (f32, Sample)>) -> Option<Start> {
    // This runs from a loss to a win, and changes most where a draw turns into either.
    let verdict = |value: f32| value / (value.abs() + DOUBTFUL);
    let errors = promised
        .map(|(promise, sample)| ((verdict(sample.value.0) - verdict(promise)).abs(), sample));
    let (error, sample) = errors.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (error > LEAST_SURPRISE).then_some(Start(sample.position, sample.variant))
}

impl Surprises {
    pub const fn under(&self, variant: Option<Variant>) -> &Record {
        if variant.is_some() { &self.varied } else { &self.own }
    }

    const fn under_mut(&mut self, variant: Option<Variant>) -> &mut Record {
        if variant.is_some() { &mut self.varied } else { &mut self.own }
    }

    /// Takes in a round: its samples, and the surprises among them.
    pub fn note(&mut self, samples: &[Sample], surprises: &[Start]) {
        for stage in [&mut self.own, &mut self.varied]
            .into_iter()
            .flat_map(|each| each.stages.as_flattened_mut())
        {
            (stage.positions, stage.surprises) =
                (MEMORY * stage.positions, MEMORY * stage.surprises);
        }
        for sample in samples {
            self.under_mut(sample.variant).stage_of(&sample.position).positions += 1.0;
        }
        for &start @ Start(position, variant) in surprises {
            let record = self.under_mut(variant);
            record.stage_of(&position).surprises += 1.0;
            if record.archive.len() >= ARCHIVE_SIZE {
                record.archive.pop_front();
            }
            record.archive.push_back(start);
        }
    }

    pub fn starts(&self) -> impl Iterator<Item = &Start> {
        self.own.archive.iter().chain(&self.varied.archive)
    }
}

impl Record {
    fn stage_of(&mut self, position: &Position) -> &mut Stage {
        &mut self.stages[usize::from(position.child_count())][usize::from(position.is_odd())]
    }

    pub fn archived(&self, random: &mut Random) -> Option<Start> {
        self.archive.get(random.random_range(0..self.archive.len().max(1))).copied()
    }

    /// A number of children and a parity, each as often as its positions are surprises.
    pub fn stage(&self, children: RangeInclusive<u8>, random: &mut Random) -> Option<(u8, bool)> {
        let weight = |&(children, is_odd): &(u8, bool)| {
            let Stage { positions, surprises } =
                self.stages[usize::from(children)][usize::from(is_odd)];
            (surprises + 1.0) / (positions + PRIOR) + UPKEEP
        };
        let mut stages = children.flat_map(|count| [(count, false), (count, true)]);
        let mut left =
            random.random::<f32>() * stages.clone().map(|stage| weight(&stage)).sum::<f32>();
        stages.find(|stage| {
            left -= weight(stage);
            left <= 0.0
        })
    }
}
