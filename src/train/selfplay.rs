//! The network against itself, or an opponent, in many games at once.

use std::iter::Sum;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Config;
use super::opponents::Opponent;
use super::practice::practical_samples;
use super::replay::Sample;
use super::starts::Archive;
use super::targets::{Origin, Ply};
use crate::arena::player::Player;
use crate::engine::agent::{Session, Turn};
use crate::engine::game::{Game, Move, Outcome, Position, Side};
use crate::engine::net::Network;
use crate::engine::random::{Purpose, Random, stream};
use crate::engine::search::{BatchSearch, SearchRequest, SearchResult};
use crate::{Result, Stop};

/// A place where one game after another is played, from a random stream of its own.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Slot {
    pub game: Game,
    pub plies: Vec<Ply>,
    pub cut_off: usize,
    pub random: Random,
    pub opponent: Option<Opponent>,
}

/// How self-play games ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Endings {
    pub tigers: usize,
    pub children: usize,
    pub repetitions: usize,
    pub move_limits: usize,
    pub cut_off: usize,
}

/// What a stretch of self-play yields.
#[derive(Debug, Default)]
pub struct SelfPlayOutput {
    pub samples: Vec<Sample>,
    pub surprises: Vec<Position>,
    endings: Vec<Option<Outcome>>,
    pub simulations: u64,
    /// The simulations that needed the network.
    pub evaluations: u64,
}

/// What all games share during one iteration.
pub struct SelfPlay<'a> {
    pub config: &'a Config,
    pub network: &'a dyn Network,
    pub opponents: &'a [Player],
    pub archive: &'a Archive,
    /// The shaping term's present share of value targets.
    pub shaping: f32,
}

impl Slot {
    pub fn all(config: &Config) -> Vec<Self> {
        let streams = (0..config.selfplay.games as u64)
            .map(|index| stream(config.train.seed, Purpose::SelfPlay, index));
        streams.map(|random| Self::new(config, &Archive::default(), random)).collect()
    }

    fn new(config: &Config, archive: &Archive, mut random: Random) -> Self {
        let (position, cut_off) = config.starts.draw(&config.rules, archive, &mut random);
        let (game, opponent) = (
            Game::starting_at(config.rules, position),
            config.opponents.draw(&position, &mut random),
        );
        let slot = Self { game, plies: Vec::new(), cut_off, random, opponent };
        if slot.is_practice(config) {
            return Self { game: Game::new(config.rules), cut_off: usize::MAX, ..slot };
        }
        slot
    }

    /// Whether this is a whole game that teaches the practical value, and nothing else.
    fn is_practice(&self, config: &Config) -> bool {
        self.opponent.is_some() && self.opponent == config.opponents.practice_opponent()
    }
}

impl SelfPlay<'_> {
    /// Advances every slot by `selfplay.moves`. Batches are fixed and their outputs are joined
    /// in order, so the result is the same on any number of threads.
    pub fn run(&self, slots: &mut [Slot], stop: &Stop) -> Result<SelfPlayOutput> {
        let batches = slots.par_chunks_mut(self.config.selfplay.batch).with_max_len(1);
        let outputs: Vec<SelfPlayOutput> =
            batches.map(|batch| self.run_batch(batch, stop)).collect::<Result<_>>()?;
        Ok(outputs.into_iter().sum())
    }

    fn run_batch(&self, slots: &mut [Slot], stop: &Stop) -> Result<SelfPlayOutput> {
        let mut search = BatchSearch::new(self.network.evaluator());
        let mut sessions: Vec<_> =
            self.opponents.iter().map(|each| Session::for_match(each.agent())).collect();
        let mut output = SelfPlayOutput::default();
        for _ in 0..self.config.selfplay.moves {
            // The network searches its opponents' turns too, to learn what it would have played.
            let requests = slots.iter_mut().enumerate().map(|(index, slot)| SearchRequest {
                slot: index,
                sees_move_limit: false,
                is_practical: slot.is_practice(self.config),
                noise: Some((&mut slot.random, 1.0)),
                ..SearchRequest::plain(&slot.game)
            });
            search.run(&mut requests.collect::<Vec<_>>(), &self.config.search, stop);
            let replies = opponents_moves(&mut sessions, slots, stop)?;
            stop.check()?;
            for (index, (slot, reply)) in slots.iter_mut().zip(replies).enumerate() {
                self.play(slot, &search.result(index), reply);
                let outcome = slot.game.outcome();
                if outcome.is_some() || slot.plies.len() >= slot.cut_off {
                    self.finish(slot, outcome, &mut output);
                }
            }
        }
        Ok(SelfPlayOutput {
            simulations: search.simulations,
            evaluations: search.evaluations,
            ..output
        })
    }

    fn play(&self, slot: &mut Slot, found: &SearchResult, reply: Option<Move>) {
        let is_practice = slot.is_practice(self.config);
        let Slot { game, plies, random, .. } = slot;
        let position = game.position();
        let (played, origin) = if let Some(reply) = reply {
            (reply, Origin::Opponent)
        } else if !is_practice && random.random::<f32>() < self.config.selfplay.random_moves {
            let moves = position.moves(game.rules());
            (*moves.choose(random).unwrap_or(&found.chosen), Origin::Random)
        } else {
            (found.chosen, Origin::Search)
        };
        let sample = Sample::new(position, found.value, &found.policy);
        plies.push(Ply { sample, estimate: found.estimate, origin });
        game.play_unchecked(played);
    }

    fn finish(&self, slot: &mut Slot, outcome: Option<Outcome>, output: &mut SelfPlayOutput) {
        let Config { rules, targets, search, .. } = self.config;
        if slot.is_practice(self.config) {
            output.samples.extend(practical_samples(&slot.game, &mut *self.network.evaluator()));
        } else {
            targets.assign(&mut slot.plies, outcome, rules, search.discount, self.shaping);
            for Ply { sample, estimate, .. } in &slot.plies {
                let surprise = (sample.value.0 - estimate.0).powi(2);
                if slot.random.random::<f32>() < 4.0 * surprise {
                    output.surprises.push(sample.position);
                }
                output.samples.push(*sample);
            }
        }
        output.endings.push(outcome);
        *slot = Slot::new(self.config, self.archive, slot.random.clone());
    }
}

/// For each slot, its opponent's move, if it has an opponent whose turn it is.
fn opponents_moves(
    sessions: &mut [Session],
    slots: &mut [Slot],
    stop: &Stop,
) -> Result<Vec<Option<Move>>> {
    let mut moves = vec![None; slots.len()];
    for (index, session) in sessions.iter_mut().enumerate() {
        let due = slots.iter_mut().enumerate().filter(|(_, slot)| {
            slot.opponent == Some(Opponent { side: slot.game.position().to_move(), index })
        });
        let turns: Vec<_> =
            due.map(|(slot, Slot { game, random, .. })| Turn { game, slot, random }).collect();
        let numbers: Vec<usize> = turns.iter().map(|turn| turn.slot).collect();
        for (number, decision) in numbers.into_iter().zip(session.decide(turns, stop)?) {
            moves[number] = Some(decision.played()?.chosen);
        }
    }
    Ok(moves)
}

impl SelfPlayOutput {
    pub fn endings(&self) -> Endings {
        let count = |ending| self.endings.iter().filter(|&&outcome| outcome == ending).count();
        Endings {
            tigers: count(Some(Outcome::Win(Side::Tigers))),
            children: count(Some(Outcome::Win(Side::Children))),
            repetitions: count(Some(Outcome::Repetition)),
            move_limits: count(Some(Outcome::MoveLimit)),
            cut_off: count(None),
        }
    }
}

impl Sum for SelfPlayOutput {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |mut all, part| {
            all.samples.extend(part.samples);
            all.surprises.extend(part.surprises);
            all.endings.extend(part.endings);
            all.simulations += part.simulations;
            all.evaluations += part.evaluations;
            all
        })
    }
}

impl Endings {
    pub const fn total(&self) -> usize {
        self.tigers + self.children + self.repetitions + self.move_limits + self.cut_off
    }
}
