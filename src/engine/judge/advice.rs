//! What to play now: the best move, and any others that are as good.

use serde_json::{Value, json};

use super::{Judge, Look, Outlook};
use crate::Result;
use crate::engine::game::Game;

/// So many of the search's candidates are looked at more closely.
const CANDIDATES: usize = 4;
/// Another move is offered only if it loses no more than this of its side's expected score, and the result
/// after it is this certain.
const LEAST_LOSS: f32 = 0.002;
const CERTAIN: f32 = 0.99;

impl Judge<'_> {
    /// The judge's choice, with its `outlook` and the `best_moves`. It is null once the game is over.
    pub fn advise(&mut self, game: &Game) -> Result<Value> {
        let (now, side) = (self.assess(game, Look::Second)?, game.position().to_move());
        let Some(mut choice) = now.choice else { return Ok(Value::Null) };
        let (expected, mut best_moves) = (now.chances.likeliest(), vec![choice.chosen]);
        // The root spends little on its also-rans, so each gets a search of its own.
        for other in choice.candidates.iter().take(CANDIDATES).skip(1) {
            let after = game.after(other.legal);
            let reply = self.assess(&after, Look::Second)?;
            let gives_a_child = reply.best().is_some_and(|reply| reply.eaten().is_some());
            let spares_a_child = choice.chosen.eaten().is_some() && other.legal.eaten().is_none();
            if expected != Some(side.opponent())
                && reply.chances.of(expected) >= CERTAIN
                && reply.chances.score(side) >= now.chances.score(side) - LEAST_LOSS
                && !gives_a_child
                && !spares_a_child
                && !game.risks_repetition(other.legal)
            {
                best_moves.push(other.legal);
            }
        }
        choice.chances = Some(now.chances);
        let mut advice = json!(choice);
        (advice["outlook"], advice["best_moves"]) =
            (json!(Outlook::of(&now.chances)), json!(best_moves));
        Ok(advice)
    }
}
