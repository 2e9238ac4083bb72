//! How far a verdict has come.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::studies::units::{Unit, Work};
use crate::{Result, Stop};

/// Once this share of the work is done, its pace says more than the estimates do.
const ENOUGH_TO_GO_BY: f64 = 0.2;

pub struct Progress<'a> {
    /// What is being done.
    pub step: &'a str,
    pub share_done: f64,
    pub time_left: Duration,
}

pub struct Clock<'a> {
    began: Instant,
    /// The work that has been done, and that which is left, in estimated seconds of one core.
    work: Mutex<(f64, f64)>,
    listener: &'a (dyn Fn(Progress<'_>) + Sync),
}

impl<'a> Clock<'a> {
    pub fn new(seconds: f64, listener: &'a (dyn Fn(Progress<'_>) + Sync)) -> Self {
        Self { began: Instant::now(), work: Mutex::new((0.0, seconds)), listener }
    }

    /// Changes the estimate of what is left. Work that an earlier run did makes it less.
    pub fn expect_more(&self, seconds: f64) {
        self.work.lock().unwrap_or_else(PoisonError::into_inner).1 += seconds;
    }

    pub fn advance(&self, step: &str, seconds: f64) {
        let mut work = self.work.lock().unwrap_or_else(PoisonError::into_inner);
        let (done, left) = (work.0 + seconds, (work.1 - seconds).max(0.0));
        *work = (done, left);
        let share_done = done / (done + left).max(f64::MIN_POSITIVE);
        let pace = match share_done > ENOUGH_TO_GO_BY {
            true => self.began.elapsed().as_secs_f64() / done,
            false => 1.0 / rayon::current_num_threads() as f64,
        };
        (self.listener)(Progress {
            step,
            share_done,
            time_left: Duration::from_secs_f64(left * pace),
        });
    }

    /// Runs those of the units that are not finished. All of them together would take `seconds`.
    pub fn run<'u>(
        &self,
        step: &str,
        seconds: f64,
        work: &Work,
        units: impl Iterator<Item = &'u Unit>,
        stop: &Stop,
    ) -> Result<()> {
        let status = work.status(units, false);
        let each = seconds / status.len() as f64;
        self.expect_more(
            -each * status.iter().filter(|(_, is_finished)| *is_finished).count() as f64,
        );
        self.advance(step, 0.0);
        work.run(&status, stop, || self.advance(step, each))
    }
}
