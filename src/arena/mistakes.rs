//! How often a player throws away the result that best play would get.

use std::collections::BTreeMap;
use std::fmt;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Played;
use super::interval::{share, wilson};
use crate::game::{Position, Side};
use crate::solve::Tables;
use crate::{Result, Stop};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Rate {
    /// Positions in which a mistake was possible.
    pub positions: usize,
    pub mistakes: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SideMistakes {
    pub positions: usize,
    pub mistakes: usize,
    pub by_children: BTreeMap<u8, Rate>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Mistakes {
    pub as_tigers: SideMistakes,
    pub as_children: SideMistakes,
}

impl SideMistakes {
    pub fn rate(&self) -> f64 {
        share(self.mistakes, self.positions)
    }
}

impl Mistakes {
    /// A player's mistakes in its own games: those as tigers, and those as children.
    pub fn in_games(games: &[Vec<Played>; 2], tables: &Tables, stop: &Stop) -> Result<Self> {
        let turns = Side::BOTH.into_iter().zip(games).flat_map(|(side, games)| {
            let turns = games.iter().flat_map(|Played { game, opening_plies, .. }| {
                game.positions()
                    .iter()
                    .zip(game.moves())
                    .skip(*opening_plies)
                    .map(|turn| (turn, game.rules()))
            });
            turns.filter(move |((position, _), _)| position.to_move() == side)
        });
        let judged =
            turns.collect::<Vec<_>>().into_par_iter().map(|((position, played), rules)| {
                stop.check()?;
                let keeping = tables.keeping_moves(position)?;
                Ok((keeping.len() < position.moves(rules).len())
                    .then(|| (*position, !keeping.contains(played))))
            });
        Ok(Self::count(judged.collect::<Result<Vec<_>>>()?.into_iter().flatten()))
    }

    /// Counts positions, each with whether the move made there was a mistake.
    pub(super) fn count(judged: impl IntoIterator<Item = (Position, bool)>) -> Self {
        let mut all = Self::default();
        for (position, is_mistake) in judged {
            let side = match position.to_move() {
                Side::Tigers => &mut all.as_tigers,
                Side::Children => &mut all.as_children,
            };
            let layer = side.by_children.entry(position.child_count()).or_default();
            (side.positions, layer.positions) = (side.positions + 1, layer.positions + 1);
            side.mistakes += usize::from(is_mistake);
            layer.mistakes += usize::from(is_mistake);
        }
        all
    }

    pub const fn side(&self, side: Side) -> &SideMistakes {
        match side {
            Side::Tigers => &self.as_tigers,
            Side::Children => &self.as_children,
        }
    }
}

impl fmt::Display for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "as        mistakes (95%)        of positions  by number of children")?;
        for side in Side::BOTH {
            let counts = self.side(side);
            let [low, high] = wilson(counts.rate(), counts.positions).map(|bound| 100.0 * bound);
            let rate = match counts.positions {
                0 => "none possible".into(),
                _ => format!("{:.1}% ({low:.1}-{high:.1}%)", 100.0 * counts.rate()),
            };
            write!(f, "\n{side:<10}{rate:<22}{:<12}", counts.positions)?;
            for (children, Rate { positions, mistakes }) in &counts.by_children {
                write!(f, "  {children}: {mistakes}/{positions}")?;
            }
        }
        Ok(())
    }
}
