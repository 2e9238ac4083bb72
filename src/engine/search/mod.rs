//! Gumbel MCTS (Danihelka et al., 2022), a step at a time.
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

mod batch;
mod cache;
mod choice;
mod formulas;
mod halving;
mod request;
mod root;
mod settings;
#[cfg(test)]
mod tests;
mod tree;

pub use crate::engine::net::Chances;
pub(crate) use batch::BatchSearch;
pub use choice::{Candidate, Choice};
pub(crate) use formulas::gumbel;
pub(crate) use request::SearchRequest;
pub(crate) use root::SearchResult;
pub(crate) use settings::{MAX_SIMULATIONS, SearchSettings};

use crate::engine::game::Game;
use crate::engine::net::{Inference, Meaning, Model};

/// One model's search, which the caller drives. It keeps its tree from one move of a game to the
/// next.
pub struct Search {
    batch: BatchSearch,
    meaning: Meaning,
    /// None while there is no move to find.
    game: Option<Game>,
}

impl Search {
    /// A search that has not begun.
    pub fn new(model: &Model) -> Self {
        let evaluator = Inference::fastest().network(&model.weights).evaluator();
        Self { batch: BatchSearch::new(evaluator), meaning: model.weights.meaning, game: None }
    }

    /// Begins to search a game's position. Sequential halving shares out its budget in advance, so
    /// it needs the number of `simulations`, from 1 to a million.
    pub fn begin(&mut self, game: &Game, simulations: u32) {
        self.game = game.outcome().is_none().then(|| game.clone());
        if let Some(game) = &self.game {
            let usual = SearchSettings::for_play(simulations.clamp(1, MAX_SIMULATIONS));
            let settings = usual.with_meaning(self.meaning);
            self.batch.begin(&mut [SearchRequest::plain(game)], &settings);
        }
    }

    /// Runs one simulation. Returns `false` once the budget is spent or the result is certain.
    pub fn step(&mut self) -> bool {
        self.game.as_ref().is_some_and(|game| self.batch.step(&[game]))
    }

    /// The best move so far, with its reasons. There is none in a game that is over.
    pub fn choice(&self) -> Option<Choice> {
        let mut choice = self.game.as_ref().map(|_| self.batch.choice(0))?;
        choice.calibrate(&self.meaning.calibration);
        Some(choice)
    }
}
