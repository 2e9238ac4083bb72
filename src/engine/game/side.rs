//! The two sides, and values seen from a fixed one of them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One of the two players.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// They win by eating children.
    Tigers,
    /// They win by trapping the tigers.
    Children,
}

impl Side {
    pub(crate) const NAMES: [(&str, Self); 2] =
        [("children", Self::Children), ("tigers", Self::Tigers)];
    pub(crate) const BOTH: [Self; 2] = [Self::Tigers, Self::Children];

    /// The other side.
    #[must_use]
    pub const fn opponent(self) -> Self {
        match self {
            Self::Tigers => Self::Children,
            Self::Children => Self::Tigers,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Tigers => "tigers",
            Self::Children => "children",
        })
    }
}

/// An expected result, always from the children's side: +1 they win, −1 the tigers win.
///
/// Nothing flips a sign from ply to ply, which would go wrong while the tigers move several times
/// in a row. Code that wants the mover's view asks [`Value::for_side`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Value(pub f32);

impl Value {
    pub const DRAW: Self = Self(0.0);

    pub const fn win_for(side: Side) -> Self {
        match side {
            Side::Tigers => Self(-1.0),
            Side::Children => Self(1.0),
        }
    }

    /// The value whose Q, for `side`, is `q`.
    pub const fn seen_by(side: Side, q: f32) -> Self {
        Self(q * Self::win_for(side).0)
    }

    /// This value one ply earlier, where the move counts as the share `cost` of a win for the tigers.
    #[inline]
    pub(crate) fn before_move(self, discount: f32, cost: f32) -> Self {
        Self(discount * (self.0 - cost * (1.0 + self.0)))
    }

    /// How good this is for `side`: higher is better.
    pub const fn for_side(self, side: Side) -> f32 {
        self.0 * Self::win_for(side).0
    }
}
