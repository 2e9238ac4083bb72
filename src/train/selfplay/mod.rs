//! Self-play: a round's games, and the samples that they give.
//!
//! A share of the games search every move. The others look only one ply ahead, which is the same search
//! with no simulations. A win that is two hundred plies away takes very many backups to be seen, and
//! those games make them cheaply. The searched ones hold the draws and finish the wins that they find.

pub mod calibration;
mod episode;
mod outside_network;
pub mod priorities;
mod returns;
mod starts;
#[cfg(test)]
mod tests;

use episode::Episode;
pub use outside_network::OutsideSelfPlay;
use priorities::{Priorities, Start};
use rayon::prelude::*;

use super::Config;
use super::metrics::Endings;
use super::sample::Sample;
use crate::arena::player::Player;
use crate::engine::agent::Session;
use crate::engine::net::{Network, ValueScale};
use crate::engine::random::{Purpose, Random, stream};
use crate::engine::search::{BatchSearch, SearchSettings, Turn};
use crate::{Result, Stop};

/// The positions that one thread plays from one random stream, for each game that it plays at once.
/// It is fixed, so that a run is the same on any number of threads.
const PIECE: usize = 4096;

/// What all games of a round share.
pub struct SelfPlay<'a> {
    pub config: &'a Config,
    pub network: &'a dyn Network,
    pub scale: ValueScale,
    pub opponents: &'a [Player],
    pub priorities: &'a Priorities,
    /// How many games a thread plays side by side, so that their searches share each call to the network.
    pub batch_size: usize,
}

/// What some games gave.
#[derive(Default)]
pub struct Rollouts {
    pub samples: Vec<Sample>,
    /// Of those, the ones whose targets came from MCTS.
    pub searched_samples: u64,
    /// The positions with a large TD error.
    pub restarts: Vec<Start>,
    pub endings: Endings,
    pub simulations: u64,
}

impl SelfPlay<'_> {
    /// Plays `selfplay.positions` plies. Pieces are fixed and are joined in order, so the result is the
    /// same on any number of threads.
    pub fn play(&self, round: u64, stop: &Stop) -> Result<Rollouts> {
        let (wanted, size) = (self.config.selfplay.positions, PIECE * self.batch_size);
        let piece = |index: usize| {
            let random =
                stream(self.config.train.seed, Purpose::SelfPlay, round << 24 | index as u64);
            self.play_piece(size.min(wanted - index * size), random, stop)
        };
        let pieces = (0..wanted.div_ceil(size)).into_par_iter().with_max_len(1).map(piece);
        let mut all = Rollouts { samples: Vec::with_capacity(wanted), ..Rollouts::default() };
        for piece in pieces.collect::<Result<Vec<_>>>()? {
            all.samples.extend(piece.samples);
            all.searched_samples += piece.searched_samples;
            all.restarts.extend(piece.restarts);
            all.endings += piece.endings;
            all.simulations += piece.simulations;
        }
        Ok(all)
    }

    /// Every game is played to its end, so that no return is cut short and no checkpoint holds a game.
    /// The plies beyond those that are wanted are then left out.
    fn play_piece(&self, wanted: usize, mut random: Random, stop: &Stop) -> Result<Rollouts> {
        let searched = self.config.search_settings(self.scale);
        // Children who look one ply ahead cannot steer clear of a repetition, so it says nothing of their
        // position's value.
        let one_ply = SearchSettings {
            simulations: 0,
            lookahead: true,
            sees_repetition: false,
            ..searched.clone()
        };
        let mut searches = [one_ply, searched]
            .map(|settings| BatchSearch::new(self.network.evaluator(), settings));
        let mut sessions =
            Vec::from_iter(self.opponents.iter().map(|each| Session::for_match(each.agent())));
        let mut rollouts = Rollouts { samples: Vec::with_capacity(wanted), ..Rollouts::default() };
        let mut games =
            Vec::from_iter((0..self.batch_size).map(|slot| self.begin(slot, &mut random)));
        let mut played = 0;
        while !games.is_empty() {
            for (search, is_searched) in searches.iter_mut().zip([false, true]) {
                let due = games.iter().filter(|each| each.is_searched == is_searched);
                let turns = Vec::from_iter(due.map(|each| Turn::new(&each.game, each.slot)));
                let budget = search.settings.simulations.into();
                search.begin(&turns);
                search.run(&turns, |simulations| simulations < budget && !stop.is_requested());
                rollouts.simulations +=
                    turns.iter().map(|turn| search.simulations(turn.slot)).sum::<u64>();
            }
            ask_opponents(&mut games, &mut sessions, stop)?;
            stop.check()?;
            played += games.len();
            games.retain_mut(|episode| {
                let result = searches[usize::from(episode.is_searched)].result(episode.slot);
                episode.play(&result, self.config);
                if !episode.is_over(self.config) {
                    return true;
                }
                self.finish(episode, wanted, &mut rollouts);
                searches[usize::from(episode.is_searched)].forget(episode.slot);
                if played < wanted {
                    *episode = self.begin(episode.slot, &mut random);
                }
                played < wanted
            });
        }
        Ok(rollouts)
    }

    fn begin(&self, slot: usize, random: &mut Random) -> Episode {
        let start = starts::draw(self.config, self.priorities, random);
        Episode::new(self.config, start, slot, random)
    }

    fn finish(&self, episode: &Episode, wanted: usize, rollouts: &mut Rollouts) {
        let Episode { plies, variant, game, .. } = episode;
        let ending = (!self.config.selfplay.bootstrap).then(|| episode.result());
        let returns = returns::lambda_returns(plies, self.scale, ending);
        let worst = priorities::greatest_td_error(plies, &returns, self.scale, &self.config.starts);
        rollouts.restarts.extend(worst.map(|position| Start(position, *variant)));
        rollouts.endings.count(game.outcome());
        let kept = plies.len().min(wanted - rollouts.samples.len());
        rollouts.samples.extend(plies.iter().zip(returns).take(kept).map(|(ply, value)| Sample {
            position: ply.position,
            value,
            policy: ply.policy,
            variant: *variant,
        }));
        rollouts.searched_samples += if episode.is_searched { kept as u64 } else { 0 };
    }
}

/// Gives each game in which it is an opponent's turn that opponent's move.
fn ask_opponents(games: &mut [Episode], sessions: &mut [Session], stop: &Stop) -> Result<()> {
    for (index, session) in sessions.iter_mut().enumerate() {
        let is_due =
            |each: &&mut Episode| each.opponent == Some((each.game.position().to_move(), index));
        let mut due = Vec::from_iter(games.iter_mut().filter(is_due));
        let turns = due.iter_mut().map(|each| (Turn::new(&each.game, each.slot), &mut each.random));
        for (place, decision) in session.decide(turns, stop)?.into_iter().enumerate() {
            due[place].opponents_move = Some(decision.played()?.chosen);
        }
    }
    Ok(())
}
