//! What a page asks, of the server or of the engine in WebAssembly. Each query carries its whole
//! game, so nothing is kept between two.

use serde::Deserialize;

use crate::Result;
use crate::engine::agent::Spec;
use crate::engine::game::{Game, Position, Rules};

#[derive(Deserialize)]
pub struct Query {
    rules: String,
    /// Where the game began, if not at the start.
    position: Option<String>,
    moves: Vec<String>,
    player: Option<String>,
    #[serde(default)]
    pub seed: u64,
    /// The moves that a review leaves out, from the first on.
    #[serde(default)]
    pub skip: usize,
}

impl Query {
    pub fn game(&self) -> Result<Game> {
        let rules: Rules = self.rules.parse()?;
        let start = self.position.as_ref().map(|text| Position::parse(text, &rules)).transpose()?;
        let mut game = Game::starting_at(rules, start.unwrap_or(Position::start(&rules)));
        self.moves.iter().try_for_each(|text| game.try_play(text))?;
        Ok(game)
    }

    pub fn player(&self) -> Result<Spec> {
        self.player.as_deref().unwrap_or("trained").parse()
    }
}
