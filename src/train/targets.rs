//! Turns a finished game into what the network should have said.

use serde::{Deserialize, Serialize};

use super::replay::Sample;
use crate::engine::game::{Outcome, Position, Rules, Value};
use crate::engine::options::section;

section! {
    TargetSettings in "targets" {
        /// How much of a value target is that ply's own search; the rest is what followed.
        search_weight: f32 = 0.25, 0.0..=1.0;
        /// How far the shaping term pulls each value target at first. 0 switches it off. The pull
        /// also reaches earlier plies, through what followed them.
        shaping as "prior": f32 = 0.1, 0.0..=1.0;
        /// The share of the run by which the pull is gone.
        shaping_fades_by as "prior_fades_by": f32 = 0.4, 0.001..=1.0;
    }
}

/// One ply of a self-play game.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Ply {
    /// Its value is the search's until [`TargetSettings::assign`] makes it the target.
    pub sample: Sample,
    /// The network's value before any search.
    pub estimate: Value,
    pub origin: Origin,
}

/// Who chose a ply's move. Version 1 checkpoints hold a flag here, which reads as the first two.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    Search,
    /// What followed a random move says nothing about the position.
    Random,
    /// Only what followed says how this opponent plays.
    Opponent,
}

impl TargetSettings {
    /// The shaping term's share when `progress` of the run, from 0 to 1, is done.
    pub fn shaping_at(&self, progress: f32) -> f32 {
        self.shaping * (1.0 - progress / self.shaping_fades_by).max(0.0)
    }

    /// Runs the value targets backwards through a game. Only a win is a result: a game that was
    /// cut off, repeated or reached the move limit takes its value from its last search.
    pub fn assign(
        &self,
        plies: &mut [Ply],
        outcome: Option<Outcome>,
        rules: &Rules,
        discount: f32,
        shaping: f32,
    ) {
        let mut later = match outcome {
            Some(Outcome::Win(side)) => Some(Value::win_for(side).0),
            _ => None,
        };
        for Ply { sample, origin, .. } in plies.iter_mut().rev() {
            let searched = sample.value.0;
            let followed = later.map_or(searched, |value| discount * value);
            let mut target = match origin {
                Origin::Search => {
                    self.search_weight * searched + (1.0 - self.search_weight) * followed
                }
                Origin::Random => searched,
                Origin::Opponent => followed,
            };
            if shaping > 0.0 {
                target += shaping * (shaping_term(&sample.position, rules) - target);
            }
            sample.value = Value(target);
            later = Some(target);
        }
    }
}

/// The baseline's terms: more children, less room for the tigers, and children further up.
/// Without this nudge, self-play settles on sitting at home.
fn shaping_term(position: &Position, rules: &Rules) -> f32 {
    let surplus = f32::from(position.child_count()) - 0.8 * f32::from(rules.children);
    let room = position.tiger_room().count() as f32;
    libm::tanhf(0.25 * surplus - 0.1 * room + 0.02 * position.advance() as f32 - 0.3)
}
