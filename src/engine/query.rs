//! What a page asks, of the server or of the engine in WebAssembly. Each query carries its whole
//! game, so nothing is kept between two.

use serde::Deserialize;

use crate::Result;
use crate::engine::agent::Spec;
use crate::engine::error::bad_input;
use crate::engine::game::{Game, Position, Rules};
use crate::engine::judge::{Judge, JudgedMove};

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
    /// With this, a review judges only the last move, beside this one in its place.
    better: Option<String>,
}

impl Query {
    pub fn game(&self) -> Result<Game> {
        let rules: Rules = self.rules.parse()?;
        let start = self.position.as_ref().map(|text| Position::parse(text, &rules)).transpose()?;
        let mut game = Game::starting_at(rules, start.unwrap_or(Position::start(&rules)));
        self.moves.iter().try_for_each(|text| game.try_play(text))?;
        Ok(game)
    }

    /// The last move beside the better one, if the query names one.
    pub fn compared(&self, judge: &mut Judge<'_>) -> Result<Option<JudgedMove>> {
        let Some(better) = &self.better else { return Ok(None) };
        let mut game = self.game()?;
        let played =
            game.undo().ok_or_else(|| bad_input!("`better` needs a move to compare with"))?;
        let better = game.position().parse_move(better, game.rules())?;
        judge.compare(&game, played, better).map(Some)
    }

    pub fn player(&self) -> Result<Spec> {
        self.player.as_deref().unwrap_or("trained").parse()
    }
}
