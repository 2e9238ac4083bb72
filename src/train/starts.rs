//! Where games begin. Games from the real start alone would seldom see a trap.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::Config;
use super::config::StartSettings;
use super::surprises::Surprises;
use super::variants::Variant;
use crate::engine::game::Position;
use crate::engine::game::scatter::{near_trap, scattered};
use crate::engine::random::Random;

/// Under odd rules a kind of start may hardly exist, and the real one is then used.
const ATTEMPTS: usize = 200;

/// A position that is not over, and the rules of its game.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Start(pub Position, pub Option<Variant>);

impl Start {
    /// Also gives the plies after which its game is cut off, unless it begins as a real one.
    pub fn draw(
        config: &Config,
        surprises: &Surprises,
        random: &mut Random,
    ) -> (Self, Option<usize>) {
        let StartSettings { near_trap: by_trap, archived, scattered: by_chance, plies } =
            config.starts;
        let variant = Variant::draw(&config.rules, &config.train.vary, random);
        let (rules, record) = (config.rules.in_variant(variant), surprises.under(variant));
        let (roll, real) = (random.random::<f32>(), (Self(Position::start(&rules), variant), None));
        if roll >= by_trap + archived + by_chance {
            return real;
        }
        if (by_trap..by_trap + archived).contains(&roll)
            && let Some(start) = record.archived(random)
        {
            return (start, Some(plies));
        }
        let kind = if roll < by_trap { near_trap } else { scattered };
        let attempt = |_| {
            let (children, is_odd) = record.stage(rules.resign_below..=rules.children, random)?;
            let position = kind(&rules.with_just(children), random)?;
            (position.is_odd() == is_odd && position.winner(&rules).is_none())
                .then_some((Self(position, variant), Some(plies)))
        };
        (0..ATTEMPTS).find_map(attempt).unwrap_or(real)
    }
}
