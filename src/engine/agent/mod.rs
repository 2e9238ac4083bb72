//! The built-in ways to choose a move.

mod heuristic;
mod kept_sessions;
mod levels;
mod limits;
mod network;
mod outside;
mod rollouts;
mod session;
mod spec;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use heuristic::best_moves as heuristic_moves;
pub use kept_sessions::KeptSessions;
pub(crate) use limits::SearchLimits;
pub(crate) use outside::{Connection, Decision, MoveFilter, OutsideEngine};
pub(crate) use session::Session;
pub(crate) use spec::{BUILT_IN, Kind, MAX_DEPTH, ModelSource, NetworkOptions, Spec};

use crate::engine::clock::{Clock, system_clock};
use crate::engine::error::{bad_input, require};
use crate::engine::game::Game;
use crate::engine::net::{Inference, Model, Network, ValueScale};
use crate::engine::search::{Choice, MAX_SIMULATIONS};
use crate::{Result, Stop};

/// A way to choose moves that needs no files: random play, the baseline, playouts or a model.
///
/// ```
/// use laohu::{Agent, game::{Game, Rules}};
///
/// let mut game = Game::new(Rules::default());
/// let agent = Agent::new("trained:level=3", game.rules())?;
/// while let Some(choice) = agent.choose(&game, 1) {
///     game.play(choice.chosen)?;
/// }
/// assert!(game.outcome().is_some());
/// # Ok::<(), laohu::Error>(())
/// ```
#[derive(Clone)]
pub struct Agent {
    strategy: Strategy,
    /// The share of its moves that are random.
    blunder: f32,
    filter: Option<Arc<dyn MoveFilter>>,
    clock: Clock,
}

#[derive(Clone)]
enum Strategy {
    Random,
    Heuristic { depth: u32 },
    Rollouts { simulations: u32 },
    Network { network: Arc<dyn Network>, options: NetworkOptions },
    Outside(Arc<dyn OutsideEngine>),
}

/// How hard an agent thinks.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Effort {
    Fixed,
    Depth(u32),
    Simulations(u32),
}

impl Agent {
    /// A built-in agent by its spelling, such as `random`, `heuristic:depth=4`, `rollouts` or
    /// `trained:sims=200`. The rules pick among the shipped models.
    ///
    /// # Errors
    /// If the spelling is wrong, or names a file or a program.
    pub fn new(spelling: &str, rules: &crate::engine::game::Rules) -> Result<Self> {
        let spec: Spec = spelling.parse()?;
        spec.require_built_in()?;
        Self::from_spec(&spec, |options| Ok(Self::network_for(&Model::shipped(rules)?, options)))
    }

    /// An agent with a model of the caller's. `options` are those of `trained`, such as `sims=200`
    /// or `level=3`, joined by commas. They may be empty.
    ///
    /// # Errors
    /// If an option or its value is wrong.
    pub fn with_model(model: &Model, options: &str) -> Result<Self> {
        let spec = Spec::of_network(options)?;
        require!(spec.tables.is_none(), "an agent takes no tables");
        Self::from_spec(&spec, |options| Ok(Self::network_for(model, options)))
    }

    /// The agent's move, or `None` once the game is over. The seed makes its random choices.
    pub fn choose(&self, game: &Game, seed: u64) -> Option<Choice> {
        // Only tables and outside engines can fail, and no public constructor takes them.
        Session::new(self).choose(game, seed, &Stop::default()).ok()?
    }

    const fn of(strategy: Strategy) -> Self {
        Self { strategy, blunder: 0.0, filter: None, clock: system_clock }
    }

    pub(crate) const fn heuristic(depth: u32) -> Self {
        Self::of(Strategy::Heuristic { depth })
    }

    pub(crate) fn outside(engine: Arc<dyn OutsideEngine>) -> Self {
        Self::of(Strategy::Outside(engine))
    }

    pub(crate) const fn is_outside(&self) -> bool {
        matches!(self.strategy, Strategy::Outside(_))
    }

    pub(crate) fn held_to(self, filter: Arc<dyn MoveFilter>) -> Self {
        Self { filter: Some(filter), ..self }
    }

    pub(crate) fn with_clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    /// Without search the network's numbers are the answer, so they are not rounded to integers.
    pub(crate) fn network_for(model: &Model, options: &NetworkOptions) -> Arc<dyn Network> {
        let inference = if options.is_bare() { Inference::Float32 } else { Inference::fastest() };
        inference.network(&model.weights)
    }

    pub(crate) fn new_without_network(spec: &Spec) -> Result<Self> {
        Self::from_spec(spec, |_| Err(bad_input!("`{spec}` needs a model")))
    }

    /// `network` is asked only if the spelling names one.
    pub(crate) fn from_spec(
        spec: &Spec,
        network: impl FnOnce(&NetworkOptions) -> Result<Arc<dyn Network>>,
    ) -> Result<Self> {
        let strategy = match &spec.kind {
            Kind::Random | Kind::Perfect => Strategy::Random,
            &Kind::Heuristic { depth } => Strategy::Heuristic { depth },
            &Kind::Rollouts { simulations } => Strategy::Rollouts { simulations },
            Kind::Network { options, .. } => {
                let network = network(options)?;
                Strategy::Network { options: options.suited_to(&*network)?, network }
            }
            Kind::Outside { .. } => return Err(bad_input!("`{spec}` is another program")),
        };
        Ok(Self { blunder: spec.blunder, ..Self::of(strategy) })
    }

    /// Whether it gives values.
    pub(crate) const fn can_judge(&self) -> bool {
        matches!(self.effort(), Effort::Simulations(_))
    }

    /// The same network or playouts, with so many times the simulations, and only after the truth: it makes
    /// no careless moves, and does not mind a draw.
    pub(crate) fn impartial(&self, times: u32) -> Result<Self> {
        let Effort::Simulations(simulations) = self.effort() else {
            return Err(bad_input!(
                "that player gives no values, so it cannot judge a game; take a model, such as trained"
            ));
        };
        let mut judge = Self { blunder: 0.0, ..self.clone() };
        judge.set_effort(simulations.saturating_mul(times).min(MAX_SIMULATIONS.max(simulations)));
        if let Strategy::Network { options, .. } = &mut judge.strategy {
            (options.level, options.temperature, options.variety) = (None, 0.0, None);
            (options.search.contempt, options.search.repetition_penalty) = (0.0, 0.0);
        }
        Ok(judge)
    }

    /// What its values mean.
    pub(crate) fn value_scale(&self) -> ValueScale {
        match &self.strategy {
            Strategy::Network { network, .. } => network.value_scale(),
            _ => ValueScale::USUAL,
        }
    }

    /// The time that it takes for a move, if it goes by the clock.
    pub(crate) const fn movetime(&self) -> Option<Duration> {
        match &self.strategy {
            Strategy::Network { options, .. } => options.movetime,
            _ => None,
        }
    }

    /// Those of a network that searches.
    pub(crate) const fn limits(&self) -> Option<SearchLimits> {
        match &self.strategy {
            Strategy::Network { options, .. } if !options.is_bare() => Some(SearchLimits {
                simulations: options.search.simulations,
                movetime: options.movetime,
            }),
            _ => None,
        }
    }

    fn with_limits(mut self, limits: SearchLimits) -> Self {
        if let Strategy::Network { options, .. } = &mut self.strategy {
            (options.search.simulations, options.movetime) = (limits.simulations, limits.movetime);
        }
        self
    }

    /// The same agent, for a caller who keeps the time itself.
    pub(crate) fn without_movetime(mut self) -> Self {
        if let Strategy::Network { options, .. } = &mut self.strategy {
            options.movetime = None;
        }
        self
    }

    /// Whether a second search of a position goes on from the first.
    pub(crate) const fn keeps_its_search(&self) -> bool {
        matches!(self.strategy, Strategy::Network { .. })
    }

    pub(crate) const fn effort(&self) -> Effort {
        match &self.strategy {
            Strategy::Random | Strategy::Outside(_) => Effort::Fixed,
            Strategy::Heuristic { depth } => Effort::Depth(*depth),
            Strategy::Rollouts { simulations } => Effort::Simulations(*simulations),
            Strategy::Network { options, .. } => Effort::Simulations(options.search.simulations),
        }
    }

    /// Sets the depth or the number of simulations, if the agent has one.
    pub(crate) fn set_effort(&mut self, amount: u32) {
        match &mut self.strategy {
            Strategy::Random | Strategy::Outside(_) => {}
            Strategy::Heuristic { depth: effort } | Strategy::Rollouts { simulations: effort } => {
                *effort = amount;
            }
            Strategy::Network { options, .. } => options.search.simulations = amount,
        }
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent").field("effort", &self.effort()).finish_non_exhaustive()
    }
}
