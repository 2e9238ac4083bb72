//! The time, for searches that go by it.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// Gives the time since some fixed moment. WebAssembly has no clock of its own, so its host supplies one.
pub type Clock = fn() -> Duration;

pub fn system_clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}
