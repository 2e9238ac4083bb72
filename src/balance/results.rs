//! A study's finished units, gathered into cells.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::rule_sets::{Family, RuleSet};
use super::{Plan, Study};
use crate::Result;
use crate::arena::{Played, Tally};
use crate::error::bad_input;
use crate::game::Outcome;
use crate::game::board::Bitboard;
use crate::solve::Verdict;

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
    pub(super) solved: Vec<Option<Verdict>>,
    pub(super) inference_paths: BTreeSet<String>,
}

/// One rule set's part of the results.
#[derive(Clone, Copy)]
pub struct Measured<'a> {
    pub set: &'a RuleSet,
    pub cells: &'a [Cell],
    pub solved: Option<Verdict>,
}

impl Cell {
    fn new(matchup: [usize; 2], mut games: Vec<Played>) -> Self {
        let (tally, mut by_placement) = (Tally::of(&games), BTreeMap::<_, [usize; 3]>::new());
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
    pub fn cell(&self, tigers: usize, children: usize) -> Option<&'a Cell> {
        self.cells.iter().find(|cell| cell.matchup == [tigers, children])
    }

    /// The cells in which a player meets itself, weakest first.
    pub fn equal_skill(&self) -> impl Iterator<Item = &'a Cell> + use<'a> {
        self.cells.iter().filter(|cell| cell.matchup[0] == cell.matchup[1])
    }
}

impl Results {
    /// Every unit must be finished. `solved` has an entry for each rule set.
    pub fn gather(plan: &Plan, solved: Vec<Option<Verdict>>) -> Result<Self> {
        let (study, folder) = (plan.study.clone(), plan.unit_folder());
        let matchups: Vec<_> = study.matchups().collect();
        let cells =
            plan.cells.par_chunks(study.settings.seeds.len()).enumerate().map(|(index, units)| {
                let (mut games, mut paths) = (Vec::new(), Vec::new());
                for unit in units {
                    let missing = || {
                        bad_input!(
                            "the unit {} is not finished; run the study, or that unit, first",
                            unit.id
                        )
                    };
                    let receipt = unit.receipt(&folder).ok_or_else(missing)?;
                    games.extend(receipt.games);
                    paths.push(receipt.inference_path);
                }
                Ok((Cell::new(matchups[index % matchups.len()], games), paths))
            });
        let (cells, paths): (Vec<Cell>, Vec<Vec<String>>) = cells.collect::<Result<_>>()?;
        let cells = cells.chunks(matchups.len()).map(<[_]>::to_vec).collect();
        Ok(Self { study, cells, solved, inference_paths: paths.into_iter().flatten().collect() })
    }

    /// Writes `results.csv`, `results.json` and `report.html`.
    pub fn save(&self, plan: &Plan) -> Result<()> {
        plan.folder.write("results.csv", self.csv()?)?;
        plan.folder.write("results.json", format!("{:#}\n", self.json()))?;
        plan.folder.write("report.html", super::page::page(self)?)
    }

    pub(super) fn measured(&self) -> impl Iterator<Item = Measured<'_>> {
        let sets = self.study.rule_sets().zip(&self.cells).zip(&self.solved);
        sets.map(|((set, cells), &solved)| Measured { set, cells, solved })
    }

    pub(super) fn families(&self) -> impl Iterator<Item = (&Family, Vec<Measured<'_>>)> {
        let mut all = self.measured();
        self.study
            .families
            .iter()
            .map(move |family| (family, all.by_ref().take(family.members.len()).collect()))
    }
}
