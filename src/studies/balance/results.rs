//! A study's finished units, gathered into cells.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::rule_sets::{Family, RuleSet};
use super::{InPlies, Plan, Study};
use crate::Result;
use crate::arena::player::names::{public_name, told_apart};
use crate::arena::{Played, Tally};
use crate::engine::error::{failure, require};
use crate::engine::game::{Bitboard, Game, Outcome, Rules};
use crate::solve::{SolvedResult, Tables, known_result};
use crate::studies::units::{Provenance, Unit};

/// One player as tigers against one as children under one rule set, over all seeds.
#[derive(Debug, Clone, Default)]
pub struct Cell {
    /// The places on the ladder of the tigers' player and of the children's.
    pub matchup: [usize; 2],
    pub tally: Tally,
    /// By where the tigers started: the games, the tigers' wins and the children's wins.
    pub by_placement: BTreeMap<Bitboard, [usize; 3]>,
    /// The game of middle length among those with the commonest ending.
    pub typical: Option<Played>,
}

pub struct Results {
    pub(super) study: Study,
    /// For each rule set, by matchup.
    pub(super) cells: Vec<Vec<Cell>>,
    /// For each rule set, the start's result if tables gave it.
    pub(super) solved: Vec<Option<SolvedResult>>,
    pub in_plies: Vec<InPlies>,
    pub(super) provenance: Provenance,
    /// About models that were used under rules which they do not cover.
    pub(super) caveats: BTreeSet<String>,
    /// From a search for fair rules: one for each player whose games were all played out.
    pub(super) recommended: Vec<Recommendation>,
}

/// The fairest rules that a search found for one player.
#[derive(Debug, Clone)]
pub struct Recommendation {
    pub level: usize,
    pub rules: Rules,
    /// Games from a seed that had no part in picking these rules.
    pub tally: Tally,
    /// Whether those games were as even and as often decided as was asked.
    pub is_confirmed: bool,
}

/// One rule set's part of the results.
#[derive(Clone, Copy)]
pub struct Measured<'a> {
    pub set: &'a RuleSet,
    pub cells: &'a [Cell],
    pub solved: Option<SolvedResult>,
}

impl Cell {
    fn new(matchup: [usize; 2], mut games: Vec<Played>) -> Self {
        let (tally, mut by_placement) = (Tally::of(&games), BTreeMap::<_, [usize; 3]>::new());
        games.retain(|played| played.forfeit.is_none());
        for Played { game, outcome, .. } in &games {
            let Some(placed) = game.positions().iter().find(|at| !at.is_setting_up(game.rules()))
            else {
                continue;
            };
            let counts = by_placement.entry(placed.tigers()).or_default();
            counts[0] += 1;
            if let Outcome::Win(side) = outcome {
                counts[1 + *side as usize] += 1;
            }
        }
        let commonest = Outcome::ALL.into_iter().max_by_key(|&outcome| tally.count(outcome));
        games.retain(|played| Some(played.outcome) == commonest);
        games.sort_by_key(|played| played.game.moves().len());
        Self { matchup, tally, by_placement, typical: games.get(games.len() / 2).cloned() }
    }
}

impl<'a> Measured<'a> {
    /// The start's result with best play, from tables or as it is known for the presets.
    pub fn exact(&self) -> Option<SolvedResult> {
        self.solved.or(known_result(&self.set.rules))
    }

    pub fn cell(&self, tigers: usize, children: usize) -> Option<&'a Cell> {
        self.cells.iter().find(|cell| cell.matchup == [tigers, children])
    }

    /// The cells in which a player meets itself, weakest first.
    pub fn equal_skill(&self) -> impl Iterator<Item = &'a Cell> + use<'a> {
        self.cells.iter().filter(|cell| cell.matchup[0] == cell.matchup[1])
    }
}

impl Results {
    /// From here on the study's players have their public names.
    pub(super) fn new(
        study: &Study,
        cells: Vec<Vec<Cell>>,
        solved: Vec<Option<SolvedResult>>,
        provenance: Provenance,
    ) -> Self {
        let mut study = study.clone();
        let names = told_apart(study.players.iter().map(public_name));
        study.players.iter_mut().zip(names).for_each(|(spec, name)| *spec = spec.shown_as(name));
        let (caveats, recommended, in_plies) = Default::default();
        Self { study, cells, solved, in_plies, provenance, caveats, recommended }
    }

    /// Every unit must have its result. `solved` has an entry for each rule set.
    pub fn gather(plan: &Plan, solved: Vec<Option<SolvedResult>>) -> Result<Self> {
        let study = &plan.study;
        let (matchups, mut provenance) = (Vec::from_iter(study.matchups()), Provenance::default());
        for (agent, rules, seed) in &plan.units.agents {
            if let Some(cause) = plan.work.failure(agent) {
                return Err(failure!("training under {rules} with seed {seed} failed: {cause}"));
            }
            plan.work.result(agent).iter().for_each(|result| provenance.add(result));
        }
        let provenance = Mutex::new(provenance);
        let cell = |(index, units): (usize, &[Unit])| {
            let mut games = Vec::new();
            for unit in units {
                let result = plan.work.result(unit)?;
                provenance.lock().unwrap_or_else(PoisonError::into_inner).add(&result);
                games.extend(result.games);
            }
            Ok(Cell::new(matchups[index % matchups.len()], games))
        };
        let over_seeds = plan.units.cells.par_chunks(study.settings.seeds.len());
        let cells: Vec<Cell> = over_seeds.enumerate().map(cell).collect::<Result<_>>()?;
        let cells = cells.chunks(matchups.len()).map(<[_]>::to_vec).collect();
        let provenance = provenance.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(Self { caveats: plan.caveats().clone(), ..Self::new(study, cells, solved, provenance) })
    }

    /// The start's result under each of a study's rule sets that some of these tables serve.
    pub fn solve_starts(study: &Study, tables: &[PathBuf]) -> Result<Vec<Option<SolvedResult>>> {
        let rule_sets = study.rules();
        let mut results = vec![None; rule_sets.len()];
        for folder in tables {
            let stored = Tables::stored_rules(folder)?;
            require!(
                rule_sets.iter().any(|rules| Tables::serve(&stored, rules)),
                "{} was solved for {stored}, which serves none of the study's rule sets",
                folder.display()
            );
            for (rules, result) in rule_sets.iter().zip(&mut results) {
                if Tables::serve(&stored, rules) {
                    *result = Some(Tables::open(folder, rules)?.result_in(&Game::new(*rules))?);
                }
            }
        }
        Ok(results)
    }

    pub(super) fn measured(&self) -> impl Iterator<Item = Measured<'_>> {
        let sets = self.study.rule_sets().zip(&self.cells).zip(&self.solved);
        sets.map(|((set, cells), &solved)| Measured { set, cells, solved })
    }

    pub(super) fn families(&self) -> impl Iterator<Item = (&Family, Vec<Measured<'_>>)> {
        let mut all = self.measured();
        let members = move |family: &Family| all.by_ref().take(family.members.len()).collect();
        self.study.families.iter().zip(self.study.families.iter().map(members))
    }
}
