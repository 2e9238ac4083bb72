//! What to play now: the best move, and any others that are as good.

use serde_json::{Value, json};

use super::{Judge, Look, Outlook};
use crate::Result;
use crate::engine::game::{Game, Move};
use crate::engine::net::Chances;
use crate::engine::search::Choice;

/// So many moves beside the search's own are looked at more closely.
const ALTERNATIVES: usize = 3;
/// Another move is offered only if it loses no more than this of its side's expected score, and the result
/// after it is this certain.
const LEAST_LOSS: f32 = 0.002;
const CERTAIN: f32 = 0.95;

/// A move other than the search's own, after which the same result is certain.
struct Alternative {
    /// It begins with that move.
    line: Vec<Move>,
    chances: Chances,
}

fn eats(legal: &Move) -> bool {
    legal.eaten().is_some()
}

/// Whether a tiger can eat after this move.
fn gives_a_child(game: &Game, legal: Move) -> bool {
    game.position().after(legal, game.rules()).moves(game.rules()).iter().any(eats)
}

impl Judge<'_> {
    /// The judge's choice, with its `outlook` and the `best_moves`. It is null once the game is over.
    pub fn advise(&mut self, game: &Game) -> Result<Value> {
        let (now, side) = (self.assess(game, Look::Second)?, game.position().to_move());
        let Some(mut choice) = now.choice else { return Ok(Value::Null) };
        let mut others = self.alternatives(game, &choice, now.chances)?;
        // A sacrifice may win a little sooner, but is a poor thing to teach. Where the win needs it,
        // other moves only put it off by one turn.
        let puts_it_off = |other: &Alternative| other.line.get(3).is_some_and(eats);
        if gives_a_child(game, choice.chosen)
            && let Some(safe) = others.iter().position(|other| !puts_it_off(other))
        {
            choice.line = others.remove(safe).line;
            choice.chosen = choice.line[0];
        }
        others.retain(|other| other.chances.score(side) >= now.chances.score(side) - LEAST_LOSS);
        let best_moves =
            [choice.chosen].into_iter().chain(others.iter().map(|other| other.line[0]));
        let best_moves = json!(best_moves.collect::<Vec<_>>());
        choice.chances = Some(now.chances);
        let mut advice = json!(choice);
        (advice["outlook"], advice["best_moves"]) = (json!(Outlook::of(&now.chances)), best_moves);
        Ok(advice)
    }

    /// Those that neither give a child away nor spare one. A side that is losing has none.
    fn alternatives(
        &mut self,
        game: &Game,
        choice: &Choice,
        chances: Chances,
    ) -> Result<Vec<Alternative>> {
        let (expected, mut found) = (chances.likeliest(), Vec::new());
        if expected == Some(game.position().to_move().opponent()) {
            return Ok(found);
        }
        let is_harmless = |&other: &Move| {
            let spares_a_child = eats(&choice.chosen) && !eats(&other);
            !spares_a_child && !gives_a_child(game, other) && !game.risks_repetition(other)
        };
        let others = choice.candidates.iter().skip(1).map(|each| each.legal).filter(is_harmless);
        // The root spends little on the moves that it rejects, so each gets a search of its own.
        for other in others.take(ALTERNATIVES) {
            let reply = self.assess(&game.after(other), Look::Second)?;
            let sequel = reply.choice.into_iter().flat_map(|reply| reply.line);
            if reply.chances.of(expected) >= CERTAIN {
                let line = [other].into_iter().chain(sequel).collect();
                found.push(Alternative { line, chances: reply.chances });
            }
        }
        Ok(found)
    }
}
