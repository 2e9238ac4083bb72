//! Why a move was worse than another, in terms that the rules alone can check.

use std::fmt;

use serde::Serialize;

use crate::engine::game::board::Point;
use crate::engine::game::{Bitboard, Game, Move, Position, Rules, Side};

/// How many of a side's moves a forced trap or capture may take, to be named.
const HORIZON: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Reason {
    Repetition,
    MoveLimit,
    MissedTrap {
        moves: u32,
    },
    AllowsTrap {
        moves: u32,
    },
    ChildCanBeEaten {
        #[serde(serialize_with = "as_name")]
        point: Point,
    },
    ChildIsLost {
        moves: u32,
    },
    MissedCapture {
        #[serde(serialize_with = "as_name")]
        point: Point,
    },
    MissedAttack {
        moves: u32,
    },
    TigerGetsOut,
    TigersLoseRoom,
}

fn as_name<S: serde::Serializer>(point: &Point, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(point)
}

impl Reason {
    /// What is true after `played` and would not be after `better`, if it is anything simple.
    /// A repetition harms only a side that `was_winning`.
    pub fn find(game: &Game, played: Move, better: Move, was_winning: bool) -> Option<Self> {
        let (position, rules) = (game.position(), game.rules());
        if position.is_setting_up(rules) {
            return None;
        }
        if was_winning && game.risks_repetition(played) && !game.risks_repetition(better) {
            return Some(Self::Repetition);
        }
        let after = [played, better].map(|legal| position.after(legal, rules));
        let [trap, better_trap] = after.map(|after| soonest(|moves| traps(&after, rules, moves)));
        let [capture, better_capture] =
            after.map(|after| soonest(|moves| eats(&after, rules, moves)));
        let [room, better_room] = after.map(|after| reach(&after).count());
        let only = |one: Option<u32>, other: Option<u32>| one.filter(|_| other.is_none());
        if position.to_move() == Side::Children {
            let hanging = |after: &Position| -> Bitboard {
                after.moves(rules).iter().map(|reply| Bitboard::from(reply.eaten())).collect()
            };
            let missed = only(better_trap, trap).filter(|&moves| moves < HORIZON);
            let hangs = (hanging(&after[0]) & !hanging(&after[1])).points().next();
            (missed.map(|moves| Self::MissedTrap { moves: moves + 1 }))
                .or(hangs.map(|point| Self::ChildCanBeEaten { point }))
                .or(only(capture, better_capture).map(|moves| Self::ChildIsLost { moves }))
                .or((room > better_room + 1).then_some(Self::TigerGetsOut))
        } else {
            let (missed, is_quiet) = (better.eaten(), played.eaten().is_none());
            let attack = only(better_capture, capture).filter(|_| is_quiet);
            (only(trap, better_trap).map(|moves| Self::AllowsTrap { moves }))
                .or(missed.filter(|_| is_quiet).map(|point| Self::MissedCapture { point }))
                .or(attack.map(|moves| Self::MissedAttack { moves: moves + 1 }))
                .or((room + 1 < better_room).then_some(Self::TigersLoseRoom))
        }
    }
}

fn soonest(is_enough: impl Fn(u32) -> bool) -> Option<u32> {
    (0..=HORIZON).find(|&moves| is_enough(moves))
}

/// Whether the children can force a trap with this many more moves.
fn traps(position: &Position, rules: &Rules, moves: u32) -> bool {
    if let Some(winner) = position.winner(rules) {
        return winner == Side::Children;
    }
    if moves == 0 {
        return false;
    }
    let mut after = position.moves(rules).into_iter().map(|legal| position.after(legal, rules));
    match position.to_move() {
        Side::Children => after.any(|after| traps(&after, rules, moves - 1)),
        Side::Tigers => after.all(|after| traps(&after, rules, moves)),
    }
}

/// Whether the tigers can force a capture with this many more moves.
fn eats(position: &Position, rules: &Rules, moves: u32) -> bool {
    if moves == 0 || position.winner(rules).is_some() {
        return false;
    }
    let mut legal = position.moves(rules).into_iter();
    match position.to_move() {
        Side::Tigers => legal.any(|legal| {
            legal.eaten().is_some() || eats(&position.after(legal, rules), rules, moves - 1)
        }),
        Side::Children => legal.all(|legal| eats(&position.after(legal, rules), rules, moves)),
    }
}

/// The points that the tigers could walk to, if no child moved.
fn reach(position: &Position) -> Bitboard {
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
            Self::ChildIsLost { moves } => write!(f, "the tigers can force a capture in {moves}"),
            Self::MissedCapture { point } => {
                write!(f, "the child on {point} could have been eaten")
            }
            Self::MissedAttack { moves } => write!(f, "a forced capture in {moves} was missed"),
            Self::TigerGetsOut => f.write_str("a tiger gets out"),
            Self::TigersLoseRoom => f.write_str("the tigers are left less room"),
        }
    }
}
