//! Judging each move of a game.

use serde::Serialize;

use super::reasons::{Comparison, Explanation};
use super::{Assessment, Judge, Look, Outlook, Reason};
use crate::Result;
use crate::engine::game::{Game, Move, Side, Value};
use crate::engine::net::Chances;

// Each of these is a loss of a side's expected score, in which a win thrown away is ½.
/// A move that seems to lose this much gets a second look.
const SUSPECT: f32 = 0.04;
/// One that loses this much is marked.
const MISTAKE: f32 = 0.1;
/// One that loses this much has probably changed the result. A judge who is in doubt crosses over by less.
const TURNING: f32 = 0.275;
/// A child that is lost or spared is worth a mark if the value fell by this much.
const CHILDS_WORTH: f32 = 0.01;
/// The most plies of the search's line that are worth watching.
const REPLY_PLIES: usize = 5;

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
    pub chances_before: Chances,
    pub chances: Chances,
    pub outlook_before: Outlook,
    pub outlook: Outlook,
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
    /// How the game should go on after it, up to any capture or to what the reason names.
    pub reply: Vec<Move>,
    /// What shows the reason: the move and its reply, or `best` and what follows if something was missed.
    pub line: Vec<Move>,
}

impl JudgedMove {
    fn new(
        game: &Game,
        [played, best]: [Move; 2],
        before: &Assessment,
        after: &Assessment,
    ) -> Self {
        let side = game.position().to_move();
        let (mut next, mut line) = (game.after(played), vec![played]);
        for &expected in after.choice.iter().flat_map(|choice| &choice.line).take(REPLY_PLIES) {
            if next.play(expected).is_err() {
                break;
            }
            line.push(expected);
            if expected.eaten().is_some() {
                break;
            }
        }
        let loss = Value(before.value.0 - after.value.0).for_side(side).max(0.0);
        let mut judged = Self {
            ply: game.moves().len() + 1,
            played,
            side,
            value_before: before.value.0,
            value: after.value.0,
            chances_before: before.chances,
            chances: after.chances,
            outlook_before: Outlook::of(&before.chances),
            outlook: Outlook::of(&after.chances),
            best,
            loss: if played == best { 0.0 } else { loss },
            turning_point: false,
            inaccuracy: false,
            decisive: false,
            reason: None,
            reply: line[1..].to_vec(),
            line,
        };
        judged.turning_point = judged.lost_score() >= TURNING
            && before.chances.likeliest() != after.chances.likeliest();
        judged
    }

    fn lost_score(&self) -> f32 {
        let lost = self.chances_before.score(self.side) - self.chances.score(self.side);
        if self.played == self.best { 0.0 } else { lost }
    }

    /// A child is worth keeping, or eating, even where the result does not hang on it.
    fn wastes_a_child(&self, game: &Game) -> bool {
        let eats = |legal: &Move| legal.eaten().is_some();
        self.loss >= CHILDS_WORTH
            && match self.side {
                Side::Tigers => eats(&self.best) && !eats(&self.played),
                Side::Children => {
                    let after_best = game.position().after(self.best, game.rules());
                    self.reply.first().is_some_and(eats) && after_best.prey(game.rules()).is_empty()
                }
            }
    }

    fn is_inaccurate(&self, game: &Game) -> bool {
        !self.turning_point && (self.lost_score() >= MISTAKE || self.wastes_a_child(game))
    }

    fn explain(&mut self, game: &Game) {
        let moves =
            Comparison { game, played: self.played, better: self.best, expected: &self.reply };
        let was_winning = self.chances_before.likeliest() == Some(self.side);
        let Some(Explanation { reason, line }) = moves.explain(was_winning) else { return };
        if line[0] == self.played {
            self.reply = line[1..].to_vec();
        }
        (self.reason, self.line) = (Some(reason), line);
    }
}

impl Judge<'_> {
    /// Judges the moves that follow the first `skipped`.
    pub fn review(&mut self, whole: &Game, skipped: usize) -> Result<Vec<JudgedMove>> {
        let mut moves = self.weigh(whole, skipped)?;
        conclude(whole, &mut moves);
        Ok(moves)
    }

    /// Judges a move beside one that is known to be good, and gives any reason whether it is marked or not.
    pub fn compare(&mut self, game: &Game, played: Move, better: Move) -> Result<JudgedMove> {
        let before = self.assess(&game.after(better), Look::Second)?;
        let after = self.assess(&game.after(played), Look::Second)?;
        let mut judged = JudgedMove::new(game, [played, better], &before, &after);
        if played != better {
            judged.inaccuracy = judged.is_inaccurate(game);
            judged.explain(game);
        }
        Ok(judged)
    }

    /// The first half of a review: the values, the best moves and the turning points.
    pub fn weigh(&mut self, whole: &Game, skipped: usize) -> Result<Vec<JudgedMove>> {
        let (mut game, mut moves) = (whole.up_to(skipped), Vec::new());
        let mut before = self.assess(&game, Look::First)?;
        for &played in whole.moves().iter().skip(skipped) {
            let (side, next) = (game.position().to_move(), game.after(played));
            let mut after = self.assess(&next, Look::First)?;
            if before.chances.score(side) - after.chances.score(side) >= SUSPECT {
                before = self.assess(&game, Look::Second)?;
                // The better move is weighed as the played one is, from the position after it.
                if let Some(best) = before.best() {
                    before.chances = self.assess(&game.after(best), Look::Second)?.chances;
                }
                after = self.assess(&next, Look::Second)?;
            }
            let best = before.best().unwrap_or(played);
            moves.push(JudgedMove::new(&game, [played, best], &before, &after));
            (game, before) = (next, after);
        }
        Ok(moves)
    }
}

/// The second half, which follows from the first: the move that decided the game, the inaccuracies and
/// the reasons.
pub fn conclude(whole: &Game, moves: &mut [JudgedMove]) {
    if let Some(place) = whole.outcome().and_then(|outcome| decisive(moves, outcome.winner())) {
        moves[place].decisive = true;
    }
    let mut game = whole.up_to(moves.first().map_or(0, |first| first.ply - 1));
    for judged in moves {
        judged.inaccuracy = judged.is_inaccurate(&game);
        if (judged.turning_point || judged.inaccuracy) && judged.reason.is_none() {
            judged.explain(&game);
        }
        game.play_unchecked(judged.played);
    }
}

/// The place of the move from which on the game's result stood.
fn decisive(moves: &[JudgedMove], winner: Option<Side>) -> Option<usize> {
    let Some(winner) = winner else {
        let lets_a_win_go = |judged: &JudgedMove| {
            judged.turning_point && judged.chances_before.likeliest() == Some(judged.side)
        };
        return moves.iter().rposition(lets_a_win_go);
    };
    let is_open = |judged: &JudgedMove| judged.chances_before.likeliest() != Some(winner);
    let last_open = moves.iter().rposition(|judged| is_open(judged) && judged.side != winner)?;
    // The loser may have recovered from an earlier turning point, and then let the game slide away.
    let is_safe = |judged: &JudgedMove| judged.chances_before.of(Some(winner)) < MISTAKE;
    let last_safe = moves[..=last_open].iter().rposition(is_safe).unwrap_or(0);
    (last_safe..=last_open)
        .rfind(|&place| moves[place].turning_point && moves[place].side != winner)
}
