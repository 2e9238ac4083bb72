//! How far a player's wins and losses are from the lengths that best play would give them.

use std::fmt;

use rayon::prelude::*;
use serde::Serialize;

use super::Played;
use super::interval::share;
use crate::Result;
use crate::engine::game::{Outcome, Side};
use crate::engine::text::{aligned, count_of};
use crate::solve::Tables;

/// Sums over games. Each counts from the position after which its result never changed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Waste {
    pub games: usize,
    /// What best play would have taken from there.
    pub needed: usize,
    /// What the player's own moves added to its wins, or took from its losses.
    pub wasted: usize,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct SideWaste {
    pub wins: Waste,
    pub losses: Waste,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct WastedPlies {
    pub as_tigers: SideWaste,
    pub as_children: SideWaste,
}

impl WastedPlies {
    /// Each pair is the player's game as tigers, and its game as children.
    pub fn add(&mut self, pairs: &[[Played; 2]], tables: &Tables) -> Result<()> {
        for (side, sums) in Side::BOTH.into_iter().zip([&mut self.as_tigers, &mut self.as_children])
        {
            for (winner, sum) in [(side, &mut sums.wins), (side.opponent(), &mut sums.losses)] {
                let games = pairs.par_iter().map(|pair| &pair[side as usize]);
                let games = games.filter(|played| {
                    played.outcome == Outcome::Win(winner) && played.forfeit.is_none()
                });
                let each = games.map(|played| Waste::of(played, side, winner, tables));
                for Waste { needed, wasted, .. } in each.collect::<Result<Vec<_>>>()? {
                    sum.games += 1;
                    sum.needed += needed;
                    sum.wasted += wasted;
                }
            }
        }
        Ok(())
    }
}

impl Waste {
    fn of(played: &Played, side: Side, winner: Side, tables: &Tables) -> Result<Self> {
        let mut waste = Self::default();
        for position in played.game.positions()[played.opening_plies..].iter().rev().skip(1) {
            let Some(plies) = tables.plies_to_win(position, winner)? else { break };
            if position.to_move() == side {
                waste.wasted += (waste.needed + 1).abs_diff(plies as usize);
            }
            waste.needed = plies as usize;
        }
        Ok(waste)
    }

    fn in_words(self, direction: &str) -> String {
        let [wasted, needed] = [self.wasted, self.needed].map(|sum| share(sum, self.games));
        match self.games {
            0 => "none".into(),
            games => format!(
                "{wasted:.1} {direction} {needed:.1} needed, in {}",
                count_of(games, "game")
            ),
        }
    }
}

impl fmt::Display for WastedPlies {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |(side, SideWaste { wins, losses })| {
            format!("{side}\t{}\t{}", wins.in_words("added to"), losses.in_words("taken from"))
        };
        let rows = Side::BOTH.into_iter().zip([self.as_tigers, self.as_children]).map(row);
        f.write_str(&aligned("as\tplies wasted in a win, on average\tin a loss", rows))
    }
}
