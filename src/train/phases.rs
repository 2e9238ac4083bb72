//! A part of the game, as a config names it: a number of children, and perhaps a parity.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::game::{MAX_CHILDREN, Position};
use crate::engine::options::{Allowed, RawValue};
use crate::engine::text::plain;

/// It is spelt `11`, `11 even` or `11 odd`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Phase {
    pub children: u8,
    is_odd: Option<bool>,
}

impl Phase {
    pub fn includes(self, position: &Position) -> bool {
        position.child_count() == self.children
            && self.is_odd.is_none_or(|is_odd| is_odd == position.is_odd())
    }

    fn parse(text: &str) -> Option<Self> {
        let (children, is_odd) = match plain(text).split_whitespace().collect::<Vec<_>>()[..] {
            [children] => (children.parse().ok()?, None),
            [children, "even"] => (children.parse().ok()?, Some(false)),
            [children, "odd"] => (children.parse().ok()?, Some(true)),
            _ => return None,
        };
        (1..=MAX_CHILDREN).contains(&children).then_some(Self { children, is_odd })
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parity = self.is_odd.map_or("", |is_odd| if is_odd { " odd" } else { " even" });
        write!(f, "{}{parity}", self.children)
    }
}

impl From<Phase> for String {
    fn from(phase: Phase) -> Self {
        phase.to_string()
    }
}

impl TryFrom<String> for Phase {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text).ok_or_else(|| AnyPhase.describe())
    }
}

pub struct AnyPhase;

impl Allowed<Phase> for AnyPhase {
    fn read(&self, value: &RawValue) -> Option<Phase> {
        match value {
            RawValue::Scalar(text) => Phase::parse(text),
            _ => None,
        }
    }

    fn describe(&self) -> String {
        format!(
            "a number of children from 1 to {MAX_CHILDREN}, alone or as in \"11 even\" and \"11 odd\""
        )
    }
}
