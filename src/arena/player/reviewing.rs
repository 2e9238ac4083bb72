//! A player as a judge, with the solved results where there are tables.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Player, StoredNetwork};
use crate::arena::pairs::Verdict;
use crate::arena::{Match, Openings, Schedule};
use crate::engine::agent::Spec;
use crate::engine::game::{Game, Rules, Side};
use crate::engine::judge::{Judge, JudgedMove, Oracle, Reason, conclude};
use crate::solve::{SolvedResult, Tables};
use crate::{Result, Stop};

/// The match that a network must win before it may judge.
const QUALIFYING_PAIRS: usize = 20;
const QUALIFYING_PLAYER: &str = "sims=64";

pub struct Review {
    pub moves: Vec<ReviewedMove>,
}

#[derive(Debug, Serialize)]
pub struct ReviewedMove {
    #[serde(flatten)]
    pub judged: JudgedMove,
    /// The result with best play, before the move and after it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solved: Option<[SolvedResult; 2]>,
}

impl Oracle for Tables {
    fn winner(&self, game: &Game) -> Result<Option<Side>> {
        Ok(self.result_in(game)?.winner())
    }
}

impl StoredNetwork {
    /// Whether it is stronger than the baseline under these rules. A weaker network's reviews would be false.
    pub fn is_fit_to_judge(&self, rules: &Rules, stop: &Stop) -> Result<bool> {
        let player = Player::with_stored(&Spec::of_network(QUALIFYING_PLAYER)?, rules, self)?;
        let baseline = Player::load("heuristic", rules)?;
        let schedule = Schedule::new(*rules, Openings::Balanced, QUALIFYING_PAIRS, 1);
        Ok(Match::new(&player, &baseline, schedule).evaluate(stop)?.verdict == Verdict::Stronger)
    }
}

impl Review {
    pub fn decisive(&self) -> Option<&ReviewedMove> {
        self.moves.iter().find(|each| each.judged.decisive)
    }

    pub fn turning_points(&self) -> impl Iterator<Item = &ReviewedMove> {
        self.moves.iter().filter(|each| each.judged.turning_point)
    }

    /// The fields of `heading`, which say what game it was, and then its own.
    pub fn json(&self, mut heading: Value) -> Value {
        heading["moves"] = json!(self.moves);
        heading["decisive"] = json!(self.decisive().map(|each| each.judged.ply));
        heading["turning_points"] = self.turning_points().map(|each| each.judged.ply).collect();
        heading
    }
}

impl Player {
    /// With tables its chances are certain, and its moves keep the result.
    pub(crate) fn judge<'a>(
        &self,
        tables: Option<&'a Arc<Tables>>,
        seed: u64,
        stop: &'a Stop,
    ) -> Result<Judge<'a>> {
        let held = tables.map(|tables| self.clone().held_to(tables.clone()));
        let oracle = tables.map(|tables| &**tables as &dyn Oracle);
        Judge::new(&held.as_ref().unwrap_or(self).agent, oracle, seed, stop)
    }

    /// Judges the moves that follow the first `skipped`.
    pub(crate) fn review(
        &self,
        game: &Game,
        skipped: usize,
        tables: Option<&Arc<Tables>>,
        seed: u64,
        stop: &Stop,
    ) -> Result<Review> {
        let mut moves = self.judge(tables, seed, stop)?.weigh(game, skipped)?;
        let mut solved = vec![None; moves.len()];
        if let Some(tables) = tables {
            let mut so_far = game.up_to(skipped);
            for (judged, solved) in moves.iter_mut().zip(&mut solved) {
                *solved = Some(explain(judged, &mut so_far, tables)?);
            }
        }
        conclude(game, &mut moves);
        let reviewed = |(judged, solved)| ReviewedMove { judged, solved };
        Ok(Review { moves: moves.into_iter().zip(solved).map(reviewed).collect() })
    }
}

/// Plays a move, and returns the solved results before and after it. Where the position after it is
/// still won, only the game's history can have let the win go.
fn explain(judged: &mut JudgedMove, game: &mut Game, tables: &Tables) -> Result<[SolvedResult; 2]> {
    let before = tables.result_in(game)?;
    let could_repeat = game.risks_repetition(judged.played) && !game.risks_repetition(judged.best);
    game.play_unchecked(judged.played);
    let (after, won) = (tables.result_in(game)?, SolvedResult::win_for(judged.side));
    let is_still_won = before == won && tables.result(&game.position())? == won;
    if is_still_won && after != won && !could_repeat {
        judged.reason = Some(Reason::MoveLimit);
    }
    judged.turning_point = before != after || is_still_won && could_repeat;
    Ok([before, after])
}
