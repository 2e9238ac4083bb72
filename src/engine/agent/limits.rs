//! How long a network's search may go on.

use std::time::Duration;

/// It ends at whichever it reaches first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SearchLimits {
    pub simulations: u32,
    pub movetime: Option<Duration>,
}

impl SearchLimits {
    pub fn within(self, time: Duration) -> Self {
        Self { movetime: Some(self.movetime.map_or(time, |own| own.min(time))), ..self }
    }

    /// What remains after so much search, unless either limit has been reached.
    pub fn after(self, simulations: u64, time: Duration) -> Option<Self> {
        let remaining = Self {
            simulations: u64::from(self.simulations).saturating_sub(simulations) as u32,
            movetime: self.movetime.map(|own| own.saturating_sub(time)),
        };
        (remaining.simulations > 0 && remaining.movetime != Some(Duration::ZERO))
            .then_some(remaining)
    }
}
