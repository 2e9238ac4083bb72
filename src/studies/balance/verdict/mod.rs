//! The verdict on one rule set, or on two side by side: who wins with best play, who is ahead at each
//! level of skill, and the smallest change that makes the game fair.

mod agents;
mod answers;
mod best_play;
mod exact;
mod in_words;
mod inquiry;
mod page;
mod progress;
mod report;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use best_play::BestPlay;
pub use inquiry::Inquiry;
pub use progress::Progress;

use super::results::Recommendation;
use super::rule_sets::Family;
use super::{Results, Study};
use crate::Result;
use crate::arena::{Tally, rule_choice};
use crate::engine::game::Rules;
use crate::solve::Tables;
use crate::storage::config_file;

/// The page's levels, from 1, in English and in Chinese.
const LEVELS: [[&str; 2]; 8] = [
    ["a small child", "幼童"],
    ["a beginner", "入门"],
    ["a casual player", "初级"],
    ["a regular player", "中级"],
    ["a club player", "棋友"],
    ["a strong player", "高级"],
    ["an expert", "高手"],
    ["full strength", "全力"],
];
/// The top level's own search would leave time for only a few games.
const TOP_LEVEL: &str = "trained:level=8,sims=800";
/// What is fair depends on the players, and this is the level of most.
const FAIR_LEVEL: usize = 3;

#[derive(Debug, Clone)]
pub struct Question {
    /// One, or two to compare.
    pub rule_sets: Vec<Rules>,
    /// For all of them together.
    pub minutes: f32,
    pub seed: u64,
    /// Solved tables, which answer for the rules that they serve.
    pub tables: Vec<PathBuf>,
    /// Passes over every exact result, which shows how far the agents can be trusted.
    pub agents_only: bool,
}

pub struct Verdict {
    /// For each rule set.
    answers: Vec<Answers>,
    /// The levels' games again, as a study's tables have them.
    cells: Results,
}

struct Answers {
    rules: Rules,
    best_play: BestPlay,
    /// Each level's games against itself.
    levels: [Tally; LEVELS.len()],
    /// Those that are fair, smallest change first, or else the one that came nearest.
    fair_games: Vec<FairGame>,
    is_search_complete: bool,
}

struct FairGame {
    pick: Recommendation,
    best_play: Option<BestPlay>,
}

impl Answers {
    /// The fair games that are worth offering in place of the rules as they are.
    fn offers(&self) -> impl Iterator<Item = &FairGame> {
        self.fair_games.iter().filter(|FairGame { pick, .. }| {
            pick.rules != self.rules && (pick.is_confirmed || self.is_search_complete)
        })
    }
}

impl Question {
    pub const USUAL_MINUTES: f32 = 4.0;
    pub const MINUTES: std::ops::RangeInclusive<f32> = 0.05..=100_000.0;

    /// Those of the first tables, which are asked about unless rules are named.
    pub fn rules_of(tables: &[PathBuf]) -> Result<Option<Rules>> {
        tables.first().map(|folder| Tables::stored_rules(folder)).transpose()
    }

    /// `other` names rules to compare with, or changes to these.
    pub fn rule_sets(rules: Rules, other: Option<&str>) -> Result<Vec<Rules>> {
        let other = other.map(|name| rule_choice::beside(&rules, name, Study::require_known));
        [Ok(rules)].into_iter().chain(other).collect()
    }

    fn minutes_each(&self) -> f32 {
        self.minutes / self.rule_sets.len() as f32
    }

    /// So many for each minute, within bounds.
    fn scaled(&self, a_minute: f32, least: usize, most: usize) -> usize {
        ((a_minute * self.minutes_each()) as usize).clamp(least, most)
    }

    /// Each level against itself, under each rule set.
    fn study(&self) -> Result<Study> {
        let lower = (1..LEVELS.len()).map(|level| format!("trained:level={level}"));
        let (players, seed) = (Vec::from_iter(lower.chain([TOP_LEVEL.into()])), self.seed);
        let text =
            format!("[study]\nplayers = {players:?}\nseeds = [{seed}]\nequal_skill_only = true");
        let mut study =
            Study::read(&config_file::parse_strictly(&text, "the verdict's study")?, false)?;
        study.families = self.rule_sets.iter().copied().map(Family::of_one).collect();
        Ok(study)
    }
}
