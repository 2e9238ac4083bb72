//! The engine behind `laohu.js`: JSON in and JSON out.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::engine::agent::{Agent, KeptSessions, Kind, NetworkOptions, Session, Spec};
use crate::engine::clock::Clock;
use crate::engine::error::bad_input;
use crate::engine::game::Rules;
use crate::engine::judge::Judge;
use crate::engine::net::{Coverage, Inference, Model, Network};
use crate::engine::query::Query;
use crate::{Result, Stop};

/// How long the route `think` searches before it answers. A request to stop waits so long at most.
const SLICE: Duration = Duration::from_millis(40);

/// At most one model, with the searches that it has begun.
pub struct WebEngine {
    model: Option<LoadedModel>,
    sessions: KeptSessions,
    clock: Clock,
}

/// A model that is ready to run without search and with it.
struct LoadedModel {
    bare: Arc<dyn Network>,
    searching: Arc<dyn Network>,
    trained_for: Rules,
    varied: Vec<String>,
}

impl WebEngine {
    pub fn new(clock: Clock) -> Self {
        Self { model: None, sessions: KeptSessions::default(), clock }
    }

    /// `request` is a model's bytes for the route `load`, and otherwise a query. The answer has either
    /// an `error`, or a `result` and perhaps a `note` on it.
    pub fn answer(&mut self, route: &str, request: &[u8]) -> String {
        let answer = if route == "load" { self.load(request) } else { self.ask(route, request) };
        answer.unwrap_or_else(|error| json!({"error": error.to_string()})).to_string()
    }

    fn load(&mut self, bytes: &[u8]) -> Result<Value> {
        let Model { rules, weights, trained_for, varied, .. } = Model::from_bytes(bytes)?;
        let [bare, searching] =
            [Inference::Float32, Inference::fastest()].map(|way| way.network(&weights));
        self.model = Some(LoadedModel { bare, searching, trained_for, varied });
        self.sessions = KeptSessions::default();
        Ok(json!({"result": rules.to_string()}))
    }

    fn ask(&self, route: &str, request: &[u8]) -> Result<Value> {
        let query: Query = serde_json::from_str(&String::from_utf8_lossy(request))
            .map_err(|cause| bad_input!("{cause}"))?;
        let game = query.game()?;
        if route == "game" {
            return Ok(json!({"result": game.view()}));
        }
        let spec = query.player()?;
        let agent = self.agent(&spec)?;
        let (name, seed, stop) = (spec.to_string(), query.seed, &Stop::default());
        let think = |session: &mut Session| {
            let choice = session.choose_in_slices(&game, seed, SLICE, stop)?;
            Ok(json!({"choice": choice, "is_paused": session.is_paused()}))
        };
        let result = match route {
            "review" => {
                let judge = &mut Judge::new(&agent, None, seed, stop)?;
                match query.compared(judge)? {
                    Some(last) => json!([last]),
                    None => json!(judge.review(&game, query.skip)?),
                }
            }
            "hint" if agent.can_judge() => Judge::new(&agent, None, seed, stop)?.advise(&game)?,
            "think" => self.sessions.ask(&name, || Ok(agent), &game, think)?,
            _ => json!(self.sessions.choose(&name, || Ok(agent), &game, seed, stop)?),
        };
        let model = self.model.as_ref().filter(|_| matches!(spec.kind, Kind::Network { .. }));
        let note = model.and_then(|LoadedModel { trained_for, varied, .. }| {
            Coverage { trained_for, varied }.caveat("model.safetensors", game.rules())
        });
        Ok(json!({"result": result, "note": note}))
    }

    fn agent(&self, spec: &Spec) -> Result<Agent> {
        spec.require_built_in()?;
        let agent = Agent::from_spec(spec, |options: &NetworkOptions| {
            let model = self.model.as_ref().ok_or_else(|| bad_input!("no model is loaded"))?;
            Ok(if options.is_bare() { &model.bare } else { &model.searching }.clone())
        });
        Ok(agent?.with_clock(self.clock))
    }
}
