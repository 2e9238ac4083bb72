//! Carrying a callback's exception across the Rust code that called it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;

/// The first exception that a callback has raised, until the call that it ended takes it.
#[derive(Clone, Default)]
pub struct Failure(Arc<Mutex<Option<PyErr>>>);

impl Failure {
    fn slot(&self) -> MutexGuard<'_, Option<PyErr>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn record(&self, error: PyErr) {
        self.slot().get_or_insert(error);
    }

    pub fn has_happened(&self) -> bool {
        self.slot().is_some()
    }

    pub fn take(&self) -> PyResult<()> {
        self.slot().take().map_or(Ok(()), Err)
    }
}
