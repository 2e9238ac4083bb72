//! What a network's values stand for. A search must count as the network was taught to.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Calibration, Chances};
use crate::engine::game::Value;

pub const DISCOUNTS: RangeInclusive<f32> = 0.5..=1.0;
pub const CAPTURE_COSTS: RangeInclusive<f32> = 0.0..=0.5;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ValueScale {
    /// What a result is worth one ply earlier, so that a quick win beats a slow one.
    pub discount: f32,
    /// Each eaten child counts as this share of a win for the tigers. So both sides care about a child
    /// even where the result does not hang on it.
    pub capture_cost: f32,
    pub calibration: Calibration,
}

impl ValueScale {
    /// What the trainer teaches.
    pub const USUAL: Self =
        Self { discount: 0.995, capture_cost: 0.015, calibration: Calibration::UNMEASURED };

    pub fn is_sound(&self) -> bool {
        DISCOUNTS.contains(&self.discount)
            && CAPTURE_COSTS.contains(&self.capture_cost)
            && self.calibration.is_sound()
    }

    /// The chance of each result with best play, in a game that is drawn after so many more plies.
    pub fn chances(&self, value: Value, plies_left: usize) -> Chances {
        let Chances { tigers, children, .. } = self.calibration.chances(value);
        let in_time = self.chance_of_ending_within(value, plies_left);
        let [tigers, children] = [tigers * in_time, children * in_time];
        Chances { tigers, draw: 1.0 - tigers - children, children }
    }

    /// A win's value is the discount to the power of its length, less what the network doubts. So the
    /// value gives a length that is somewhat too great, by a factor that varies.
    fn chance_of_ending_within(&self, Value(value): Value, plies: usize) -> f32 {
        const TYPICAL_SHARE: f32 = 0.5;
        const STEEPNESS: f32 = 6.0;
        /// No win of the usual game is longer, so a smaller value says only that there may be none.
        const LONGEST: f32 = 224.0;
        if self.discount == 1.0 {
            return 1.0;
        }
        let length = TYPICAL_SHARE * libm::logf(value.abs()) / libm::logf(self.discount);
        1.0 / (1.0 + libm::expf(STEEPNESS * libm::logf(length.clamp(0.1, LONGEST) / plies as f32)))
    }
}
