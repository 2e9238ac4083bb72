//! Where games begin. Games from the real start alone would seldom see a trap.

use rand::RngExt;

use super::priorities::{Priorities, Start};
use crate::engine::game::Position;
use crate::engine::game::scatter::{near_trap, scattered};
use crate::engine::random::Random;
use crate::train::Config;
use crate::train::variants::Variant;

/// Under odd rules a kind of start may hardly exist, and the real one is then used.
const ATTEMPTS: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StartKind {
    NearTrap,
    Restart,
    Scattered,
    Real,
}

pub fn draw(config: &Config, priorities: &Priorities, random: &mut Random) -> (Start, StartKind) {
    let (settings, train) = (&config.starts, &config.train);
    let variant = Variant::draw(&config.rules, &train.vary, train.vary_share, random);
    let (rules, recent) = (config.rules.in_variant(variant), priorities.under(variant));
    let real = (Start(Position::start(&rules), variant), StartKind::Real);
    let roll = random.random::<f32>();
    let kind = if roll < settings.near_trap {
        StartKind::NearTrap
    } else if roll >= settings.near_trap + settings.archived + settings.scattered {
        return real;
    } else if roll < settings.near_trap + settings.archived
        && let Some(start) = recent.restart_state(random)
    {
        return (start, StartKind::Restart);
    } else {
        StartKind::Scattered
    };
    // A game that drew its number of children begins with them all, or the greatest numbers would hardly
    // ever be met.
    let drew_children = rules.children != config.rules.children;
    let fewest = if drew_children { rules.children } else { rules.resign_below };
    let attempt = |_| {
        let (children, is_odd) = recent.stage(fewest..=rules.children, settings, random)?;
        let position = match kind {
            StartKind::NearTrap => {
                near_trap(&rules.with_just(children), settings.near_trap_plies, random)?
            }
            _ => scattered(&rules.with_just(children), random)?,
        };
        (position.is_odd() == is_odd && position.winner(&rules).is_none())
            .then_some((Start(position, variant), kind))
    };
    (0..ATTEMPTS).find_map(attempt).unwrap_or(real)
}
