//! Runs a study's units on this machine.

use std::sync::{Mutex, PoisonError};
use std::thread;

use super::{Plan, Unit};
use crate::{Result, Stop};

impl Plan {
    /// Runs units, as many at once as there are threads for, and reports each that ends.
    pub fn run(&self, units: &[&Unit], stop: &Stop, finished: impl Fn() + Sync) -> Result<()> {
        let threads = rayon::current_num_threads();
        for (trains, workers) in
            [(true, (threads / self.study.settings.train_threads).max(1)), (false, threads)]
        {
            let queue = Mutex::new(units.iter().filter(|unit| unit.trains() == trains));
            let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
            let work = || {
                let done = std::iter::from_fn(next)
                    .try_for_each(|unit| unit.run(&self.unit_folder(), stop).map(|()| finished()));
                // After a failure, the other workers find nothing more to start.
                done.inspect_err(|_| while next().is_some() {})
            };
            thread::scope(|scope| {
                let running: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
                running.into_iter().try_for_each(|worker| {
                    worker.join().unwrap_or_else(|fault| std::panic::resume_unwind(fault))
                })
            })?;
        }
        Ok(())
    }
}
