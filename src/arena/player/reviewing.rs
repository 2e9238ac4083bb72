//! A player's review of a game, with the solved results where there are tables.

use serde::Serialize;

use super::Player;
use crate::engine::agent::{Effort, Session};
use crate::engine::error::require;
use crate::engine::game::{Game, Side};
use crate::engine::review::{JudgedMove, review};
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
    /// With tables, the turning points are exactly the moves that change the solved result, and the
    /// better move is one that keeps it.
    pub(crate) fn review(
        &self,
        game: &Game,
        tables: Option<&Tables>,
        seed: u64,
        stop: &Stop,
    ) -> Result<Vec<ReviewedMove>> {
        require!(
            matches!(self.effort(), Effort::Simulations(_)),
            "`{self}` gives no values, so it cannot judge a game; take a model, such as trained"
        );
        let mut session = Session::new(&self.agent);
        let judged =
            review(game, |game| stop.check().and_then(|()| session.choose(game, seed, stop)))?;
        let with_tables = |(mut judged, pair): (JudgedMove, &[_])| {
            let Some(tables) = tables else { return Ok(ReviewedMove { judged, solved: None }) };
            let [before, after] = [tables.result(&pair[0])?, tables.result(&pair[1])?];
            judged.turning_point =
                if judged.side == Side::Tigers { after > before } else { after < before };
            let keeping = tables.keeping_moves(&pair[0])?;
            if !keeping.contains(&judged.best) {
                judged.best = if judged.turning_point { keeping[0] } else { judged.played };
            }
            Ok(ReviewedMove { judged, solved: Some([before, after]) })
        };
        judged.into_iter().zip(game.positions().windows(2)).map(with_tables).collect()
    }
}
