//! Solved tables.

use std::path::Path;

use serde_json::{Value, json};

use crate::engine::game::{Game, Rules};
use crate::{Result, solve};

pub struct Tables(solve::Tables);

impl Tables {
    /// Also gives the rules that they were solved for.
    pub fn open(folder: &Path) -> Result<(Self, Rules)> {
        let rules = solve::Tables::stored_rules(folder)?;
        Ok((Self(solve::Tables::open(folder, &rules)?), rules))
    }

    /// The game's result with best play, each move's, and the moves that keep it.
    pub fn probe(&self, game: &Game) -> Result<Value> {
        self.0.require_serving(game.rules())?;
        let after = self.0.after_each_move_in(game)?.into_iter();
        Ok(json!({
            "result": self.0.result_in(game)?,
            "moves": after.map(|(legal, result)| (legal.to_string(), json!(result))).collect::<Value>(),
            "best_moves": self.0.keeping_moves_in(game)?[..],
        }))
    }

    pub fn plies(&self, game: &Game) -> Result<Option<u32>> {
        self.0.require_serving(game.rules())?;
        self.0.require_distances(game.position().child_count())?;
        self.0.plies(&game.position())
    }
}
