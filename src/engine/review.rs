//! Judging each move of a game.

use serde::Serialize;

use crate::Result;
use crate::engine::game::{Game, Move, Outcome, Side, Value};
use crate::engine::search::Choice;

/// A move that costs its side this much value is a turning point. A long win is worth about 0.3,
/// and two searches of one position differ by about 0.05.
const TURNING_LOSS: f32 = 0.15;

/// One move of a game, judged. Values are the children's.
#[derive(Debug, Clone, Serialize)]
pub struct JudgedMove {
    /// Its number, from 1.
    pub ply: usize,
    #[serde(rename = "move")]
    pub played: Move,
    pub side: Side,
    pub value_before: f32,
    /// After the move.
    pub value: f32,
    /// What the judge would have played.
    pub best: Move,
    /// How much value the move cost its side.
    pub loss: f32,
    pub turning_point: bool,
}

/// `judge` gives the best move and the value in each position of the game, in order.
pub fn review(
    whole: &Game,
    mut judge: impl FnMut(&Game) -> Result<Option<Choice>>,
) -> Result<Vec<JudgedMove>> {
    let mut game = Game::starting_at(*whole.rules(), whole.positions()[0]);
    let mut before = judge(&game)?;
    let mut judged = Vec::new();
    for &played in whole.moves() {
        let (side, Some(choice)) = (game.position().to_move(), before) else { break };
        game.play_unchecked(played);
        before = judge(&game)?;
        let value = match game.outcome() {
            Some(Outcome::Win(winner)) => Value::win_for(winner).0,
            _ => before.as_ref().and_then(|next| next.value).unwrap_or(0.0),
        };
        let (best, value_before) = (choice.chosen, choice.value.unwrap_or(0.0));
        let loss =
            if played == best { 0.0 } else { Value(value_before - value).for_side(side).max(0.0) };
        let (ply, turning_point) = (game.moves().len(), loss >= TURNING_LOSS);
        judged.push(JudgedMove {
            ply,
            played,
            side,
            value_before,
            value,
            best,
            loss,
            turning_point,
        });
    }
    Ok(judged)
}
