//! Everything that can choose a move, behind one spelling: the engine's agents, model files,
//! ONNX files, other programs, and any of them held to solved tables.

mod model_source;
pub(crate) mod names;
mod outside;
mod process;
mod reviewing;
mod stored_network;
#[cfg(test)]
mod tests;
mod timed;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use model_source::{EXPORTED_MODEL, LATEST_MODEL};
pub(crate) use outside::UgiSettings;
use rayon::prelude::*;
pub(crate) use reviewing::{Review, ReviewedMove};
pub(crate) use stored_network::StoredNetwork;
pub(crate) use timed::Budget;

use crate::engine::agent::{
    Agent, Effort, Kind, ModelSource, MoveFilter, NetworkOptions, Session, Spec,
};
use crate::engine::game::{Game, Move, MoveList, Rules};
use crate::engine::net::{Model, Network};
use crate::engine::search::Choice;
use crate::solve::Tables;
use crate::{Result, Stop};

/// How many games a player takes at once. A long search has a large graph, and so takes one.
pub const fn games_side_by_side(simulations: u32) -> usize {
    if simulations > 2000 { 1 } else { 8 }
}

/// A player, ready to play under one rule set.
#[derive(Clone)]
pub struct Player {
    name: String,
    agent: Agent,
    /// The agent is held to the moves that keep the solved result.
    tables: Option<Arc<Tables>>,
    is_perfect: bool,
    caveat: Option<String>,
    checkpoint: Option<RunCheckpoint>,
}

/// Where in a run a player's model was kept.
#[derive(Clone)]
pub struct RunCheckpoint {
    pub run: PathBuf,
    /// Those that the run had played by then.
    pub positions: u64,
}

impl MoveFilter for Tables {
    fn allowed_moves(&self, game: &Game) -> Result<MoveList> {
        self.require_serving(game.rules())?;
        self.sound_moves(game)
    }
}

struct PerfectMoves(Arc<Tables>);

impl MoveFilter for PerfectMoves {
    fn allowed_moves(&self, game: &Game) -> Result<MoveList> {
        self.0.require_serving(game.rules())?;
        self.0.perfect_moves(game)
    }
}

impl Player {
    /// Loads a player by its spelling: `random`, `heuristic:depth=4`, `rollouts:sims=1000`,
    /// `trained:sims=200`, a model file, a run's or an export's folder, or with the feature `onnx` an
    /// ONNX file.
    ///
    /// # Errors
    /// If the spelling is wrong, or a file that it names is unusable.
    pub fn load(spelling: &str, rules: &Rules) -> Result<Self> {
        Self::from_spec(&spelling.parse()?, rules, &UgiSettings::default())
    }

    pub(crate) fn from_spec(spec: &Spec, rules: &Rules, ugi: &UgiSettings) -> Result<Self> {
        match &spec.kind {
            Kind::Network { source, .. } => {
                let network = source.network(rules)?;
                let caveat = network.caveat(source, rules);
                let checkpoint = match (source, &network) {
                    (ModelSource::Path(path), StoredNetwork::Model(model)) => {
                        let positions = model.training.samples;
                        names::run_of(path).map(|run| RunCheckpoint { run: run.into(), positions })
                    }
                    _ => None,
                };
                Ok(Self { caveat, checkpoint, ..Self::with_stored(spec, rules, &network)? })
            }
            Kind::Outside { command } => {
                let program = Arc::new(outside::Program::new(command, ugi));
                Self::new(spec, rules, Agent::outside(program))
            }
            _ => Self::new(spec, rules, Agent::new_without_network(spec)?),
        }
    }

    /// The player as spelt, with this network in place of any that it names.
    pub(crate) fn with_stored(spec: &Spec, rules: &Rules, stored: &StoredNetwork) -> Result<Self> {
        Self::with_network(spec, rules, |options| stored.for_player(options))
    }

    pub(crate) fn with_network(
        spec: &Spec,
        rules: &Rules,
        network: impl FnOnce(&NetworkOptions) -> Arc<dyn Network>,
    ) -> Result<Self> {
        Self::new(spec, rules, Agent::from_spec(spec, |options| Ok(network(options)))?)
    }

    /// A model under its own rules, with the usual search.
    pub(crate) fn from_model(model: &Model, simulations: u32) -> Result<Self> {
        let spec = Spec::of_network(&format!("sims={simulations}"))?;
        Self::with_stored(&spec, &model.rules, &StoredNetwork::Model(model.clone()))
    }

    fn new(spec: &Spec, rules: &Rules, agent: Agent) -> Result<Self> {
        let tables = spec.tables.as_ref().map(|folder| Tables::open(folder, rules)).transpose()?;
        let player = Self {
            name: names::public_name(spec),
            agent,
            tables: None,
            is_perfect: spec.kind == Kind::Perfect,
            caveat: None,
            checkpoint: None,
        };
        let Some(tables) = tables else { return Ok(player) };
        let player = player.held_to(Arc::new(tables));
        if player.is_perfect {
            player.require_tables(rules.resign_below)?;
        }
        Ok(player)
    }

    pub(crate) fn perfect(tables: Arc<Tables>) -> Result<Self> {
        let agent = Agent::new("random", tables.rules())?;
        let random = Self::new(&"random".parse()?, tables.rules(), agent)?;
        Ok(Self { name: "perfect".into(), is_perfect: true, ..random }.held_to(tables))
    }

    pub(crate) fn named(self, name: String) -> Self {
        Self { name, ..self }
    }

    pub(crate) fn held_to(self, tables: Arc<Tables>) -> Self {
        let agent = match self.is_perfect {
            true => self.agent.held_to(Arc::new(PerfectMoves(tables.clone()))),
            false => self.agent.held_to(tables.clone()),
        };
        Self { agent, tables: Some(tables), ..self }
    }

    pub(crate) const fn agent(&self) -> &Agent {
        &self.agent
    }

    pub(crate) fn tables(&self) -> Option<&Tables> {
        self.tables.as_deref()
    }

    /// Refuses tables that lack what the player needs in a game with this many children.
    pub(crate) fn require_tables(&self, children: u8) -> Result<()> {
        match &self.tables {
            Some(tables) if self.is_perfect => tables.require_distances(children),
            Some(tables) => tables.require_layers(children),
            None => Ok(()),
        }
    }

    /// What the user should know about this player under these rules.
    pub(crate) fn caveat(&self) -> Option<&str> {
        self.caveat.as_deref()
    }

    pub(crate) const fn checkpoint(&self) -> Option<&RunCheckpoint> {
        self.checkpoint.as_ref()
    }

    /// The player's move, or `None` once the game is over. The seed makes its random choices.
    ///
    /// # Errors
    /// If an outside engine or an ONNX network breaks down, or tables cannot be read or are for other rules.
    pub fn choose(&self, game: &Game, seed: u64) -> Result<Option<Move>> {
        Ok(self.choice(game, seed, &Stop::default())?.map(|choice| choice.chosen))
    }

    pub(crate) fn choice(&self, game: &Game, seed: u64, stop: &Stop) -> Result<Option<Choice>> {
        let choice = Session::new(&self.agent).choose(game, seed, stop)?;
        stop.check().map(|()| choice)
    }

    pub(crate) const fn effort(&self) -> Effort {
        self.agent.effort()
    }

    /// The player's choice in each game that is not over, found on every core.
    pub(crate) fn analyse(
        &self,
        games: &[Game],
        seed: u64,
        stop: &Stop,
    ) -> Result<Vec<Option<Choice>>> {
        let analyse_batch = |session: &mut Session, batch: &[Game]| {
            // What a search kept of other games must not reach these, since threads share the
            // games out as they come.
            session.forget_earlier_games();
            let choices = session.choose_each(batch, seed, stop)?;
            stop.check().map(|()| choices)
        };
        let batches = games.par_chunks(self.batch_size());
        let batches = batches.map_init(|| Session::new(&self.agent), analyse_batch);
        Ok(batches.collect::<Result<Vec<Vec<_>>>>()?.concat())
    }

    /// How many games one session should play at once.
    pub(crate) const fn batch_size(&self) -> usize {
        match self.effort() {
            // An engine may remember things within a game, and a search that goes by the clock needs the
            // thread to itself.
            _ if self.agent.is_outside() || self.agent.movetime().is_some() => 1,
            Effort::Simulations(simulations) => games_side_by_side(simulations),
            Effort::Fixed | Effort::Depth(_) => games_side_by_side(0),
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Player").field(&self.name).finish()
    }
}
