//! What a network's values stand for. A search must count as the network was taught to.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Calibration;
use crate::engine::game::Value;

pub const DISCOUNTS: RangeInclusive<f32> = 0.5..=1.0;
pub const CAPTURE_COSTS: RangeInclusive<f32> = 0.0..=0.5;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Meaning {
    /// What a result is worth one ply earlier, so that a quick win beats a slow one.
    pub discount: f32,
    /// Each eaten child counts as this share of a win for the tigers. So both sides care about a child
    /// even where the result does not hang on it.
    pub capture_cost: f32,
    pub calibration: Calibration,
}

impl Meaning {
    /// What the trainer teaches.
    pub const USUAL: Self =
        Self { discount: 0.995, capture_cost: 0.015, calibration: Calibration::UNMEASURED };

    pub fn is_sound(&self) -> bool {
        DISCOUNTS.contains(&self.discount)
            && CAPTURE_COSTS.contains(&self.capture_cost)
            && self.calibration.is_sound()
    }

    /// What a move is worth, given the value of the position that it leads to.
    #[inline]
    pub fn of_move(&self, after: Value, eats: bool) -> Value {
        after.before_move(self.discount, if eats { self.capture_cost } else { 0.0 })
    }
}
