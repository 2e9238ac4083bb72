//! What every call shares: errors as exceptions, and long work that frees the GIL and obeys Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use laohu::{Error, Stop};
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::failure::Failure;

/// How often the waiting thread looks for Ctrl-C, or for a callback that has failed.
const WATCH: Duration = Duration::from_millis(20);

pub fn exception(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::Input(text) => PyValueError::new_err(text),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        other => PyRuntimeError::new_err(other.to_string()),
    }
}

/// Runs `work` on a thread of its own. Python handles signals only on its main thread, so this one
/// waits and watches. If one of the `callbacks` fails, its exception is the result.
pub fn watched<T: Send>(
    py: Python<'_>,
    callbacks: &[&Failure],
    work: impl FnOnce(&Stop) -> laohu::Result<T> + Send,
) -> PyResult<T> {
    let (stop, mut signal) = (Stop::default(), Ok(()));
    let ended = py.detach(|| {
        let (running, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let worker = scope.spawn(|| {
                let _until_it_ends = running;
                work(&stop)
            });
            while ended.recv_timeout(WATCH) == Err(RecvTimeoutError::Timeout) {
                if signal.is_ok() {
                    signal = Python::attach(|py| py.check_signals());
                }
                if signal.is_err() || callbacks.iter().any(|each| each.has_happened()) {
                    stop.request();
                }
            }
            worker.join()
        })
    });
    callbacks.iter().map(|each| each.take()).fold(signal, Result::and)?;
    ended
        .map_err(|_| PyRuntimeError::new_err("a fault in laohu itself; please report it"))?
        .map_err(exception)
}

/// The same, on a pool of threads. The pool is the call's own, since one that outlived it would be
/// without its threads in a forked process.
pub fn in_parallel<T: Send>(
    py: Python<'_>,
    threads: Option<i64>,
    callbacks: &[&Failure],
    work: impl FnOnce(&Stop) -> laohu::Result<T> + Send,
) -> PyResult<T> {
    if threads.is_some_and(|threads| !(1..=1024).contains(&threads)) {
        return Err(PyValueError::new_err(
            "threads must be from 1 to 1024, or None for every core",
        ));
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0) as usize).build();
    let pool = pool.map_err(|cause| PyRuntimeError::new_err(cause.to_string()))?;
    watched(py, callbacks, |stop| pool.install(|| work(stop)))
}

/// A Python integer that must not be negative.
pub fn natural(number: &Bound<'_, PyAny>) -> PyResult<u64> {
    number
        .extract()
        .map_err(|_| PyValueError::new_err(format!("{number:?} must be a whole number, 0 or more")))
}
