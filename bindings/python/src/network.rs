//! A Python function as a network.

use std::sync::Arc;

use laohu::bindings::python::{AnyNetwork, observe};
use laohu::game::{Position, Rules};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::calls::exception;
use crate::failure::Failure;

const ACTIONS: usize = 125;

/// A model's name, or a function from flat observations to flat logits and values.
pub fn network(source: &Bound<'_, PyAny>, rules: &Rules) -> PyResult<(AnyNetwork, Failure)> {
    let failure = Failure::default();
    if let Ok(name) = source.extract::<String>() {
        return Ok((AnyNetwork::of_model(&name, rules).map_err(exception)?, failure));
    }
    let (function, failed) = (source.clone().unbind(), failure.clone());
    let predict = move |positions: &[Position]| {
        if failed.has_happened() {
            return None;
        }
        let answer = Python::attach(|py| call(function.bind(py), positions));
        answer.map_err(|error| failed.record(error)).ok()
    };
    Ok((AnyNetwork::of_function(Arc::new(predict)), failure))
}

fn call(function: &Bound<'_, PyAny>, positions: &[Position]) -> PyResult<(Vec<f32>, Vec<f32>)> {
    let observations =
        PyArray1::from_vec(function.py(), positions.iter().flat_map(observe).collect());
    let answer = function.call1((observations,))?;
    let (logits, values): (PyReadonlyArray1<'_, f32>, PyReadonlyArray1<'_, f32>) =
        answer.extract()?;
    let (logits, values) = (logits.as_slice()?.to_vec(), values.as_slice()?.to_vec());
    if (logits.len(), values.len()) != (ACTIONS * positions.len(), positions.len()) {
        return Err(PyValueError::new_err(
            "a network must give 125 logits and one value for each board",
        ));
    }
    Ok((logits, values))
}
