//! Where games begin. Games from the real start alone would seldom see a trap.

use std::collections::VecDeque;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::config::StartSettings;
use crate::engine::game::scatter::{near_trap, scattered};
use crate::engine::game::{Position, Rules};
use crate::engine::random::Random;

/// Under odd rules a kind of start may hardly exist, and the real one is then used.
const ATTEMPTS: usize = 200;
const ARCHIVE_SIZE: usize = 32_768;

impl StartSettings {
    /// A position that is not over, and the plies after which its game is cut off.
    pub fn draw(&self, rules: &Rules, archive: &Archive, random: &mut Random) -> (Position, usize) {
        let (roll, real) = (random.random::<f32>(), (Position::start(rules), usize::MAX));
        if roll >= self.near_trap + self.archived + self.scattered {
            return real;
        }
        let attempt = |_| {
            let position = if roll < self.near_trap {
                near_trap(rules, random)?
            } else if roll < self.near_trap + self.archived && !archive.0.is_empty() {
                archive.0[random.random_range(0..archive.0.len())]
            } else {
                scattered(rules, random)?
            };
            position.winner(rules).is_none().then_some((position, self.plies))
        };
        (0..ATTEMPTS).find_map(attempt).unwrap_or(real)
    }
}

/// Recent positions whose return surprised the network.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Archive(VecDeque<Position>);

impl Archive {
    pub fn extend(&mut self, positions: impl IntoIterator<Item = Position>) {
        self.0.extend(positions);
        self.0.drain(..self.0.len().saturating_sub(ARCHIVE_SIZE));
    }

    pub fn positions(&self) -> impl Iterator<Item = &Position> {
        self.0.iter()
    }
}
