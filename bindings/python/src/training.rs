//! The trainer, and self-play for a network that is trained in Python.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use laohu::Config;
use laohu::bindings::python as core;
use numpy::PyArray1;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::calls::{exception, in_parallel};
use crate::network::network;

fn config(name: Option<PathBuf>, overrides: &[String]) -> PyResult<Config> {
    let overrides = &overrides.iter().map(String::as_str).collect::<Vec<_>>();
    name.map_or_else(|| Config::recipe(overrides), |name| Config::load(name, overrides))
        .map_err(exception)
}

/// Waiting for the lock while holding the GIL could wait for ever.
pub fn exclusive<T>(shared: &Mutex<T>) -> PyResult<MutexGuard<'_, T>> {
    shared.clear_poison();
    shared.try_lock().map_err(|_| PyRuntimeError::new_err("another thread is using this object"))
}

#[pyclass(frozen)]
pub struct Trainer(Mutex<laohu::Trainer>);

#[pymethods]
impl Trainer {
    #[new]
    fn new(
        py: Python<'_>,
        name: Option<PathBuf>,
        overrides: Vec<String>,
        folder: PathBuf,
        threads: Option<i64>,
    ) -> PyResult<Self> {
        let config = config(name, &overrides)?;
        Ok(Self(Mutex::new(in_parallel(py, threads, &[], |_| {
            laohu::Trainer::open(config, folder)
        })?)))
    }

    /// The iteration's metrics as JSON, which is `null` at the end.
    fn step(&self, py: Python<'_>, threads: Option<i64>) -> PyResult<String> {
        let trainer = &mut *exclusive(&self.0)?;
        in_parallel(py, threads, &[], |stop| {
            let metrics = serde_json::json!(trainer.step(stop)?).to_string();
            // A script may read the folder next, or end without closing it.
            trainer.save().map(|()| metrics)
        })
    }

    fn history(&self) -> PyResult<String> {
        Ok(serde_json::json!(exclusive(&self.0)?.history()).to_string())
    }

    fn warnings(&self) -> PyResult<Vec<String>> {
        let trainer = exclusive(&self.0)?;
        Ok([&trainer.notes(), trainer.warnings()].concat())
    }
}

/// The games at one moment. Playing on gives another.
#[pyclass(frozen)]
pub struct SelfPlay(core::SelfPlay);

/// Each array's name, columns and numbers.
type Arrays<'py> = Vec<(&'static str, usize, Bound<'py, PyArray1<f32>>)>;

#[pymethods]
impl SelfPlay {
    #[new]
    fn new(
        py: Python<'_>,
        name: Option<PathBuf>,
        overrides: Vec<String>,
        threads: Option<i64>,
    ) -> PyResult<Self> {
        let config = config(name, &overrides)?;
        in_parallel(py, threads, &[], |_| core::SelfPlay::new(config)).map(Self)
    }

    fn play<'py>(
        &self,
        source: &Bound<'py, PyAny>,
        threads: Option<i64>,
    ) -> PyResult<(Self, Arrays<'py>)> {
        let (py, (network, failure)) = (source.py(), network(source, &self.0.rules())?);
        let (next, arrays) =
            in_parallel(py, threads, &[&failure], |stop| self.0.play(&network, stop))?;
        let arrays =
            arrays.map(|(name, columns, numbers)| (name, columns, PyArray1::from_vec(py, numbers)));
        Ok((Self(next), arrays.into()))
    }
}
