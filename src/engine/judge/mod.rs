//! The one judgement of a game. Hints, best moves, puzzles and reviews all rest on it, and so agree.

mod advice;
mod forced;
mod reasons;
mod review;
#[cfg(test)]
mod tests;

pub use reasons::Reason;
pub use review::{JudgedMove, conclude};
use serde::Serialize;

use crate::engine::agent::{Agent, Session};
use crate::engine::game::{Game, Move, Side, Value};
use crate::engine::net::{Chances, ValueScale};
use crate::engine::search::Choice;
use crate::{Result, Stop};

/// A second look has so many times the simulations of the first.
const SECOND_LOOK: u32 = 16;
/// A result that is less likely than this is not named.
const CONFIDENT: f32 = 0.75;

/// Knows the result of best play, as solved tables do.
pub trait Oracle {
    /// The side that wins a game which is not over, if either does.
    fn winner(&self, game: &Game) -> Result<Option<Side>>;
}

/// What a judge says of the result of best play.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outlook {
    Draw,
    NotSure,
    #[serde(untagged)]
    Win(Side),
}

impl Outlook {
    pub fn of(chances: &Chances) -> Self {
        match chances.likeliest() {
            likeliest if chances.of(likeliest) < CONFIDENT => Self::NotSure,
            likeliest => likeliest.map_or(Self::Draw, Self::Win),
        }
    }
}

pub struct Judge<'a> {
    /// For the first look, and for the second.
    sessions: [Session; 2],
    scale: ValueScale,
    oracle: Option<&'a dyn Oracle>,
    seed: u64,
    stop: &'a Stop,
}

#[derive(Clone, Copy)]
enum Look {
    First,
    Second,
}

/// What a judge makes of a game as it stands.
struct Assessment {
    value: Value,
    chances: Chances,
    /// None once the game is over.
    choice: Option<Choice>,
}

impl Assessment {
    fn best(&self) -> Option<Move> {
        self.choice.as_ref().map(|choice| choice.chosen)
    }
}

impl<'a> Judge<'a> {
    /// With an oracle, the agent should be held to the moves that keep the result.
    pub fn new(
        agent: &Agent,
        oracle: Option<&'a dyn Oracle>,
        seed: u64,
        stop: &'a Stop,
    ) -> Result<Self> {
        let sessions =
            [Session::new(&agent.impartial(1)?), Session::new(&agent.impartial(SECOND_LOOK)?)];
        Ok(Self { sessions, scale: agent.value_scale(), oracle, seed, stop })
    }

    pub fn outlook(&mut self, game: &Game) -> Result<Outlook> {
        Ok(Outlook::of(&self.assess(game, Look::Second)?.chances))
    }

    fn assess(&mut self, game: &Game, look: Look) -> Result<Assessment> {
        let choice = self.sessions[look as usize].choose(game, self.seed, self.stop)?;
        self.stop.check()?;
        let Some(Choice { value, chances, .. }) = choice else {
            let winner = game.outcome().and_then(|outcome| outcome.winner());
            let value = winner.map_or(Value::DRAW, Value::win_for);
            return Ok(Assessment { value, chances: Chances::certain(winner), choice });
        };
        let value = Value(value.unwrap_or(0.0));
        let chances = match self.oracle {
            Some(oracle) => Chances::certain(oracle.winner(game)?),
            None => chances.unwrap_or(self.scale.chances(value, game.plies_left())),
        };
        Ok(Assessment { value, chances, choice })
    }
}
