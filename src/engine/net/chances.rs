//! From a value to the chance of each result.
//!
//! Values are discounted, so a sure but distant win may be worth 0.2, and how far a draw strays from 0
//! depends on the network. So each model carries its own curves, which its own games gave.

use serde::{Deserialize, Serialize};

use crate::engine::game::{Side, Value};

/// How likely each result is with best play. They add up to 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Chances {
    /// That the tigers win.
    pub tigers: f32,
    /// That neither side can force a win.
    pub draw: f32,
    /// That the children win.
    pub children: f32,
}

impl Chances {
    /// Of a known result: this side's win, or a draw.
    pub(crate) fn certain(winner: Option<Side>) -> Self {
        let [tigers, children] = Side::BOTH.map(|side| f32::from(winner == Some(side)));
        Self { tigers, draw: 1.0 - tigers - children, children }
    }

    /// Of this side's win, or of a draw.
    pub const fn of(&self, winner: Option<Side>) -> f32 {
        match winner {
            Some(Side::Tigers) => self.tigers,
            None => self.draw,
            Some(Side::Children) => self.children,
        }
    }

    /// The side that is likeliest to win, or none if a draw is likeliest.
    pub fn likeliest(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.of(Some(side)) > self.draw)
    }

    /// What a side may expect, at 1 for a win and ½ for a draw.
    pub fn score(&self, side: Side) -> f32 {
        self.of(Some(side)) + self.draw / 2.0
    }
}

/// How one side's chance of a win grows with the value: logistic in the value's log odds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct WinCurve {
    /// The value, as that side sees it, at which a win is as likely as not.
    pub even_at: f64,
    pub steepness: f64,
}

impl WinCurve {
    pub fn chance(&self, q: f32) -> f32 {
        let odds = |value: f32| value / (1.0 - value);
        match q {
            ..=0.0 => 0.0,
            1.0.. => 1.0,
            _ => {
                let shortfall = libm::logf(odds(self.even_at as f32) / odds(q));
                1.0 / (1.0 + libm::expf(self.steepness as f32 * shortfall))
            }
        }
    }

    fn is_sound(&self) -> bool {
        (0.001..0.999).contains(&self.even_at) && (0.1..100.0).contains(&self.steepness)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    pub tigers: WinCurve,
    pub children: WinCurve,
}

impl Calibration {
    /// For a network that has not been measured. The children's wins are the long ones.
    pub const UNMEASURED: Self = Self {
        tigers: WinCurve { even_at: 0.5, steepness: 1.5 },
        children: WinCurve { even_at: 0.1, steepness: 1.5 },
    };

    pub fn chances(&self, value: Value) -> Chances {
        let (tigers, children) = (self.tigers.chance(-value.0), self.children.chance(value.0));
        Chances { tigers, draw: 1.0 - tigers - children, children }
    }

    pub fn is_sound(&self) -> bool {
        self.tigers.is_sound() && self.children.is_sound()
    }
}

impl Default for Calibration {
    fn default() -> Self {
        Self::UNMEASURED
    }
}
