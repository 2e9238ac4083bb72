//! Work that is given up when its time runs out.

use std::time::Duration;

use crate::storage::clock::timed;
use crate::{Error, Result, Stop};

/// Gives nothing if the time ran out first. What the work takes is taken off `time_left`.
pub fn within<T>(
    time_left: &mut Option<Duration>,
    stop: &Stop,
    work: impl FnOnce(&Stop) -> Result<T>,
) -> Result<Option<T>> {
    let Some(allowed) = *time_left else { return work(stop).map(Some) };
    let inner = &Stop::default();
    let watch = |spent| {
        if stop.is_requested() || spent >= allowed {
            inner.request();
        }
    };
    let (result, spent) = timed(watch, || work(inner));
    *time_left = Some(allowed.saturating_sub(spent));
    match result {
        Err(Error::Interrupted) => stop.check().map(|()| None),
        other => other.map(Some),
    }
}
