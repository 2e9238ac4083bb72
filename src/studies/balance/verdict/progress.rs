//! A verdict's time, which each step has a share of.

use std::time::Duration;

use crate::arena::deadline::within;
use crate::storage::clock::timed;
use crate::{Result, Stop};

pub struct Progress<'a> {
    /// What is being done.
    pub step: &'a str,
    pub share_done: f64,
    /// At the most.
    pub time_left: Duration,
}

pub struct TimeBudget<'a> {
    whole: Duration,
    left: Duration,
    stop: &'a Stop,
    listener: &'a (dyn Fn(Progress<'_>) + Sync),
}

impl<'a> TimeBudget<'a> {
    pub const fn new(
        whole: Duration,
        stop: &'a Stop,
        listener: &'a (dyn Fn(Progress<'_>) + Sync),
    ) -> Self {
        Self { whole, left: whole, stop, listener }
    }

    /// Gives some work this share of the time that is left. It gives nothing if that runs out.
    pub fn step<T>(
        &mut self,
        step: &str,
        share: f64,
        work: impl FnOnce(&Stop) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.left.is_zero() {
            return Ok(None);
        }
        let tell = |spent| {
            let time_left = self.left.saturating_sub(spent);
            let share_done = 1.0 - time_left.div_duration_f64(self.whole);
            (self.listener)(Progress { step, share_done, time_left });
        };
        let allowed = &mut Some(self.left.mul_f64(share));
        let (result, spent) = timed(tell, || within(allowed, self.stop, work));
        self.left = self.left.saturating_sub(spent);
        result
    }
}
