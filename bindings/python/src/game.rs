//! A game, and solved tables to look it up in.

use std::path::PathBuf;

use laohu::bindings::python::{self as core, named_rules, observe};
use laohu::game::{self, Position};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::calls::exception;

#[pyclass]
#[derive(Clone)]
pub struct Game(pub game::Game);

#[pymethods]
impl Game {
    #[new]
    fn new(rules: &str, position: Option<&str>) -> PyResult<Self> {
        let rules = named_rules(rules).map_err(exception)?;
        let start =
            position.map_or(Ok(Position::start(&rules)), |text| Position::parse(text, &rules));
        start.and_then(|start| game::Game::from_position(rules, start)).map(Self).map_err(exception)
    }

    fn copy(&self) -> Self {
        self.clone()
    }

    fn rules(&self) -> String {
        self.0.rules().to_string()
    }

    fn max_plies(&self) -> Option<u64> {
        serde_json::json!(self.0.rules())["max_plies"].as_u64()
    }

    fn start(&self) -> String {
        self.0.positions()[0].to_string()
    }

    fn position(&self) -> String {
        self.0.position().to_string()
    }

    fn to_move(&self) -> String {
        self.0.position().to_move().to_string()
    }

    fn outcome(&self) -> Option<String> {
        self.0.outcome().and_then(|outcome| serde_json::json!(outcome).as_str().map(str::to_owned))
    }

    fn moves(&self) -> Vec<String> {
        self.0.moves().iter().map(ToString::to_string).collect()
    }

    /// Each legal move's action and name.
    fn legal(&self) -> Vec<(usize, String)> {
        self.0.legal_moves().iter().map(|legal| (legal.action(), legal.to_string())).collect()
    }

    fn play(&mut self, text: &str) -> PyResult<()> {
        self.0.try_play(text).map_err(exception)
    }

    fn play_action(
        &mut self,
        #[pyo3(from_py_with = crate::calls::natural)] action: u64,
    ) -> PyResult<()> {
        self.0.play_action(action as usize).map(drop).map_err(exception)
    }

    fn undo(&mut self) -> Option<String> {
        self.0.undo().map(|undone| undone.to_string())
    }

    fn observation<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f32>> {
        PyArray1::from_slice(py, &observe(&self.0.position()))
    }

    fn diagram(&self) -> String {
        core::diagram(&self.0.position())
    }

    fn svg(&self) -> PyResult<String> {
        core::svg(&self.0.position()).map_err(exception)
    }
}

#[pyclass(frozen)]
pub struct Tables {
    tables: core::Tables,
    #[pyo3(get)]
    rules: String,
}

#[pymethods]
impl Tables {
    #[new]
    fn new(folder: PathBuf) -> PyResult<Self> {
        let (tables, rules) = core::Tables::open(&folder).map_err(exception)?;
        Ok(Self { tables, rules: rules.to_string() })
    }

    /// As JSON.
    fn probe(&self, game: &Game) -> PyResult<String> {
        self.tables.probe(&game.0).map(|found| found.to_string()).map_err(exception)
    }

    fn plies(&self, game: &Game) -> PyResult<Option<u32>> {
        self.tables.plies(&game.0).map_err(exception)
    }
}
