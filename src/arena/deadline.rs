//! Work that is given up when its time runs out.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Error, Result, Stop};

/// How soon the work hears of the deadline, or of the caller's own stop.
const POLL: Duration = Duration::from_millis(10);

/// Gives nothing if the deadline came first.
pub fn until<T>(
    deadline: Option<Instant>,
    stop: &Stop,
    work: impl FnOnce(&Stop) -> Result<T>,
) -> Result<Option<T>> {
    let Some(deadline) = deadline else { return work(stop).map(Some) };
    let (inner, (running, ended)) = (&Stop::default(), mpsc::channel::<()>());
    let result = thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                if stop.is_requested() || Instant::now() >= deadline {
                    inner.request();
                }
            }
        });
        let _running = running;
        work(inner)
    });
    match result {
        Err(Error::Interrupted) => stop.check().map(|()| None),
        other => other.map(Some),
    }
}
