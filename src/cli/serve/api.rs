//! What the page can ask. Each request carries its whole game, so the server keeps nothing.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::agent::{Kind, Spec};
use crate::error::require;
use crate::game::{Game, Rules};
use crate::net::Model;
use crate::player::{Player, UgiSettings};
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

    /// The state of a game.
    pub fn game(&self, query: &Query) -> Result<Value> {
        Ok(json!(query.replay()?.view()))
    }

    /// A player's move, and its estimate.
    pub fn think(&self, query: &Query, stop: &Stop) -> Result<Value> {
        let game = query.replay()?;
        let player = self.player(query.player.as_deref().unwrap_or("trained"), game.rules())?;
        let choice = player.choice(&game, query.seed, stop)?;
        Ok(choice.map_or(json!({"move": null, "value": null}), |choice| json!(choice)))
    }

    /// Only built-in players, within bounds: never a path, tables or a command.
    fn player(&self, spelling: &str, rules: &Rules) -> Result<Player> {
        let spec: Spec = spelling.parse()?;
        let is_bounded = match &spec.kind {
            Kind::Random | Kind::Outside { .. } => true,
            Kind::Heuristic { depth } => *depth <= MOST_DEPTH,
            Kind::Rollouts { simulations } => *simulations <= MOST_SIMULATIONS,
            Kind::Network { options, .. } => options.search.simulations <= MOST_SIMULATIONS,
        };
        require!(
            is_bounded && spec.require_built_in().is_ok(),
            "the page may ask only for built-in players, up to depth={MOST_DEPTH} and sims={MOST_SIMULATIONS}"
        );
        match &self.model {
            Some(model) => Player::with_model(&spec, rules, model),
            None => Player::from_spec(&spec, rules, &UgiSettings::default()),
        }
    }
}
