//! Why a move was worse than another. Each reason is read off a line of play, which shows it.

use std::fmt;

use serde::Serialize;

use super::forced::{HORIZON, forced_line};
use crate::engine::game::board::Point;
use crate::engine::game::{Bitboard, Game, Move, Outcome, Position, Side};

/// `moves` counts those of the attacker in the line, and `point` is where its last move acts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Reason {
    Repetition,
    MoveLimit,
    MissedTrap { moves: u32 },
    AllowsTrap { moves: u32 },
    ChildCanBeEaten { point: Point },
    ChildIsLost { moves: u32, point: Point },
    MissedCapture { point: Point },
    MissedAttack { moves: u32, point: Point },
    TigerGetsOut { point: Point },
    TigersLoseRoom { point: Point },
}

pub struct Explanation {
    pub reason: Reason,
    /// It begins with the move that was played, or with the better one if that shows what was missed.
    pub line: Vec<Move>,
}

/// Two moves in one game.
pub struct Comparison<'a> {
    pub game: &'a Game,
    pub played: Move,
    pub better: Move,
    /// How a search expects the game to go on after `played`.
    pub expected: &'a [Move],
}

impl Comparison<'_> {
    /// What the played move allows and the better one does not, or what it missed, if that is anything
    /// simple. A repetition harms only a side that `was_winning`.
    pub fn explain(&self, was_winning: bool) -> Option<Explanation> {
        let position = self.game.position();
        if position.is_setting_up(self.game.rules()) {
            return None;
        }
        let repetition = self.repetition().filter(|_| was_winning);
        repetition.or_else(|| match position.to_move() {
            Side::Children => (self.missed(Side::Children))
                .or_else(|| self.hanging_child())
                .or_else(|| self.allowed(Side::Tigers))
                .or_else(|| self.escape()),
            Side::Tigers => (self.allowed(Side::Children))
                .or_else(|| self.missed(Side::Tigers))
                .or_else(|| self.shutting_in()),
        })
    }

    fn after(&self, legal: Move) -> Position {
        self.game.position().after(legal, self.game.rules())
    }

    fn repetition(&self) -> Option<Explanation> {
        if self.game.risks_repetition(self.better) {
            return None;
        }
        let (next, mut line) = (self.game.after(self.played), vec![self.played]);
        if !self.game.repeats(self.played) {
            line.push(next.legal_moves().into_iter().find(|&reply| next.repeats(reply))?);
        }
        Some(Explanation { reason: Reason::Repetition, line })
    }

    /// The search's own capture goes first, where there are several.
    fn hanging_child(&self) -> Option<Explanation> {
        let anyway = self.after(self.better).prey(self.game.rules());
        let replies = self.game.after(self.played).legal_moves();
        self.expected.iter().take(1).chain(&replies).find_map(|&reply| {
            let point = reply.eaten().filter(|&point| !anyway.contains(point))?;
            let line = vec![self.played, reply];
            Some(Explanation { reason: Reason::ChildCanBeEaten { point }, line })
        })
    }

    fn allowed(&self, attacker: Side) -> Option<Explanation> {
        let line = self.forced_only_after(self.played, self.better, attacker)?;
        let moves = line.len() as u32 / 2;
        let reason = match line.last()?.eaten() {
            Some(point) => Reason::ChildIsLost { moves, point },
            None => Reason::AllowsTrap { moves },
        };
        Some(Explanation { reason, line })
    }

    fn missed(&self, attacker: Side) -> Option<Explanation> {
        if self.played.eaten().is_some() {
            return None;
        }
        if let Some(point) = self.better.eaten() {
            let line = vec![self.better];
            return Some(Explanation { reason: Reason::MissedCapture { point }, line });
        }
        let line = self.forced_only_after(self.better, self.played, attacker)?;
        let moves = line.len().div_ceil(2) as u32;
        let reason = match line.last()?.eaten() {
            Some(point) => Reason::MissedAttack { moves, point },
            None if moves <= HORIZON => Reason::MissedTrap { moves },
            None => return None,
        };
        Some(Explanation { reason, line })
    }

    /// A forced line that begins with one move, if there is none after the other and no draw cuts it short.
    fn forced_only_after(&self, first: Move, other: Move, attacker: Side) -> Option<Vec<Move>> {
        let forced = |legal| forced_line(self.after(legal), self.game.rules(), attacker);
        let line = [vec![first], forced(first).filter(|_| forced(other).is_none())?].concat();
        let mut game = self.game.clone();
        line.iter().try_for_each(|&legal| game.play(legal)).ok()?;
        let is_reached =
            attacker == Side::Tigers || game.outcome() == Some(Outcome::Win(Side::Children));
        is_reached.then_some(line)
    }

    /// In the expected line a tiger reaches a point from which the better move would have kept it.
    fn escape(&self) -> Option<Explanation> {
        let [opened, closed] = [self.played, self.better].map(|legal| reach(&self.after(legal)));
        if opened.count() <= closed.count() + 1 {
            return None;
        }
        let mut tigers_moves = self.expected.iter().enumerate().step_by(2);
        let (place, way_out) = tigers_moves.find(|(_, legal)| !closed.contains(legal.to()))?;
        let line = [&[self.played], &self.expected[..=place]].concat();
        Some(Explanation { reason: Reason::TigerGetsOut { point: way_out.to() }, line })
    }

    /// The expected reply leaves the tigers less room than they had, or than any reply to the better move.
    fn shutting_in(&self) -> Option<Explanation> {
        let (rules, &reply) = (self.game.rules(), self.expected.first()?);
        let (left, better) = (self.after(self.played).after(reply, rules), self.after(self.better));
        let otherwise = better.moves(rules).into_iter().map(|other| better.after(other, rules));
        let mut others = otherwise.chain([self.game.position()]);
        others.all(|other| reach(&left).count() + 1 < reach(&other).count()).then(|| Explanation {
            reason: Reason::TigersLoseRoom { point: reply.to() },
            line: vec![self.played, reply],
        })
    }
}

/// The points that the tigers could walk to, if no child moved.
pub fn reach(position: &Position) -> Bitboard {
    let mut reached = position.tigers();
    loop {
        let further = reached | reached.neighbours() & position.vacant();
        if further == reached {
            return reached;
        }
        reached = further;
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Repetition => f.write_str("it allows a draw by repetition"),
            Self::MoveLimit => f.write_str("the win no longer fits the move limit"),
            Self::MissedTrap { moves } => write!(f, "a trap in {moves} was missed"),
            Self::AllowsTrap { moves } => write!(f, "it allows a trap in {moves}"),
            Self::ChildCanBeEaten { point } => write!(f, "the child on {point} can be eaten"),
            Self::ChildIsLost { moves, point } => {
                write!(f, "the tigers can force a capture in {moves}, on {point}")
            }
            Self::MissedCapture { point } => {
                write!(f, "the child on {point} could have been eaten")
            }
            Self::MissedAttack { moves, point } => {
                write!(f, "a forced capture in {moves}, on {point}, was missed")
            }
            Self::TigerGetsOut { point } => write!(f, "a tiger gets out, to {point}"),
            Self::TigersLoseRoom { point } => write!(f, "a child on {point} shuts the tigers in"),
        }
    }
}
