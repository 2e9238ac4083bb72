//! Many games against a player, stepped together.

use std::sync::Mutex;

use laohu::Stop;
use laohu::bindings::python::{self as core, Transitions};
use laohu::game::Side;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::calls::{exception, natural, watched};
use crate::failure::Failure;
use crate::game::Game;
use crate::players::Player;
use crate::training::exclusive;

type Flat<'py, T> = Bound<'py, PyArray1<T>>;
/// The fields of [`Transitions`], in order.
type Arrays<'py> = (
    Flat<'py, f32>,
    Flat<'py, i8>,
    Flat<'py, f32>,
    Flat<'py, bool>,
    Flat<'py, bool>,
    Flat<'py, bool>,
);

#[pyclass(frozen)]
pub struct Environments {
    games: Mutex<core::Environments>,
    failure: Failure,
    /// The opponent answers in less time than starting a thread to watch it would take.
    is_instant: bool,
}

#[pymethods]
impl Environments {
    #[new]
    fn new(
        #[pyo3(from_py_with = natural)] count: u64,
        as_tigers: bool,
        opponent: &Player,
    ) -> PyResult<Self> {
        let side = if as_tigers { Side::Tigers } else { Side::Children };
        let games = core::Environments::new(count as usize, opponent.rules, side, &opponent.player)
            .map_err(exception)?;
        let is_instant = opponent.player.to_string() == "random";
        Ok(Self { games: Mutex::new(games), failure: opponent.failure.clone(), is_instant })
    }

    fn reset<'py>(&self, py: Python<'py>, seed: Option<u64>) -> PyResult<Arrays<'py>> {
        self.advance(py, |games, stop| games.reset(seed, stop))
    }

    fn reset_some<'py>(&self, py: Python<'py>, seeds: Vec<Option<u64>>) -> PyResult<Arrays<'py>> {
        self.advance(py, |games, stop| games.reset_some(&seeds, stop))
    }

    fn save(&self) -> PyResult<String> {
        Ok(exclusive(&self.games)?.save())
    }

    fn restore(&self, saved: &str) -> PyResult<()> {
        exclusive(&self.games)?.restore(saved).map_err(exception)
    }

    fn step<'py>(
        &self,
        py: Python<'py>,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Arrays<'py>> {
        let actions = actions.as_slice()?.to_vec();
        self.advance(py, |games, stop| games.step(&actions, stop))
    }

    fn game(&self, index: usize) -> PyResult<Option<Game>> {
        Ok(exclusive(&self.games)?.game(index).cloned().map(Game))
    }
}

impl Environments {
    fn advance<'py>(
        &self,
        py: Python<'py>,
        work: impl FnOnce(&mut core::Environments, &Stop) -> laohu::Result<Transitions> + Send,
    ) -> PyResult<Arrays<'py>> {
        let games = &mut *exclusive(&self.games)?;
        let all = if self.is_instant {
            py.detach(|| work(games, &Stop::default())).map_err(exception)?
        } else {
            watched(py, &[&self.failure], |stop| work(games, stop))?
        };
        Ok((
            PyArray1::from_vec(py, all.observations),
            PyArray1::from_vec(py, all.masks),
            PyArray1::from_vec(py, all.rewards),
            PyArray1::from_vec(py, all.terminated),
            PyArray1::from_vec(py, all.truncated),
            PyArray1::from_vec(py, all.illegal),
        ))
    }
}
