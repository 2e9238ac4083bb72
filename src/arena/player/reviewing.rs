//! A player's review of a game, with the solved results where there are tables.

use serde::Serialize;

use super::Player;
use crate::engine::game::{Game, Outcome};
use crate::engine::review::{JudgedMove, Reason, conclude, weigh};
use crate::solve::{SolvedResult, Tables};
use crate::{Result, Stop};

#[derive(Debug, Serialize)]
pub struct ReviewedMove {
    #[serde(flatten)]
    pub judged: JudgedMove,
    /// The result with best play, before the move and after it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solved: Option<[SolvedResult; 2]>,
}

impl Player {
    /// With tables the turning points are exact, and the better move is one that keeps the result.
    pub(crate) fn review(
        &self,
        game: &Game,
        tables: Option<&Tables>,
        seed: u64,
        stop: &Stop,
    ) -> Result<Vec<ReviewedMove>> {
        let mut moves = weigh(game, &self.agent, seed, stop)?;
        let mut solved = vec![None; moves.len()];
        if let Some(tables) = tables {
            let mut so_far = Game::starting_at(*game.rules(), game.positions()[0]);
            let met_the_limit = game.outcome() == Some(Outcome::MoveLimit);
            for (judged, solved) in moves.iter_mut().zip(&mut solved) {
                *solved = Some(correct(judged, &mut so_far, tables, met_the_limit)?);
            }
        }
        conclude(game, &mut moves);
        Ok(moves
            .into_iter()
            .zip(solved)
            .map(|(judged, solved)| ReviewedMove { judged, solved })
            .collect())
    }
}

/// Plays a move, puts its judgement right by the tables, and returns the solved results before and
/// after it. The move limit counts only in a game that met it.
fn correct(
    judged: &mut JudgedMove,
    game: &mut Game,
    tables: &Tables,
    met_the_limit: bool,
) -> Result<[SolvedResult; 2]> {
    let (position, side) = (game.position(), judged.side);
    let (keeping, sound) = (tables.keeping_moves(&position)?, tables.sound_moves(game)?);
    let (risks_repetition, could_avoid_it) =
        (game.risks_repetition(judged.played), !game.risks_repetition(sound[0]));
    let was_in_time = met_the_limit && tables.wins_in_time(game, side)?;
    game.play_unchecked(judged.played);
    let [before, after] = [tables.result(&position)?, tables.result(&game.position())?];
    judged.reason = if !keeping.contains(&judged.played) || after.winner() != Some(side) {
        None
    } else if risks_repetition && could_avoid_it {
        Some(Reason::Repetition)
    } else {
        (was_in_time && !tables.wins_in_time(game, side)?).then_some(Reason::MoveLimit)
    };
    judged.turning_point = !keeping.contains(&judged.played) || judged.reason.is_some();
    let is_good = if judged.reason.is_some() { &sound } else { &keeping };
    if !is_good.contains(&judged.best) {
        judged.best = if judged.turning_point { sound[0] } else { judged.played };
    }
    Ok([before, after])
}
