//! Where self-play games begin. Games from the real start alone would seldom see a trap.

use std::collections::VecDeque;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::phases::{AnyPhase, Phase};
use crate::engine::game::scatter::{near_trap, scattered, wander};
use crate::engine::game::{Position, Rules};
use crate::engine::options::{ListOf, OrEmpty, section};
use crate::engine::random::Random;

/// Under odd rules a kind of start may hardly exist, and the real one is then used.
const ATTEMPTS: usize = 200;

section! {
    /// The share of games for each kind of start. The rest begin as real games do.
    StartSettings in "starts" {
        scattered: f32 = 0.2, 0.0..=1.0;
        near_trap: f32 = 0.05, 0.0..=1.0;
        archived: f32 = 0.55, 0.0..=1.0;
        /// The real start, with fewer children.
        handicap: f32 = 0.03, 0.0..=1.0;
        /// The phases of scattered and near-trap starts, each entry as likely as the next. With
        /// none, every number of children is.
        phases: Vec<Phase> = Vec::new(), OrEmpty(ListOf(AnyPhase));
        /// Where scattered, near-trap and archived games are cut off.
        plies: usize = 40, 1..=100_000;
        archive_size: usize = 20_000, 1..=100_000_000;
        /// The most random moves played from an archived position, to visit its surroundings.
        archive_jitter: usize = 4, 0..=100;
    }
}

impl StartSettings {
    pub fn special_share(&self) -> f32 {
        self.scattered + self.near_trap + self.archived + self.handicap
    }

    /// A position that is not over, and the plies after which its game is cut off.
    pub fn draw(&self, rules: &Rules, archive: &Archive, random: &mut Random) -> (Position, usize) {
        let (roll, uncut) = (random.random::<f32>(), rules.max_plies as usize);
        let phase = self.phases.choose(random).copied();
        let narrowed = phase.map_or(*rules, |Phase { children, .. }| Rules {
            children,
            resign_below: children,
            ..*rules
        });
        let is_wanted = |position: &Position| phase.is_none_or(|phase| phase.includes(position));
        let attempt = |_| {
            let (position, plies) = if roll >= self.special_share() {
                (Position::start(rules), uncut)
            } else if roll < self.handicap {
                let children = random.random_range(rules.resign_below..=rules.children);
                (
                    Position::start(&Rules { children, layout: None, ..*rules })
                        .checked(rules)
                        .ok()?,
                    uncut,
                )
            } else if roll < self.handicap + self.near_trap {
                (near_trap(&narrowed, random).filter(is_wanted)?, self.plies)
            } else if roll < self.special_share() - self.scattered && !archive.0.is_empty() {
                let position = archive.0[random.random_range(0..archive.0.len())];
                let plies = random.random_range(0..=self.archive_jitter);
                (wander(position, plies, rules, random)?, self.plies)
            } else {
                (scattered(&narrowed, random).filter(is_wanted)?, self.plies)
            };
            position.winner(rules).is_none().then_some((position, plies))
        };
        (0..ATTEMPTS).find_map(attempt).unwrap_or((Position::start(rules), uncut))
    }
}

/// Recent positions whose result surprised the network.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Archive(VecDeque<Position>);

impl Archive {
    pub fn extend(&mut self, positions: impl IntoIterator<Item = Position>, capacity: usize) {
        self.0.extend(positions);
        self.0.drain(..self.0.len().saturating_sub(capacity));
    }

    pub fn positions(&self) -> impl Iterator<Item = &Position> {
        self.0.iter()
    }
}
