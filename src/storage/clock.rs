//! Time that leaves out any pause of the whole process, as after Ctrl-Z.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// A process cannot see that it is stopped, but it can see that it has not looked for this long.
const LONGEST_GAP: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(10);

/// Its owner must read it well within each second.
pub struct Stopwatch {
    last_read: Instant,
    elapsed: Duration,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { last_read: Instant::now(), elapsed: Duration::ZERO }
    }

    pub fn read(&mut self) -> Duration {
        let now = Instant::now();
        let gap = now - std::mem::replace(&mut self.last_read, now);
        self.elapsed += if gap < LONGEST_GAP { gap } else { Duration::ZERO };
        self.elapsed
    }
}

/// Does some work, and also returns the time that it took. Meanwhile another thread tells `watch` the time
/// so far, about a hundred times a second.
pub fn timed<T>(watch: impl Fn(Duration) + Send, work: impl FnOnce() -> T) -> (T, Duration) {
    let ((running, ended), mut stopwatch) = (mpsc::channel::<()>(), Stopwatch::start());
    let result = thread::scope(|scope| {
        let stopwatch = &mut stopwatch;
        scope.spawn(move || {
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                watch(stopwatch.read());
            }
        });
        let _running = running;
        work()
    });
    (result, stopwatch.read())
}

/// As [`timed`], in seconds and with nobody watching.
pub fn seconds_of<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let (result, time) = timed(|_| {}, work);
    (result, time.as_secs_f64())
}
