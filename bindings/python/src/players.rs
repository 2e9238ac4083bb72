//! Players, by their spelling or of a function.

use laohu::bindings::python::{self as core, Flags, KeptSessions, named_rules, rules_of_players};
use laohu::game::Rules;
use pyo3::prelude::*;

use crate::calls::{exception, natural, watched};
use crate::commands::Keywords;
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
    fn new(spelling: &str, rules: Option<&str>, ugi: Keywords) -> PyResult<Self> {
        let rules =
            rules.map_or_else(|| rules_of_players(&[spelling]), named_rules).map_err(exception)?;
        let player =
            core::player(spelling, &rules, &Flags::new("Player", ugi)).map_err(exception)?;
        Ok(Self {
            player,
            rules,
            failure: Failure::default(),
            sessions: Some(KeptSessions::default()),
        })
    }

    #[staticmethod]
    fn of_network(
        function: &Bound<'_, PyAny>,
        name: &str,
        options: &str,
        rules: &str,
    ) -> PyResult<Self> {
        let rules = named_rules(rules).map_err(exception)?;
        let (network, failure) = network(function, &rules)?;
        Ok(Self {
            player: network.player(name, options, &rules).map_err(exception)?,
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
}

#[pyfunction]
pub fn rules_of(spellings: Vec<String>) -> PyResult<String> {
    Ok(rules_of_players(&spellings).map_err(exception)?.to_string())
}
