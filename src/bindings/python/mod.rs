//! The parts of the `train` layer that the Python package needs beside the public API.

pub mod commands;
mod flags;
mod networks;
mod tables;

use std::path::Path;

pub use flags::Flags;
pub use networks::{AnyNetwork, SelfPlay};
use serde_json::{Value, json};
pub use tables::Tables;

pub use super::environments::{Environments, OBSERVATION, Transitions, observe};
use crate::arena::rule_choice;
pub use crate::engine::agent::KeptSessions;
use crate::engine::agent::Spec;
use crate::engine::game::{Game, Position, Rules};
use crate::studies::balance::Study;
use crate::{Player, Result, Stop};

/// Anything that `--rules` takes.
pub fn named_rules(name: &str) -> Result<Rules> {
    rule_choice::named(Path::new(name), Study::require_known)
}

/// The rules that the players' models or tables were made for, else the usual ones.
pub fn rules_of_players(spellings: &[impl AsRef<str>]) -> Result<Rules> {
    let specs =
        spellings.iter().map(|text| text.as_ref().parse()).collect::<Result<Vec<Spec>>>()?;
    Ok(rule_choice::stored(&Vec::from_iter(&specs), None)?.unwrap_or_default())
}

pub fn player(spelling: &str, rules: &Rules, ugi: &Flags) -> Result<Player> {
    Player::from_spec(&spelling.parse()?, rules, &ugi.ugi()?)
}

/// What the user should know about a player under its rules.
pub fn caveat(player: &Player) -> Option<&str> {
    player.caveat()
}

pub fn diagram(position: &Position) -> String {
    position.diagram()
}

pub fn svg(position: &Position) -> Result<String> {
    Ok(crate::report::position_board(position)?.0)
}

/// Without `sessions`, the search begins afresh. So does an outside engine, whose process a fork
/// must not share.
pub fn analyse(
    player: &Player,
    sessions: Option<&KeptSessions>,
    game: &Game,
    seed: u64,
    stop: &Stop,
) -> Result<Value> {
    Ok(json!(match sessions.filter(|_| !player.agent().is_outside()) {
        Some(sessions) => sessions.choose("", || Ok(player.agent().clone()), game, seed, stop)?,
        None => player.choice(game, seed, stop)?,
    }))
}
