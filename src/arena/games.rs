//! Plays games between two players, on every core.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Openings;
use crate::arena::player::Player;
use crate::engine::agent::{Decision, Session};
use crate::engine::game::{Game, Outcome, Position, Rules, Side};
use crate::engine::random::{Purpose, Random, stream};
use crate::engine::search::Turn;
use crate::{Result, Stop};

/// Which games to play. A game depends on its number and the seed alone, so results are the same
/// on any number of threads, and a match with the sides swapped has the same openings.
#[derive(Debug, Clone)]
pub struct Schedule {
    pub rules: Rules,
    pub games: Range<usize>,
    pub openings: Openings,
    /// Positions to begin from in turn, in place of any openings. None may be over.
    pub starts: Arc<[Position]>,
    pub seed: u64,
}

impl Schedule {
    pub const MAX_GAMES: usize = 1_000_000;

    pub fn new(rules: Rules, openings: Openings, games: usize, seed: u64) -> Self {
        Self { rules, games: 0..games, openings, starts: Arc::default(), seed }
    }

    pub fn most_children(&self) -> u8 {
        self.starts.iter().map(Position::child_count).max().unwrap_or(self.rules.children)
    }

    /// The same games, `size` at a time.
    pub fn rounds(&self, size: usize) -> impl Iterator<Item = Self> {
        let firsts = self.games.clone().step_by(size);
        firsts.map(move |first| Self {
            games: first..self.games.end.min(first + size),
            ..self.clone()
        })
    }
}

/// A finished game.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Played {
    #[serde(flatten)]
    pub game: Game,
    pub outcome: Outcome,
    /// How many of the first moves came from the opening, and not from a player.
    pub opening_plies: usize,
    /// Why the loser forfeited, if it did.
    pub forfeit: Option<String>,
}

impl Played {
    pub const fn forfeiter(&self) -> Option<Side> {
        match (&self.forfeit, self.outcome) {
            (Some(_), Outcome::Win(other)) => Some(other.opponent()),
            _ => None,
        }
    }

    /// The same for games with the same start and moves.
    pub fn fingerprint(&self) -> u64 {
        foldhash::quality::FixedState::default()
            .hash_one((self.game.positions()[0], self.game.moves()))
    }

    /// How it ended, in words.
    pub fn result(&self) -> String {
        match (self.forfeiter(), &self.forfeit) {
            (Some(side), Some(reason)) => format!("the {side} forfeit ({reason})"),
            _ => self.outcome.to_string(),
        }
    }
}

struct Ongoing {
    game: Game,
    opening_plies: usize,
    random: Random,
    forfeit: Option<(Side, String)>,
}

impl Ongoing {
    fn outcome(&self) -> Option<Outcome> {
        let forfeited = self.forfeit.as_ref().map(|(loser, _)| Outcome::Win(loser.opponent()));
        forfeited.or_else(|| self.game.outcome())
    }
}

/// Plays the scheduled games, and returns them in order.
pub fn play(
    tigers: &Player,
    children: &Player,
    schedule: &Schedule,
    stop: &Stop,
) -> Result<Vec<Played>> {
    let Schedule { rules, openings, seed, .. } = *schedule;
    let placements = rules.placements();
    let open = |index: usize| {
        let game = match schedule.starts.len() {
            0 => openings.game(rules, &placements, seed, index),
            count => Game::starting_at(rules, schedule.starts[index % count]),
        };
        let random = stream(seed, Purpose::Match, index as u64);
        Ongoing { opening_plies: game.moves().len(), game, random, forfeit: None }
    };
    let batches = schedule.games.clone().into_par_iter().map(open);
    let batches = batches.chunks(tigers.batch_size().min(children.batch_size())).with_max_len(1);
    let played = batches.map(|batch| play_batch(tigers, children, batch, stop));
    Ok(played.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// Plays games side by side, so that a network sees them as one batch.
fn play_batch(
    tigers: &Player,
    children: &Player,
    mut batch: Vec<Ongoing>,
    stop: &Stop,
) -> Result<Vec<Played>> {
    let mut sessions = [
        (Side::Tigers, Session::for_match(tigers.agent())),
        (Side::Children, Session::for_match(children.agent())),
    ];
    while batch.iter().any(|ongoing| ongoing.outcome().is_none()) {
        for (side, session) in &mut sessions {
            let to_move = |(_, ongoing): &(usize, &mut Ongoing)| {
                ongoing.game.position().to_move() == *side && ongoing.outcome().is_none()
            };
            let mut due: Vec<_> = batch.iter_mut().enumerate().filter(to_move).collect();
            let turns = due
                .iter_mut()
                .map(|(slot, Ongoing { game, random, .. })| (Turn::new(game, *slot), random));
            let decisions = session.decide(turns, stop)?;
            stop.check()?;
            for ((_, ongoing), decision) in due.into_iter().zip(decisions) {
                match decision {
                    Decision::Play(choice) => ongoing.game.play_unchecked(choice.chosen),
                    Decision::Forfeit(reason) => ongoing.forfeit = Some((*side, reason)),
                }
            }
        }
    }
    let finish = |ongoing: Ongoing| {
        Some(Played {
            outcome: ongoing.outcome()?,
            game: ongoing.game,
            opening_plies: ongoing.opening_plies,
            forfeit: ongoing.forfeit.map(|(_, reason)| reason),
        })
    };
    Ok(batch.into_iter().filter_map(finish).collect())
}
