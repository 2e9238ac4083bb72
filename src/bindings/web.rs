//! The engine behind `laohu.js`: JSON in and JSON out.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::engine::agent::{Agent, KeptSessions, NetworkOptions};
use crate::engine::clock::Clock;
use crate::engine::error::bad_input;
use crate::engine::game::Rules;
use crate::engine::judge::Judge;
use crate::engine::net::{Inference, Model, Network};
use crate::engine::query::Query;
use crate::{Result, Stop};

/// At most one model, ready to run without search and with it.
pub struct WebEngine {
    networks: Option<[Arc<dyn Network>; 2]>,
    sessions: KeptSessions,
    clock: Clock,
}

impl WebEngine {
    pub fn new(clock: Clock) -> Self {
        Self { networks: None, sessions: KeptSessions::default(), clock }
    }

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
            let (rules, networks) = load(request)?;
            (self.networks, self.sessions) = (Some(networks), KeptSessions::default());
            return Ok(json!(rules.to_string()));
        }
        let query: Query = serde_json::from_str(&String::from_utf8_lossy(request))
            .map_err(|cause| bad_input!("{cause}"))?;
        let game = query.game()?;
        let (seed, stop) = (query.seed, &Stop::default());
        match route {
            "game" => Ok(json!(game.view())),
            "hint"
                if let agent = self.agent(&query)?
                    && agent.can_judge() =>
            {
                Judge::new(&agent, None, seed, stop)?.advise(&game)
            }
            "move" | "hint" => {
                let name = query.player()?.to_string();
                Ok(json!(self.sessions.choose(&name, || self.agent(&query), &game, seed, stop)?))
            }
            _ => Ok(json!(
                Judge::new(&self.agent(&query)?, None, seed, stop)?.review(&game, query.skip)?
            )),
        }
    }

    fn agent(&self, query: &Query) -> Result<Agent> {
        let spec = query.player()?;
        spec.require_built_in()?;
        let agent = Agent::from_spec(&spec, |options: &NetworkOptions| {
            let [bare, searching] =
                self.networks.clone().ok_or_else(|| bad_input!("no model is loaded"))?;
            Ok(if options.is_bare() { bare } else { searching })
        });
        Ok(agent?.with_clock(self.clock))
    }
}

fn load(bytes: &[u8]) -> Result<(Rules, [Arc<dyn Network>; 2])> {
    let Model { rules, weights, .. } = Model::from_bytes(bytes)?;
    Ok((rules, [Inference::Float32, Inference::fastest()].map(|way| way.network(&weights))))
}
