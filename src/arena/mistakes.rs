//! How often a player throws away the result that best play would get.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Played;
use super::interval::{share, wilson};
use crate::Result;
use crate::engine::game::{Position, Side};
use crate::engine::text::aligned;
use crate::solve::Tables;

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

/// Counts a player's mistakes in its own games.
pub struct MistakeCounter<'a> {
    tables: &'a Tables,
    /// A position that comes again is no new evidence, so only the first move there counts.
    seen: HashSet<u64>,
    pub mistakes: Mistakes,
}

impl<'a> MistakeCounter<'a> {
    /// Counting ends after this many positions, which bounds the memory.
    const MOST_POSITIONS: usize = 1_500_000;

    pub fn new(tables: &'a Tables) -> Self {
        Self { tables, seen: HashSet::new(), mistakes: Mistakes::default() }
    }

    /// Each pair is the player's game as tigers, and its game as children.
    pub fn add(&mut self, pairs: &[[Played; 2]]) -> Result<()> {
        let mut turns = Vec::new();
        for (Played { game, opening_plies, .. }, side) in
            pairs.iter().flat_map(|pair| pair.iter().zip(Side::BOTH))
        {
            for (position, played) in game.positions().iter().zip(game.moves()).skip(*opening_plies)
            {
                let is_wanted =
                    position.to_move() == side && self.seen.len() < Self::MOST_POSITIONS;
                if is_wanted && self.seen.insert(position.key()) {
                    turns.push((position, played, game.rules()));
                }
            }
        }
        let judged = turns.into_par_iter().map(|(position, played, rules)| {
            let keeping = self.tables.keeping_moves(position)?;
            let could_err = keeping.len() < position.moves(rules).len();
            Ok(could_err.then(|| (position, !keeping.contains(played))))
        });
        for (position, is_mistake) in judged.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            self.mistakes.add(position, is_mistake);
        }
        Ok(())
    }
}

impl Mistakes {
    /// Counts a position, with whether the move made there was a mistake.
    pub(super) fn add(&mut self, position: &Position, is_mistake: bool) {
        let side = match position.to_move() {
            Side::Tigers => &mut self.as_tigers,
            Side::Children => &mut self.as_children,
        };
        let layer = side.by_children.entry(position.child_count()).or_default();
        (side.positions, layer.positions) = (side.positions + 1, layer.positions + 1);
        side.mistakes += usize::from(is_mistake);
        layer.mistakes += usize::from(is_mistake);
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
        let row = |side: Side| {
            let counts = self.side(side);
            let [low, high] = wilson(counts.rate(), counts.positions).map(|bound| 100.0 * bound);
            let rate = match counts.positions {
                0 => "none possible".into(),
                _ => format!("{:.1}% ({low:.1}-{high:.1}%)", 100.0 * counts.rate()),
            };
            let layer = |(children, Rate { positions, mistakes }): (_, &Rate)| {
                format!("{children}: {mistakes}/{positions}")
            };
            format!(
                "{side}\t{rate}\t{}\t{}",
                counts.positions,
                counts.by_children.iter().map(layer).join("  ")
            )
        };
        f.write_str(&aligned(
            "as\tmistakes (95%)\tof positions\tby number of children",
            Side::BOTH.map(row),
        ))
    }
}
