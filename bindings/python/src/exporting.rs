//! Writing a model for other frontends.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::calls::in_parallel;

/// The manifest and any warnings, as JSON.
#[pyfunction]
pub fn export(
    py: Python<'_>,
    model: &str,
    out: PathBuf,
    rules: Option<&str>,
    web: bool,
    force: bool,
) -> PyResult<String> {
    let written = in_parallel(py, None, &[], |_| {
        laohu::bindings::python::export(model, &out, rules, web, force)
    });
    Ok(written?.to_string())
}
