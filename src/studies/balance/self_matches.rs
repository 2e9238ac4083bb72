//! Matches of a player against itself that go on until they have answered a question.
//!
//! Each is played in batches, which are units of work and double its games. All the batches that a folder
//! holds are pooled, so every answer about a player and a rule set comes from the same games.

use std::collections::HashMap;

use rand::RngExt;

use super::Study;
use super::plan::Units;
use crate::arena::{Counter, Schedule, Tally};
use crate::engine::agent::Kind;
use crate::engine::game::Rules;
use crate::engine::random::{Purpose, stream};
use crate::studies::units::{Provenance, Unit, Work};
use crate::{Result, Stop};

/// A network with this many simulations is slow, and gets smaller batches.
const SLOW_SIMULATIONS: u32 = 200;

/// A rule set, and the player's place on the study's ladder.
pub type Pairing = (Rules, usize);

pub struct SelfMatches<'a> {
    pub study: &'a Study,
    work: &'a Work,
    most_games: usize,
    pub replays_engines: bool,
    units: Units,
    played: HashMap<(String, usize), Counter>,
    pub provenance: Provenance,
}

pub fn is_slow(study: &Study, level: usize) -> bool {
    let kind = &study.players[level].kind;
    matches!(kind, Kind::Network { options, .. } if options.search.simulations >= SLOW_SIMULATIONS)
}

impl<'a> SelfMatches<'a> {
    pub fn new(study: &'a Study, work: &'a Work, most_games: usize) -> Self {
        let (units, played, provenance) = Default::default();
        Self { study, work, most_games, replays_engines: false, units, played, provenance }
    }

    pub fn tally(&self, (rules, level): Pairing) -> Tally {
        self.played.get(&(rules.to_string(), level)).map(Counter::tally).unwrap_or_default()
    }

    /// Plays each match on while `is_open` says so of its player and its games, up to the most games
    /// or a forfeit. If it is stopped, the batches that were finished still count.
    pub fn play_while(
        &mut self,
        pairings: &[Pairing],
        is_open: impl Fn(usize, &Tally) -> bool,
        stop: &Stop,
    ) -> Result<()> {
        self.take_stored(pairings)?;
        loop {
            let (mut open, mut batches) = (Vec::new(), Vec::new());
            for &pairing in pairings {
                if is_open(pairing.1, &self.tally(pairing))
                    && let Some(batch) = self.next_batch(pairing)?
                {
                    open.push(pairing);
                    batches.push(batch);
                }
            }
            if open.is_empty() {
                return Ok(());
            }
            let due = Vec::from_iter(batches.iter().map(|batch| (batch, false)));
            if let Err(error) = self.work.run(&due, stop, || {}) {
                return self.take_stored(&open).and(Err(error));
            }
            open.iter()
                .zip(&batches)
                .try_for_each(|(&pairing, batch)| self.take(pairing, batch))?;
        }
    }

    /// Pools the batches that an earlier run left.
    pub fn take_stored(&mut self, pairings: &[Pairing]) -> Result<()> {
        for &pairing in pairings {
            while let Some(batch) = self.next_batch(pairing)?
                && self.work.is_finished(&batch, self.replays_engines)
            {
                self.take(pairing, &batch)?;
            }
        }
        Ok(())
    }

    fn take(&mut self, (rules, level): Pairing, batch: &Unit) -> Result<()> {
        let result = self.work.result(batch)?;
        self.provenance.add(&result);
        let counter = self.played.entry((rules.to_string(), level)).or_default();
        result.games.iter().for_each(|played| counter.add(played));
        Ok(())
    }

    /// It also writes any model that the batch needs to the folder.
    pub fn next_batch(&mut self, pairing @ (rules, level): Pairing) -> Result<Option<Unit>> {
        let (Study { settings, players, training, .. }, so_far) = (self.study, self.tally(pairing));
        if so_far.games >= self.most_games || so_far.forfeits() > 0 {
            return Ok(None);
        }
        let first = if is_slow(self.study, level) { 4 } else { 16 };
        let games = so_far.games.max(first).min(self.most_games - so_far.games);
        let seed = stream(settings.seeds[0], Purpose::Match, so_far.games as u64).random::<u32>();
        let known = self.units.inputs.count();
        let entrant = self.units.entrant(&players[level], &rules)?;
        if self.units.inputs.count() > known {
            self.work.add_inputs(&self.units.inputs)?;
        }
        let schedule = Schedule::new(rules, settings.openings, games, seed.into());
        Ok(Some(Unit::cell(&schedule, [entrant.clone(), entrant], &training.ugi)))
    }
}
