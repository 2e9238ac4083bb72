//! Monte Carlo tree search on a graph of positions, a step at a time.
//!
//! ```
//! use laohu::game::{Game, Rules};
//! use laohu::{Model, search::Search};
//!
//! let game = Game::new(Rules::preset("two-tigers-fixed")?);
//! let mut search = Search::new(&Model::shipped(game.rules())?);
//! search.begin(&game, 100);
//! while search.step() {}
//! let choice = search.choice().expect("the game is not over");
//! assert_eq!(choice.line[0], choice.chosen);
//! assert_eq!(choice.candidates.iter().map(|candidate| candidate.visits).sum::<u32>(), 100);
//! # Ok::<(), laohu::Error>(())
//! ```

mod backup;
mod batch;
mod choice;
mod expansion;
mod graph;
mod mcts;
mod result;
mod settings;
#[cfg(test)]
mod tests;

pub use crate::engine::net::Chances;
pub(crate) use batch::{BatchSearch, Turn};
pub use choice::{Candidate, Choice};
pub(crate) use graph::Proof;
pub(crate) use result::SearchResult;
pub(crate) use settings::{MAX_NODES, MAX_SIMULATIONS, SearchSettings, value_range};

use crate::engine::game::Game;
use crate::engine::net::{Inference, Model, ValueScale};

/// One model's search, which the caller drives. It keeps its graph from one move of a game to the
/// next.
pub struct Search {
    batch: BatchSearch,
    scale: ValueScale,
    /// None while there is no move to find.
    game: Option<Game>,
    budget: u64,
}

impl Search {
    /// A search that has not begun.
    pub fn new(model: &Model) -> Self {
        let network = Inference::fastest().network(&model.weights);
        let settings = SearchSettings::default().suited_to(&*network);
        Self {
            batch: BatchSearch::new(network.evaluator(), settings),
            scale: network.value_scale(),
            game: None,
            budget: 0,
        }
    }

    /// Begins to search a game's position, with at most so many `simulations`. It may be stopped after
    /// any of them, so a caller who goes by the clock can give `u32::MAX`.
    pub fn begin(&mut self, game: &Game, simulations: u32) {
        self.game = game.outcome().is_none().then(|| game.clone());
        self.budget = simulations.max(1).into();
        if let Some(game) = &self.game {
            let turns = [Turn::new(game, 0)];
            self.batch.begin(&turns);
            self.batch.run(&turns, |_| false);
        }
    }

    /// Runs one simulation. Returns `false` once the budget is spent or the result is certain.
    pub fn step(&mut self) -> bool {
        let Some(game) = &self.game else { return false };
        let before = self.batch.simulations(0);
        self.batch.run(&[Turn::new(game, 0)], |done| done == before && done < self.budget);
        self.batch.simulations(0) > before
    }

    /// The best move so far, with its reasons. There is none in a game that is over.
    pub fn choice(&self) -> Option<Choice> {
        let (game, result) = self.game.as_ref().map(|game| (game, self.batch.result(0)))?;
        Some(result.choice(result.best().0).with_chances(&self.scale, game))
    }
}
