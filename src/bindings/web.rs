//! The engine behind `laohu.js`: JSON in and JSON out.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::engine::agent::{Agent, KeptSessions, NetworkOptions, Session};
use crate::engine::error::bad_input;
use crate::engine::net::{Inference, Model, Network};
use crate::engine::query::Query;
use crate::engine::review::review;
use crate::{Result, Stop};

/// At most one model, ready to run without search and with it.
#[derive(Default)]
pub struct WebEngine {
    networks: Option<[Arc<dyn Network>; 2]>,
    sessions: KeptSessions,
}

impl WebEngine {
    /// `request` is a model's bytes for the route `load`, and otherwise a query. The answer has
    /// either a `result` or an `error`.
    pub fn answer(&mut self, route: &str, request: &[u8]) -> String {
        match self.route(route, request) {
            Ok(result) => json!({"result": result}).to_string(),
            Err(error) => json!({"error": error.to_string()}).to_string(),
        }
    }

    fn route(&mut self, route: &str, request: &[u8]) -> Result<Value> {
        if route == "load" {
            let model = Model::from_bytes(request)?;
            self.networks = Some(
                [Inference::Float32, Inference::fastest()].map(|way| way.network(&model.weights)),
            );
            self.sessions = KeptSessions::default();
            return Ok(json!(model.rules.to_string()));
        }
        let query: Query =
            serde_json::from_slice(request).map_err(|cause| bad_input!("{cause}"))?;
        let game = query.game()?;
        let (seed, stop) = (query.seed, &Stop::default());
        match route {
            "game" => Ok(json!(game.view())),
            "move" => {
                let name = query.player()?.to_string();
                Ok(json!(self.sessions.choose(&name, || self.agent(&query), &game, seed, stop)?))
            }
            _ => {
                let mut session = Session::new(&self.agent(&query)?);
                Ok(json!(review(&game, |game| session.choose(game, seed, stop))?))
            }
        }
    }

    fn agent(&self, query: &Query) -> Result<Agent> {
        let spec = query.player()?;
        spec.require_built_in()?;
        Agent::from_spec(&spec, |options: &NetworkOptions| {
            let [bare, searching] =
                self.networks.clone().ok_or_else(|| bad_input!("no model is loaded"))?;
            Ok(if options.is_bare() { bare } else { searching })
        })
    }
}
