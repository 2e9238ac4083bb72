//! Results and moves by the tables, in a game whose history and move limit they know nothing of.

use itertools::Itertools;

use super::{SolvedResult, Tables};
use crate::Result;
use crate::engine::game::{Game, Move, MoveList, Position};

impl Tables {
    /// The shortest wins, the longest losses, or all the moves that keep a draw.
    pub fn best_moves(&self, position: &Position) -> Result<MoveList> {
        self.best_among(self.keeping_moves(position)?, position)
    }

    fn best_among(&self, keeping: MoveList, position: &Position) -> Result<MoveList> {
        let Some(winner) = self.result(position)?.winner() else { return Ok(keeping) };
        let sign = if winner == position.to_move() { 1 } else { -1 };
        least_by(keeping, |legal| {
            let plies = self.plies_to_win(&position.after(legal, self.rules()), winner)?;
            Ok(plies.map(|plies| sign * i64::from(plies)))
        })
    }

    /// The moves that keep a game's result. A win must also be brought home, so of the winning
    /// moves these are the shortest, or without distances those that lead somewhere new.
    pub fn sound_moves(&self, game: &Game) -> Result<MoveList> {
        let position = game.position();
        let keeping = self.keeping_moves(&position)?;
        if self.result(&position)?.winner() != Some(position.to_move()) {
            return Ok(keeping);
        }
        let unrepeated = least_by(keeping, |legal| Ok(game.risks_repetition(legal)))?;
        if self.has_distances(position.child_count()) {
            return self.best_among(unrepeated, &position);
        }
        least_by(unrepeated, |legal| Ok(game.times_seen(&position.after(legal, self.rules()))))
    }

    /// Sound moves that also put a loss off for as long as can be.
    pub fn perfect_moves(&self, game: &Game) -> Result<MoveList> {
        self.require_distances(game.position().child_count())?;
        self.best_among(self.sound_moves(game)?, &game.position())
    }

    /// A game's result with best play. Where there are distances, a win that the move limit cuts off
    /// is a draw.
    pub fn result_in(&self, game: &Game) -> Result<SolvedResult> {
        self.result_within(&game.position(), game.plies_left())
    }

    pub(super) fn result_within(
        &self,
        position: &Position,
        plies_left: usize,
    ) -> Result<SolvedResult> {
        let is_late = self.has_distances(position.child_count())
            && self.plies(position)?.is_some_and(|plies| plies as usize > plies_left);
        if is_late { Ok(SolvedResult::Draw) } else { self.result(position) }
    }

    /// Each legal move, with the result that it gives this game.
    pub fn after_each_move_in(&self, game: &Game) -> Result<Vec<(Move, SolvedResult)>> {
        let (position, plies_left) = (game.position(), game.plies_left().saturating_sub(1));
        let result = |legal| {
            Ok((legal, self.result_within(&position.after(legal, self.rules()), plies_left)?))
        };
        position.moves(self.rules()).into_iter().map(result).collect()
    }

    /// The moves that keep a game's result.
    pub fn keeping_moves_in(&self, game: &Game) -> Result<MoveList> {
        let (result, after) = (self.result_in(game)?, self.after_each_move_in(game)?);
        Ok(after
            .into_iter()
            .filter_map(|(legal, after)| (after == result).then_some(legal))
            .collect())
    }
}

/// The moves that share the least key, in their order.
fn least_by<Key: Ord>(moves: MoveList, key: impl Fn(Move) -> Result<Key>) -> Result<MoveList> {
    let keyed: Vec<_> =
        moves.iter().map(|&legal| key(legal).map(|key| (legal, key))).try_collect()?;
    Ok(keyed.iter().min_set_by_key(|&(_, key)| key).iter().map(|(legal, _)| *legal).collect())
}
