//! How a match's games begin.

use rand::seq::IndexedRandom;

use super::balanced::balanced_start;
use crate::engine::game::{Bitboard, Game, Move, Rules};
use crate::engine::random::{Purpose, stream};

/// Varied openings keep two deterministic players from replaying one game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Openings {
    /// A seeded placement, then one random move each.
    Random,
    /// Each placement in turn.
    Placements,
    /// The players choose every move.
    None,
    /// Scattered positions in which the result is in doubt.
    Balanced,
}

impl Openings {
    pub const NAMES: [(&str, Self); 4] = [
        ("random", Self::Random),
        ("placements", Self::Placements),
        ("none", Self::None),
        ("balanced", Self::Balanced),
    ];

    /// Game `index` of a match, when its players take over. `placements` are those of the rules.
    pub fn game(self, rules: Rules, placements: &[Bitboard], seed: u64, index: usize) -> Game {
        let mut game = Game::new(rules);
        let mut random = stream(seed, Purpose::Opening, index as u64);
        let (placement, random_moves) = match self {
            Self::Random => (placements.choose(&mut random), 2),
            Self::Placements => (placements.get(index % placements.len()), 0),
            Self::None => (None, 0),
            Self::Balanced => {
                return Game::starting_at(rules, balanced_start(&rules, index, &mut random));
            }
        };
        if let Some(&tigers) = placement.filter(|_| game.position().is_setting_up(&rules)) {
            tigers.points().for_each(|point| game.play_unchecked(Move::placement(point)));
        }
        for _ in 0..random_moves {
            if let Some(&legal) = game.legal_moves().choose(&mut random) {
                game.play_unchecked(legal);
            }
        }
        game
    }
}
