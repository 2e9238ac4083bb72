//! What the page can ask. Each request carries its whole game, so the server keeps nothing.

use serde::Deserialize;
use serde_json::{Value, json};

use super::http::Refusal;
use crate::game::board::{self, Point};
use crate::game::{Game, Move, Objection, Rules};
use crate::net::Model;
use crate::player::{Kind, ModelSource, Player, Spec};
use crate::{Result, Stop};

const MOST_DEPTH: u32 = 8;
const MOST_SIMULATIONS: u32 = 10_000;

pub struct Api {
    /// What the page offers first.
    rules: Rules,
    /// What `trained` stands for, if not the shipped models.
    model: Option<Model>,
}

#[derive(Deserialize)]
pub struct Query {
    rules: String,
    moves: Vec<String>,
    player: Option<String>,
    #[serde(default)]
    seed: u64,
}

impl Query {
    fn replay(&self) -> Result<Game> {
        let mut game = Game::new(self.rules.parse()?);
        self.moves.iter().try_for_each(|text| game.try_play(text))?;
        Ok(game)
    }
}

/// The state of a game.
pub fn game(query: &Query) -> Result<Value, Refusal> {
    let game = query.replay()?;
    let (position, rules) = (game.position(), game.rules());
    let earlier = &game.positions()[..game.moves().len()];
    Ok(json!({
        "position": position,
        "cells": position.cells(),
        "to_move": position.to_move(),
        "placing": position.is_setting_up(rules),
        "children": position.child_count(),
        "resign_below": rules.resign_below,
        "moves": game.moves(),
        "movers": earlier.iter().map(|before| before.to_move()).collect::<Vec<_>>(),
        "legal": game.legal_moves(),
        "objections": objections(&game),
        "ending": game.ending(),
    }))
}

/// Why each move that a person might try is not allowed, but for the obvious reasons.
fn objections(game: &Game) -> Value {
    let (position, legal) = (game.position(), Move::names(&game.legal_moves()));
    let origins = if position.is_setting_up(game.rules()) {
        vec!["T@".into()]
    } else {
        board::names(board::ALL)
    };
    let tries =
        origins.iter().flat_map(|origin| Point::all().map(move |to| format!("{origin}{to}")));
    let refused = tries
        .filter(|text| !legal.contains(text))
        .map(|text| (position.objection(&text.to_lowercase(), game.rules()), text));
    let telling = refused
        .filter(|(objection, _)| ![Objection::NotYourPiece, Objection::TooFar].contains(objection));
    telling.map(|(objection, text)| (text, json!(objection))).collect()
}

impl Api {
    pub const fn new(rules: Rules, model: Option<Model>) -> Self {
        Self { rules, model }
    }

    pub fn setup(&self) -> Value {
        let others = Rules::PRESETS
            .into_iter()
            .map(|(_, preset)| preset)
            .filter(|preset| *preset != self.rules);
        let names: Vec<String> =
            std::iter::once(self.rules).chain(others).map(|rules| rules.to_string()).collect();
        json!({"rules": names})
    }

    /// A player's move, and its estimate.
    pub fn think(&self, query: &Query, stop: &Stop) -> Result<Value, Refusal> {
        let game = query.replay()?;
        let player = self.player(query.player.as_deref().unwrap_or("trained"), game.rules())?;
        let choice = player.choice(&game, query.seed, stop)?;
        Ok(
            json!({"move": choice.map(|(chosen, _)| chosen), "value": choice.and_then(|(_, value)| value)}),
        )
    }

    /// Only built-in players, within bounds: never a path, tables or a command.
    fn player(&self, spelling: &str, rules: &Rules) -> Result<Player, Refusal> {
        let spec: Spec = spelling.parse()?;
        let is_allowed = match spec.kind {
            Kind::Random => true,
            Kind::Heuristic { depth } => depth <= MOST_DEPTH,
            Kind::Rollouts { simulations }
            | Kind::Network { source: ModelSource::Trained, simulations } => {
                simulations <= MOST_SIMULATIONS
            }
            Kind::Network { .. } | Kind::Outside { .. } => false,
        };
        match (&spec.kind, &self.model) {
            _ if !is_allowed || spec.tables.is_some() => Err(Refusal::new(
                400,
                format!(
                    "the page may ask only for built-in players, up to depth={MOST_DEPTH} and sims={MOST_SIMULATIONS}"
                ),
            )),
            (&Kind::Network { simulations, .. }, Some(model)) => {
                Ok(Player::from_model(spec.to_string(), model, simulations))
            }
            _ => Ok(Player::from_spec(&spec, rules)?),
        }
    }
}
