//! A round's games. Most plies look one ply ahead, and a share of them are searched.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::buffer::{Policy, Sample};
use super::metrics::Endings;
use super::returns::{Ply, lambda_returns};
use super::schedule::Schedule;
use super::starts::Start;
use super::surprises::{self, Surprises};
use super::variants::Variant;
use super::{Config, one_ply};
use crate::arena::player::Player;
use crate::engine::agent::{Session, Turn};
use crate::engine::game::{Game, Move, Side, Value};
use crate::engine::net::{Meaning, Network};
use crate::engine::random::{Purpose, Random, stream};
use crate::engine::search::{BatchSearch, SearchRequest, SearchResult};
use crate::{Result, Stop};

/// The positions that one thread plays from one random stream, for each game that it plays at once.
const PIECE: usize = 2048;
/// A game that did not begin as a real one has little more to teach once its value is this near to 0.
const LEVEL: f32 = 0.03;
/// After so many plies, it then ends with this chance at each.
const FEWEST_PLIES: usize = 4;
const GIVING_UP: f32 = 0.15;

/// What all games of a round share.
pub struct Games<'a> {
    pub config: &'a Config,
    pub network: &'a dyn Network,
    pub schedule: Schedule,
    pub opponents: &'a [Player],
    pub surprises: &'a Surprises,
    /// How many games a thread plays in step, so that their searches share each call to the network.
    pub in_step: usize,
}

#[derive(Default)]
pub struct Harvest {
    pub samples: Vec<Sample>,
    pub surprises: Vec<Start>,
    pub endings: Endings,
    pub simulations: u64,
    /// The simulations that needed the network.
    pub evaluations: u64,
}

struct Ongoing {
    game: Game,
    variant: Option<Variant>,
    plies: Vec<Ply>,
    cut_off: Option<usize>,
    /// The side that one of the opponents plays, and which of them does.
    opponent: Option<(Side, usize)>,
    random: Random,
    /// The move that is about to be played.
    next: Option<(Move, Ply)>,
}

impl Games<'_> {
    /// Plays `selfplay.positions` plies. Pieces are fixed and are joined in order, so the result is the
    /// same on any number of threads. Games end with their piece, so no checkpoint holds any.
    pub fn play(&self, round: u64, stop: &Stop) -> Result<Harvest> {
        let (wanted, size) = (self.config.selfplay.positions, PIECE * self.in_step);
        let piece = |index: usize| {
            let random =
                stream(self.config.train.seed, Purpose::SelfPlay, round << 24 | index as u64);
            self.play_piece(size.min(wanted - index * size), random, stop)
        };
        let pieces = (0..wanted.div_ceil(size)).into_par_iter().with_max_len(1).map(piece);
        let mut all = Harvest { samples: Vec::with_capacity(wanted), ..Harvest::default() };
        for piece in pieces.collect::<Result<Vec<_>>>()? {
            all.samples.extend(piece.samples);
            all.surprises.extend(piece.surprises);
            all.endings += piece.endings;
            all.simulations += piece.simulations;
            all.evaluations += piece.evaluations;
        }
        Ok(all)
    }

    fn play_piece(&self, mut plies: usize, mut random: Random, stop: &Stop) -> Result<Harvest> {
        let mut evaluator = self.network.evaluator();
        let mut search = BatchSearch::new(self.network.evaluator());
        let mut sessions =
            Vec::from_iter(self.opponents.iter().map(|each| Session::for_match(each.agent())));
        let mut games = Vec::from_iter((0..self.in_step).map(|_| self.begin(&mut random)));
        let mut harvest = Harvest { samples: Vec::with_capacity(plies), ..Harvest::default() };
        while plies > 0 {
            let moving = &mut games[..self.in_step.min(plies)];
            plies -= moving.len();
            for Ongoing { game, random, next, .. } in moving.iter_mut() {
                let is_searched = random.random::<f32>() < self.schedule.searched_share;
                *next = (!is_searched).then(|| {
                    one_ply::choose(
                        game,
                        &mut *evaluator,
                        &self.config.selfplay,
                        self.schedule.meaning,
                        random,
                    )
                });
            }
            self.search_the_rest(moving, &mut search, stop);
            let_opponents_move(moving, &mut sessions, self.schedule.meaning, stop)?;
            stop.check()?;
            for ongoing in moving {
                ongoing.play_next();
                if ongoing.has_run_its_course() {
                    self.finish(ongoing, &mut harvest);
                    *ongoing = self.begin(&mut random);
                }
            }
        }
        games
            .iter()
            .filter(|each| !each.plies.is_empty())
            .for_each(|each| self.finish(each, &mut harvest));
        Ok(Harvest { simulations: search.simulations, evaluations: search.evaluations, ..harvest })
    }

    fn begin(&self, random: &mut Random) -> Ongoing {
        let Config { rules, opponents, .. } = self.config;
        let (Start(start, variant), cut_off) = Start::draw(self.config, self.surprises, random);
        let meets_one = random.random::<f32>() < opponents.share;
        let side = opponents.side.choices().choose(random).filter(|_| meets_one);
        Ongoing {
            game: Game::starting_at(rules.in_variant(variant), start),
            variant,
            plies: Vec::with_capacity(cut_off.unwrap_or(256).min(256)),
            cut_off,
            opponent: side
                .map(|side| (side.opponent(), random.random_range(0..self.opponents.len()))),
            random: Random::from_rng(random),
            next: None,
        }
    }

    /// Searches the games that have no next move yet.
    fn search_the_rest(&self, games: &mut [Ongoing], search: &mut BatchSearch, stop: &Stop) {
        let mut due = Vec::from_iter(games.iter_mut().filter(|each| each.next.is_none()));
        if due.is_empty() {
            return;
        }
        let requests = due.iter_mut().enumerate().map(|(slot, Ongoing { game, random, .. })| {
            let noise = Some((random, 1.0));
            SearchRequest { slot, noise, sees_move_limit: false, ..SearchRequest::plain(game) }
        });
        let settings = self.config.search_settings(self.schedule.meaning);
        search.run(&mut Vec::from_iter(requests), &settings, stop);
        for (index, ongoing) in due.into_iter().enumerate() {
            let SearchResult { chosen, value, policy } = search.result(index);
            let ply = Ply {
                position: ongoing.game.position(),
                policy: Some(Policy::new(&policy)),
                credited: value.0,
                played: value.0,
                lambda: self.schedule.searched_lambda,
            };
            ongoing.next = Some((chosen, ply));
        }
    }

    fn finish(&self, Ongoing { game, variant, plies, .. }: &Ongoing, harvest: &mut Harvest) {
        let first = harvest.samples.len();
        harvest.samples.extend(lambda_returns(plies, self.schedule.meaning, *variant));
        let promises = plies.iter().rev().skip(1).map(|before| before.played);
        let promised = promises.zip(harvest.samples[first..].iter().copied());
        harvest.surprises.extend(surprises::greatest(promised));
        harvest.endings.count(game.outcome());
    }
}

impl Ongoing {
    fn has_run_its_course(&mut self) -> bool {
        let Some(cut_off) = self.cut_off else { return self.game.outcome().is_some() };
        // The value expects good play, and says little of a game against someone else.
        let is_level = self.opponent.is_none()
            && self.plies.len() >= FEWEST_PLIES
            && self.plies.last().is_some_and(|ply| ply.credited.abs() < LEVEL);
        is_level && self.random.random::<f32>() < GIVING_UP
            || self.plies.len() >= cut_off
            || self.game.outcome().is_some()
    }

    fn play_next(&mut self) {
        if let Some((chosen, ply)) = self.next.take() {
            self.plies.push(ply);
            self.game.play_unchecked(chosen);
        }
    }
}

/// Where it is an opponent's turn, its move replaces the network's. Only what follows says how that
/// opponent plays, so the return there is the next one.
fn let_opponents_move(
    games: &mut [Ongoing],
    sessions: &mut [Session],
    meaning: Meaning,
    stop: &Stop,
) -> Result<()> {
    for (index, session) in sessions.iter_mut().enumerate() {
        let is_due =
            |each: &Ongoing| each.opponent == Some((each.game.position().to_move(), index));
        let mut due = Vec::from_iter(games.iter_mut().enumerate().filter(|(_, each)| is_due(each)));
        let turns = due.iter_mut().map(|(slot, Ongoing { game, random, .. })| Turn {
            game,
            slot: *slot,
            random,
        });
        let decisions = session.decide(turns.collect(), stop)?;
        for ((_, ongoing), decision) in due.into_iter().zip(decisions) {
            let chosen = decision.played()?.chosen;
            let after = ongoing.game.position().after(chosen, ongoing.game.rules());
            let ending = after
                .winner(ongoing.game.rules())
                .map(|side| meaning.of_move(Value::win_for(side), false).0);
            ongoing.next = ongoing.next.map(|(_, ply)| {
                let value = ending.unwrap_or(ply.credited);
                (chosen, Ply { credited: value, played: value, lambda: 1.0, ..ply })
            });
        }
    }
    Ok(())
}
