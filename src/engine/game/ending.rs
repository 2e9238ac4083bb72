//! Why a game ended.

use std::fmt;

use serde::Serialize;

use super::{Game, Outcome, Side};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    TooFewChildren,
    TigersHome,
    TigersTrapped,
    ChildrenStuck,
    Repetition,
    MoveLimit,
}

impl Game {
    pub(crate) fn ending(&self) -> Option<Ending> {
        let (position, rules) = (self.position(), self.rules());
        Some(match self.outcome()? {
            Outcome::Repetition => Ending::Repetition,
            Outcome::MoveLimit => Ending::MoveLimit,
            Outcome::Win(Side::Children) => Ending::TigersTrapped,
            Outcome::Win(Side::Tigers) if position.child_count() < rules.resign_below => {
                Ending::TooFewChildren
            }
            Outcome::Win(Side::Tigers) if position.tigers_reached_a_goal(rules) => {
                Ending::TigersHome
            }
            Outcome::Win(Side::Tigers) => Ending::ChildrenStuck,
        })
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooFewChildren => "The tigers win: too few children are left.",
            Self::TigersHome => "The tigers win: they have all reached homes.",
            Self::TigersTrapped => "The children win: the tigers are trapped.",
            Self::ChildrenStuck => "The tigers win: the children cannot move.",
            Self::Repetition => "A draw: the same position stands for the third time.",
            Self::MoveLimit => "A draw: the move limit is reached.",
        })
    }
}
