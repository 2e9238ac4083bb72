//! What the commands do. Results are JSON, for the wrapper to read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use laohu::bindings::python::commands::{self, Noted};
use laohu::bindings::python::{Flags, named_rules};
use pyo3::prelude::*;

use crate::calls::{exception, in_parallel, watched};
use crate::game::Game;
use crate::players::Player;

pub type Keywords = BTreeMap<String, String>;

fn as_text((json, notes): Noted) -> Noted<String> {
    (json.to_string(), notes)
}

#[pyfunction]
pub fn evaluate(
    py: Python<'_>,
    player: &Player,
    opponent: &Player,
    keywords: Keywords,
    threads: Option<i64>,
) -> PyResult<Noted<String>> {
    let (players, flags) = ([&player.player, &opponent.player], Flags::new("evaluate", keywords));
    let play = |stop: &_| commands::evaluate(players, player.rules, &flags, stop);
    in_parallel(py, threads, &[&player.failure, &opponent.failure], play).map(as_text)
}

#[pyfunction]
pub fn mistakes(
    py: Python<'_>,
    player: &Player,
    keywords: Keywords,
    threads: Option<i64>,
) -> PyResult<String> {
    let flags = Flags::new("mistakes", keywords);
    let count = |stop: &_| commands::mistakes(&player.player, &player.rules, &flags, stop);
    Ok(in_parallel(py, threads, &[&player.failure], count)?.to_string())
}

#[pyfunction]
pub fn checkpoints(spelling: &str, keywords: Keywords) -> PyResult<Vec<String>> {
    commands::checkpoints(spelling, &Flags::new("ladder", keywords)).map_err(exception)
}

#[pyfunction]
pub fn ladder(
    py: Python<'_>,
    players: Vec<PyRef<'_, Player>>,
    rules: &str,
    keywords: Keywords,
    threads: Option<i64>,
) -> PyResult<Noted<String>> {
    let (rules, flags) = (named_rules(rules).map_err(exception)?, Flags::new("ladder", keywords));
    let failures = Vec::from_iter(players.iter().map(|each| &each.failure));
    let players = Vec::from_iter(players.iter().map(|each| each.player.clone()));
    in_parallel(py, threads, &failures, |stop| commands::ladder(&players, rules, &flags, stop))
        .map(as_text)
}

#[pyfunction]
pub fn saved_games(py: Python<'_>, file: PathBuf) -> PyResult<Noted<Vec<(Game, String)>>> {
    let (games, notes) = watched(py, &[], |_| commands::saved_games(&file))?;
    let games = games.into_iter().map(|(game, heading)| (Game(game), heading.to_string()));
    Ok((games.collect(), notes))
}

#[pyfunction]
pub fn review(
    py: Python<'_>,
    judge: &Player,
    game: &Bound<'_, Game>,
    keywords: Keywords,
) -> PyResult<String> {
    // A copy, since other Python threads may play on while this one thinks.
    let (game, flags) = (game.borrow().0.clone(), Flags::new("review", keywords));
    let review = |stop: &_| commands::review(&judge.player, &game, &flags, stop);
    Ok(in_parallel(py, Some(1), &[&judge.failure], review)?.to_string())
}

#[pyfunction]
pub fn balance(
    py: Python<'_>,
    out: PathBuf,
    tables: Vec<PathBuf>,
    keywords: Keywords,
    threads: Option<i64>,
) -> PyResult<Noted<String>> {
    let flags = Flags::new("balance", keywords);
    in_parallel(py, threads, &[], |stop| commands::verdict(&out, tables, &flags, stop)).map(as_text)
}

#[pyfunction]
pub fn export(
    py: Python<'_>,
    model: &str,
    out: PathBuf,
    keywords: Keywords,
) -> PyResult<Noted<String>> {
    let flags = Flags::new("export", keywords);
    in_parallel(py, None, &[], |_| commands::export(model, &out, &flags)).map(as_text)
}
