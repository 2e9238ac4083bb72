//! Players, and the ways to measure them. Results are JSON, for the wrapper to read.

use laohu::bindings::python::{self as core, KeptSessions, named_rules, rules_of_player};
use laohu::game::Rules;
use pyo3::prelude::*;

use crate::calls::{exception, in_parallel, natural, watched};
use crate::failure::Failure;
use crate::game::Game;
use crate::network::network;

#[pyclass(frozen)]
pub struct Player {
    pub player: laohu::Player,
    pub rules: Rules,
    pub failure: Failure,
    /// A function may have learned since its last call, so nothing that it said is kept.
    sessions: Option<KeptSessions>,
}

#[pymethods]
impl Player {
    #[new]
    fn new(spelling: &str, rules: Option<&str>) -> PyResult<Self> {
        let rules =
            rules.map_or_else(|| rules_of_player(spelling), named_rules).map_err(exception)?;
        let player = laohu::Player::load(spelling, &rules).map_err(exception)?;
        Ok(Self {
            player,
            rules,
            failure: Failure::default(),
            sessions: Some(KeptSessions::default()),
        })
    }

    #[staticmethod]
    fn of_network(function: &Bound<'_, PyAny>, options: &str, rules: &str) -> PyResult<Self> {
        let rules = named_rules(rules).map_err(exception)?;
        let (network, failure) = network(function, &rules)?;
        Ok(Self {
            player: network.player(options, &rules).map_err(exception)?,
            rules,
            failure,
            sessions: None,
        })
    }

    fn rules(&self) -> String {
        self.rules.to_string()
    }

    fn caveat(&self) -> Option<&str> {
        core::caveat(&self.player)
    }

    fn analyse(
        &self,
        py: Python<'_>,
        game: &Bound<'_, Game>,
        #[pyo3(from_py_with = natural)] seed: u64,
    ) -> PyResult<String> {
        // A copy, since other Python threads may play on while this one thinks.
        let game = game.borrow().0.clone();
        Ok(watched(py, &[&self.failure], |stop| {
            core::analyse(&self.player, self.sessions.as_ref(), &game, seed, stop)
        })?
        .to_string())
    }

    fn evaluate(
        &self,
        py: Python<'_>,
        opponent: &Self,
        options: &str,
        threads: Option<i64>,
    ) -> PyResult<String> {
        let (players, failures) =
            ([&self.player, &opponent.player], [&self.failure, &opponent.failure]);
        let play = |stop: &_| core::evaluate(players, self.rules, options, stop);
        Ok(in_parallel(py, threads, &failures, play)?.to_string())
    }

    fn mistakes(
        &self,
        py: Python<'_>,
        #[pyo3(from_py_with = natural)] seed: u64,
        threads: Option<i64>,
    ) -> PyResult<String> {
        let count = |stop: &_| core::mistakes(&self.player, &self.rules, seed, stop);
        Ok(in_parallel(py, threads, &[&self.failure], count)?.to_string())
    }
}
