//! Judging each move of a game.

mod outlook;
mod reasons;
#[cfg(test)]
mod tests;

pub use reasons::Reason;
use serde::Serialize;

use crate::engine::agent::{Agent, Effort, Session};
use crate::engine::error::require;
use crate::engine::game::{Game, Move, Outcome, Side, Value};
use crate::{Result, Stop};

/// A move that keeps the result and costs its side this much value is an inaccuracy. A long win is
/// worth about 0.3, and two searches of one position differ by about 0.05.
const INACCURATE_LOSS: f32 = 0.15;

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
    /// It changed the result.
    pub turning_point: bool,
    /// It only made the game harder.
    pub inaccuracy: bool,
    /// It is the one turning point that decided the game.
    pub decisive: bool,
    /// Why `best` is better than a move with either mark, where the reason is a simple one.
    pub reason: Option<Reason>,
}

/// Judges each move by an agent's search.
pub fn review(whole: &Game, judge: &Agent, seed: u64, stop: &Stop) -> Result<Vec<JudgedMove>> {
    let mut moves = weigh(whole, judge, seed, stop)?;
    conclude(whole, &mut moves);
    Ok(moves)
}

/// The first half of a review: the values, the best moves and the turning points.
pub fn weigh(whole: &Game, judge: &Agent, seed: u64, stop: &Stop) -> Result<Vec<JudgedMove>> {
    require!(
        matches!(judge.effort(), Effort::Simulations(_)),
        "that player gives no values, so it cannot judge a game; take a model, such as trained"
    );
    let mut session = Session::new(judge);
    let mut game = Game::starting_at(*whole.rules(), whole.positions()[0]);
    let mut before = session.choose(&game, seed, stop)?;
    let mut moves = Vec::new();
    for &played in whole.moves() {
        let (position, Some(choice)) = (game.position(), before) else { break };
        game.play_unchecked(played);
        before = session.choose(&game, seed, stop)?;
        stop.check()?;
        let value = match game.outcome() {
            Some(Outcome::Win(winner)) => Value::win_for(winner).0,
            _ => before.as_ref().and_then(|next| next.value).unwrap_or(0.0),
        };
        let (side, best, value_before) =
            (position.to_move(), choice.chosen, choice.value.unwrap_or(0.0));
        let loss =
            if played == best { 0.0 } else { Value(value_before - value).for_side(side).max(0.0) };
        moves.push(JudgedMove {
            ply: game.moves().len(),
            played,
            side,
            value_before,
            value,
            best,
            loss,
            turning_point: outlook::has_turned(value_before, value, loss),
            inaccuracy: false,
            decisive: false,
            reason: None,
        });
    }
    Ok(moves)
}

/// The second half, which follows from the first: the inaccuracies, the reasons and the move that
/// decided the game.
pub fn conclude(whole: &Game, moves: &mut [JudgedMove]) {
    let mut game = Game::starting_at(*whole.rules(), whole.positions()[0]);
    for judged in moves.iter_mut() {
        judged.inaccuracy =
            !judged.turning_point && judged.played != judged.best && judged.loss >= INACCURATE_LOSS;
        if judged.turning_point || judged.inaccuracy {
            let was_winning = outlook::outlook(judged.value_before) == Some(judged.side);
            judged.reason = judged
                .reason
                .or_else(|| Reason::find(&game, judged.played, judged.best, was_winning));
        }
        game.play_unchecked(judged.played);
    }
    // The result stood from the last turning point on. A winner's own slip cannot be why it won.
    let decided = |judged: &&mut JudgedMove| {
        judged.turning_point && whole.outcome() != Some(Outcome::Win(judged.side))
    };
    if let Some(last) = moves.iter_mut().rfind(decided) {
        last.decisive = true;
    }
}
