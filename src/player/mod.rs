//! Everything that can choose a move, behind one spelling.

mod heuristic;
mod model_source;
mod network;
mod outside;
mod process;
mod rollouts;
mod seat;
mod spec;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

pub(crate) use model_source::ModelSource;
pub(crate) use outside::Terms;
use rayon::prelude::*;
pub(crate) use seat::{Choice, Decision, Seat, Turn};
pub(crate) use spec::{Kind, Spec};

use crate::game::{Game, Move, Rules};
use crate::net::{Engine, Model};
use crate::random::{Purpose, Random, stream};
use crate::solve::Tables;
use crate::{Result, Stop};

const BUILT_IN: [&str; 4] = ["random", "heuristic", "rollouts", "trained"];

/// A player, ready to play under one rule set.
#[derive(Clone)]
pub struct Player {
    name: String,
    method: Method,
    /// It is held to the moves that keep the solved result.
    tables: Option<Arc<Tables>>,
    caveat: Option<String>,
}

#[derive(Clone)]
enum Method {
    Random,
    Heuristic { depth: u32 },
    Rollouts { simulations: u32 },
    Network { engine: Engine, simulations: u32 },
    Outside(outside::Program),
}

/// How hard a player thinks.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Effort {
    Fixed,
    Depth(u32),
    Simulations(u32),
}

impl Effort {
    pub const MAX_DEPTH: u32 = 16;
}

impl Player {
    /// Loads a player by its spelling: `random`, `heuristic:depth=4`, `rollouts:sims=1000`,
    /// `trained:sims=200`, a model file or a run's folder.
    ///
    /// # Errors
    /// If the spelling is wrong, or a file that it names is unusable.
    pub fn load(spelling: &str, rules: &Rules) -> Result<Self> {
        Self::from_spec(&spelling.parse()?, rules)
    }

    pub(crate) fn from_spec(spec: &Spec, rules: &Rules) -> Result<Self> {
        let of = |method| Self { name: spec.to_string(), method, tables: None, caveat: None };
        let player = match &spec.kind {
            Kind::Random => of(Method::Random),
            &Kind::Heuristic { depth } => of(Method::Heuristic { depth }),
            &Kind::Rollouts { simulations } => of(Method::Rollouts { simulations }),
            Kind::Outside { command, terms } => {
                of(Method::Outside(outside::Program::new(command, terms)))
            }
            Kind::Network { source, simulations } => {
                let model = source.load(rules)?;
                let caveat = model.caveat(source, rules);
                Self { caveat, ..Self::from_model(spec.to_string(), &model, *simulations) }
            }
        };
        let tables = spec.tables.as_ref().map(|folder| Tables::open(folder, rules)).transpose()?;
        Ok(Self { tables: tables.map(Arc::new), ..player })
    }

    pub(crate) fn from_model(name: String, model: &Model, simulations: u32) -> Self {
        // Without search the network's numbers are the answer, so they must be exact.
        let prepare = if simulations == 0 { Engine::exact } else { Engine::fastest };
        let method = Method::Network { engine: prepare(&model.weights), simulations };
        Self { name, method, tables: None, caveat: None }
    }

    pub(crate) fn tables(&self) -> Option<&Tables> {
        self.tables.as_deref()
    }

    /// What the user should know about this player under these rules.
    pub(crate) fn caveat(&self) -> Option<&str> {
        self.caveat.as_deref()
    }

    /// The player's move, or `None` once the game is over. The seed breaks ties.
    ///
    /// # Errors
    /// If an outside engine breaks down, or tables cannot be read or are for other rules.
    pub fn choose(&self, game: &Game, seed: u64) -> Result<Option<Move>> {
        Ok(self.choice(game, seed, &Stop::default())?.map(|(chosen, _)| chosen))
    }

    pub(crate) fn choice(&self, game: &Game, seed: u64, stop: &Stop) -> Result<Option<Choice>> {
        Ok(self.analyse(std::slice::from_ref(game), seed, stop)?[0])
    }

    pub(crate) const fn effort(&self) -> Effort {
        match self.method {
            Method::Random | Method::Outside(_) => Effort::Fixed,
            Method::Heuristic { depth } => Effort::Depth(depth),
            Method::Rollouts { simulations } | Method::Network { simulations, .. } => {
                Effort::Simulations(simulations)
            }
        }
    }

    /// The same player with another depth or number of simulations, if it has one.
    pub(crate) fn with_effort(&self, amount: u32) -> Self {
        let mut player = self.clone();
        if let Method::Heuristic { depth: effort }
        | Method::Rollouts { simulations: effort }
        | Method::Network { simulations: effort, .. } = &mut player.method
        {
            *effort = amount;
        }
        player
    }

    /// The player's choice in each game that is not over, found on every core.
    pub(crate) fn analyse(
        &self,
        games: &[Game],
        seed: u64,
        stop: &Stop,
    ) -> Result<Vec<Option<Choice>>> {
        let analyse_batch = |seat: &mut Seat<'_>, batch: &[Game]| {
            seat.forget_earlier_games();
            let open = || batch.iter().filter(|game| game.outcome().is_none());
            let random = |game: &Game| stream(seed, Purpose::Analysis, game.position().key());
            let mut randoms: Vec<Random> = open().map(random).collect();
            let turns = open().zip(&mut randoms).map(|(game, random)| Turn { game, random });
            let mut decisions = seat.decide(&mut turns.collect::<Vec<_>>(), stop)?.into_iter();
            let next = |game: &Game| game.outcome().map_or_else(|| decisions.next(), |_| None);
            batch
                .iter()
                .map(next)
                .map(|decision| decision.map(Decision::played).transpose())
                .collect()
        };
        let batches =
            games.par_chunks(self.batch_size()).map_init(|| Seat::new(self), analyse_batch);
        Ok(batches.collect::<Result<Vec<Vec<_>>>>()?.concat())
    }

    /// How many games one seat should play at once.
    pub(crate) fn batch_size(&self) -> usize {
        match self.method {
            Method::Network { simulations, .. } if simulations > 20_000 => 1,
            // An engine may remember things within a game, so it plays one at a time.
            Method::Outside(_) => 1,
            _ => 8,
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
