//! Prioritised restart states: where the network has lately had large TD errors. Games begin there, so
//! a run finds the hard positions of its rules without being told.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::returns::Ply;
use crate::engine::game::{Position, Value};
use crate::engine::net::ValueScale;
use crate::engine::net::features::COUNTS;
use crate::engine::random::Random;
use crate::train::config::StartSettings;
use crate::train::sample::Sample;
use crate::train::variants::Variant;

/// A position that is not over, and the rules of its game.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Start(pub Position, pub Option<Variant>);

/// Those under the run's own rules are kept apart, so that other rules cannot crowd them out.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Priorities {
    own: RecentErrors,
    varied: RecentErrors,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct RecentErrors {
    /// The positions at which they arose.
    #[serde(rename = "archive")]
    restart_states: VecDeque<Start>,
    /// For each number of children, its even stage and its odd one.
    stages: [[StageCounts; 2]; COUNTS],
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct StageCounts {
    positions: f32,
    #[serde(alias = "surprises")]
    errors: f32,
}

/// The position of a game whose return was furthest from the Q-value of the move that led to it, if that
/// was far. One for each game keeps the restart states from filling with the offspring of a single position.
pub fn greatest_td_error(
    plies: &[Ply],
    returns: &[Value],
    scale: ValueScale,
    settings: &StartSettings,
) -> Option<Position> {
    // This runs from a loss to a win, and changes most where a draw turns into either.
    let squashed = |Value(value): Value| value / (value.abs() + settings.td_error_scale);
    let errors = plies.windows(2).zip(returns.iter().skip(1)).map(|(pair, &value)| {
        let target = pair[0].q_given(&pair[1].position, value, scale);
        ((squashed(target) - squashed(pair[0].played)).abs(), pair[1].position)
    });
    let (error, position) = errors.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (error > settings.td_error_threshold).then_some(position)
}

impl Priorities {
    pub const fn under(&self, variant: Option<Variant>) -> &RecentErrors {
        if variant.is_some() { &self.varied } else { &self.own }
    }

    const fn under_mut(&mut self, variant: Option<Variant>) -> &mut RecentErrors {
        if variant.is_some() { &mut self.varied } else { &mut self.own }
    }

    /// Takes in a round: its samples, and those of their positions that had a large TD error.
    pub fn update(&mut self, samples: &[Sample], restarts: &[Start], settings: &StartSettings) {
        for recent in [&mut self.own, &mut self.varied] {
            for StageCounts { positions, errors } in recent.stages.as_flattened_mut() {
                (*positions, *errors) =
                    (settings.stage_decay * *positions, settings.stage_decay * *errors);
            }
        }
        for sample in samples {
            self.under_mut(sample.variant).counts_of(&sample.position).positions += 1.0;
        }
        for &start @ Start(position, variant) in restarts {
            let recent = self.under_mut(variant);
            recent.counts_of(&position).errors += 1.0;
            let states = &mut recent.restart_states;
            states.push_back(start);
            states.drain(..states.len().saturating_sub(settings.archive_size));
        }
    }

    pub fn starts(&self) -> impl Iterator<Item = &Start> {
        self.own.restart_states.iter().chain(&self.varied.restart_states)
    }
}

impl RecentErrors {
    fn counts_of(&mut self, position: &Position) -> &mut StageCounts {
        &mut self.stages[usize::from(position.child_count())][usize::from(position.is_odd())]
    }

    pub fn restart_state(&self, random: &mut Random) -> Option<Start> {
        let states = &self.restart_states;
        states.get(random.random_range(0..states.len().max(1))).copied()
    }

    /// A number of children and whether the position is odd, drawn in proportion to each stage's large TD
    /// errors for a position played.
    pub fn stage(
        &self,
        children: RangeInclusive<u8>,
        settings: &StartSettings,
        random: &mut Random,
    ) -> Option<(u8, bool)> {
        let weight = |&(children, is_odd): &(u8, bool)| {
            let StageCounts { positions, errors } =
                self.stages[usize::from(children)][usize::from(is_odd)];
            (errors + 1.0) / (positions + settings.stage_prior) + settings.stage_floor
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
