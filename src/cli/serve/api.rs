//! The server's answers to the page.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::arena::player::{Player, StoredNetwork, UgiSettings};
use crate::engine::agent::{Effort, KeptSessions, Kind, Spec};
use crate::engine::error::require;
use crate::engine::game::{Game, Rules};
use crate::engine::query::Query;
use crate::export::page;
use crate::solve::Tables;
use crate::{Result, Stop};

const MOST_DEPTH: u32 = 8;
/// A search must end within one of these two.
const MOST_SIMULATIONS: u32 = 25_000;
const MOST_MOVETIME: Duration = Duration::from_secs(1);
/// Likewise a review, over all the moves of its game.
const MOST_REVIEW_SIMULATIONS: usize = 1_000_000;
const MOST_REVIEW_TIME: Duration = Duration::from_secs(20);

pub struct Api {
    /// What the page offers first.
    rules: Rules,
    /// What `trained` stands for, if not the shipped models.
    network: Option<StoredNetwork>,
    offer: page::Offer,
    tables: Option<Arc<Tables>>,
    sessions: KeptSessions,
}

impl Api {
    pub fn new(
        rules: Rules,
        network: Option<StoredNetwork>,
        tables: Option<&Path>,
    ) -> Result<Self> {
        let tables = tables.map(|folder| Tables::open(folder, &Tables::stored_rules(folder)?));
        let own = network.as_ref().map(|network| page::Offer::of_own(network, &rules));
        Ok(Self {
            offer: own.unwrap_or(Ok(page::Offer::Shipped))?,
            rules,
            network,
            tables: tables.transpose()?.map(Arc::new),
            sessions: KeptSessions::default(),
        })
    }

    pub fn setup(&self) -> Value {
        let mut setup = page::setup(&self.rules, false, self.offer);
        let has_distances =
            |tables: &Arc<Tables>| tables.has_distances(tables.rules().resign_below);
        setup["perfect"] = json!(self.tables.as_ref().is_some_and(has_distances));
        setup
    }

    /// The state of a game, with the solved result of each move where the tables have it.
    pub fn game(&self, query: &Query) -> Result<Value> {
        let game = query.game()?;
        let mut state = json!(game.view());
        if let Some(tables) = self.tables_for(&game) {
            let each = tables.after_each_move_in(&game)?.into_iter();
            state["solved_moves"] =
                each.map(|(legal, result)| (legal.to_string(), json!(result))).collect();
            state["solved"] = json!(tables.result_in(&game)?);
        }
        Ok(state)
    }

    /// A player's move, with its estimate and its reasons.
    pub fn think(&self, query: &Query, stop: &Stop) -> Result<Value> {
        let (game, spec) = (query.game()?, query.player()?);
        let tables = self.tables_for(&game).filter(|_| spec.to_string() == "perfect");
        let load = || match tables {
            Some(tables) => Player::perfect(tables.clone()),
            None => self.player(&spec, game.rules()),
        };
        let agent = || Ok(load()?.agent().clone());
        let choice = self.sessions.choose(&spec.to_string(), agent, &game, query.seed, stop)?;
        Ok(choice.map_or(json!({"move": null, "value": null}), |choice| json!(choice)))
    }

    /// A judge's advice, which is exact where the tables have the game.
    pub fn hint(&self, query: &Query, stop: &Stop) -> Result<Value> {
        let game = query.game()?;
        let player = self.player(&query.player()?, game.rules())?;
        if game.outcome().is_some() || !player.agent().can_judge() {
            return self.think(query, stop);
        }
        player.judge(self.tables_for(&game), query.seed, stop)?.advise(&game)
    }

    pub fn review(&self, query: &Query, stop: &Stop) -> Result<Value> {
        let game = query.game()?;
        let judge = self.player(&query.player()?, game.rules())?;
        if let Effort::Simulations(each) = judge.effort() {
            let (plies, movetime) = (game.moves().len(), judge.agent().movetime());
            require!(
                each as usize * plies <= MOST_REVIEW_SIMULATIONS
                    || movetime.is_some_and(|each| each * plies as u32 <= MOST_REVIEW_TIME),
                "a review may take {MOST_REVIEW_SIMULATIONS} simulations in all, or {} seconds",
                MOST_REVIEW_TIME.as_secs()
            );
        }
        let tables = self.tables_for(&game);
        match query.compared(&mut judge.judge(tables, query.seed, stop)?)? {
            Some(last) => Ok(json!([last])),
            None => Ok(json!(judge.review(&game, query.skip, tables, query.seed, stop)?.moves)),
        }
    }

    /// The tables, if they have every position of this game.
    fn tables_for(&self, game: &Game) -> Option<&Arc<Tables>> {
        let (tables, children) = (self.tables.as_ref()?, game.positions()[0].child_count());
        tables
            .require_serving(game.rules())
            .and(tables.require_layers(children))
            .ok()
            .and(Some(tables))
    }

    /// Only built-in players, within bounds: never a path, tables or a command.
    fn player(&self, spec: &Spec, rules: &Rules) -> Result<Player> {
        let is_bounded = match &spec.kind {
            Kind::Random | Kind::Perfect | Kind::Outside { .. } => true,
            Kind::Heuristic { depth } => *depth <= MOST_DEPTH,
            Kind::Rollouts { simulations } => *simulations <= MOST_SIMULATIONS,
            Kind::Network { options, .. } => {
                options.search.simulations <= MOST_SIMULATIONS
                    || options.movetime.is_some_and(|time| time <= MOST_MOVETIME)
            }
        };
        require!(
            is_bounded && spec.require_built_in().is_ok(),
            "the page may ask only for built-in players, up to depth={MOST_DEPTH}, and sims={MOST_SIMULATIONS} or movetime={}",
            MOST_MOVETIME.as_millis()
        );
        match &self.network {
            Some(network) => Player::with_stored(spec, rules, network),
            None => Player::from_spec(spec, rules, &UgiSettings::default()),
        }
    }
}
