//! The verdict on one rule set, or on two side by side: who wins with best play, who is ahead at each
//! level of skill, and the smallest change that makes the game fair.

mod agents;
mod answers;
mod exact;
mod progress;
mod report;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use agents::Contest;
use exact::Route;
use progress::Clock;
pub use progress::Progress;
use serde::Serialize;

use super::fair::fairest_rules;
use super::results::Recommendation;
use super::rule_sets::Family;
use super::{Plan, Results, Study};
use crate::arena::rule_choice;
use crate::engine::error::require;
use crate::engine::game::Rules;
use crate::solve::{SolvedResult, Tables};
use crate::storage::config_file;
use crate::studies::units::{Inputs, Unit, Work};
use crate::{Result, Stop};

/// The page's levels, from 1.
const LEVELS: [&str; 8] = [
    "a small child",
    "a beginner",
    "a casual player",
    "a regular player",
    "a club player",
    "a strong player",
    "an expert",
    "full strength",
];
/// The top level's own search would leave time for only a few games.
const TOP_LEVEL: &str = "trained:level=8,sims=800";
/// What is fair depends on the players, and this is the level of most.
const FAIR_LEVEL: usize = 3;
// Roughly, in seconds of one core: a game at every level, and the search for a fair game.
const LADDER_GAME_SECONDS: f64 = 0.4;
const FAIR_SECONDS: f64 = 20.0;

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

/// Who wins with best play, and how that is known.
#[derive(Debug, Clone, PartialEq)]
pub struct BestPlay {
    /// None if it is unknown.
    result: Option<SolvedResult>,
    source: Source,
    /// A sentence.
    evidence: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Source {
    Solved,
    Proved,
    Agents,
}

/// A question's units of work, in its folder.
pub struct Inquiry {
    question: Question,
    ladder: Plan,
    /// For each rule set.
    routes: Vec<(Route, Contest)>,
}

pub struct Verdict {
    ladder: Results,
    /// For each rule set.
    answers: Vec<(BestPlay, Option<Recommendation>)>,
}

impl Question {
    pub const USUAL_MINUTES: f32 = 4.0;
    pub const MINUTES: std::ops::RangeInclusive<f32> = 0.01..=100_000.0;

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

    fn study(
        &self,
        levels: &[usize],
        games: usize,
        rule_sets: &[Rules],
        more: &str,
    ) -> Result<Study> {
        let players = Vec::from_iter(levels.iter().map(|&level| match level == LEVELS.len() {
            true => TOP_LEVEL.into(),
            false => format!("trained:level={level}"),
        }));
        let (names, seed) =
            (Vec::from_iter(levels.iter().map(|level| LEVELS[level - 1])), self.seed);
        let text = format!(
            "[study]\nplayers = {players:?}\nnames = {names:?}\ngames = {games}\nseeds = [{seed}]\nequal_skill_only = true\n{more}"
        );
        let mut study =
            Study::read(&config_file::parse_strictly(&text, "the verdict's study")?, false)?;
        study.families = rule_sets.iter().copied().map(Family::of_one).collect();
        Ok(study)
    }
}

impl Inquiry {
    /// Everything that can be refused is refused before the folder is made.
    pub fn new(question: Question, out: &Path) -> Result<Self> {
        let Question { rule_sets, tables, .. } = &question;
        require!(
            rule_sets.first() != rule_sets.get(1),
            "both rule sets are {}; change one of them",
            rule_sets[0]
        );
        let levels = Vec::from_iter(1..=LEVELS.len());
        let study = question.study(&levels, question.scaled(15.0, 12, 1000), rule_sets, "")?;
        Results::solve_starts(&study, tables)?;
        let mut inputs = Inputs::default();
        let route = |rules| {
            Ok((Route::choose(rules, &question)?, Contest::plan(rules, &question, &mut inputs)?))
        };
        let routes = rule_sets.iter().map(route).collect::<Result<_>>()?;
        let ladder = Plan::new(study, out)?;
        ladder.work.add_inputs(&inputs)?;
        Ok(Self { question, ladder, routes })
    }

    pub const fn work(&self) -> &Work {
        &self.ladder.work
    }

    /// The units that are known to be needed. Solving and the search for a fair game are not among them.
    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        let contests = self.routes.iter().filter(|(route, _)| *route == Route::Agents);
        contests.flat_map(|(_, contest)| contest.units()).chain(self.ladder.units())
    }

    /// Does whatever work is not yet in the folder.
    pub fn answer(&self, stop: &Stop, listener: &(dyn Fn(Progress<'_>) + Sync)) -> Result<Verdict> {
        let (question, work) = (&self.question, self.work());
        let sets = || question.rule_sets.iter().zip(&self.routes);
        let ladder_seconds =
            LADDER_GAME_SECONDS * (self.ladder.study.settings.games * sets().count()) as f64;
        let each = sets().map(|(rules, (route, contest))| {
            route.seconds(rules).unwrap_or(contest.seconds()) + FAIR_SECONDS
        });
        let clock = Clock::new(ladder_seconds + each.sum::<f64>(), listener);

        clock.run(
            "Playing each level against itself",
            ladder_seconds,
            work,
            self.ladder.units(),
            stop,
        )?;
        let mut answers = Vec::new();
        for (rules, (route, contest)) in sets() {
            let best_play = match route.follow(rules, work, &clock, stop)? {
                Some(exact) => exact,
                None => {
                    if *route != Route::Agents {
                        clock.expect_more(contest.seconds());
                    }
                    let what = format!("Training agents for {rules}, and playing them off");
                    clock.run(&what, contest.seconds(), work, contest.units(), stop)?;
                    contest.best_play(work, stop)?
                }
            };
            let what = format!("Looking for a fair game near {rules}");
            let most_changes = format!("[fair]\nmost_changes = {}", question.scaled(2.0, 1, 2));
            let study = question.study(
                &[FAIR_LEVEL],
                question.scaled(100.0, 100, 500),
                &[*rules],
                &most_changes,
            )?;
            clock.advance(&what, 0.0);
            let fair = fairest_rules(&study, work, false, stop, &|_| {})?.swap_remove(0);
            clock.advance(&what, FAIR_SECONDS);
            answers.push((best_play, fair));
        }
        let solved =
            answers.iter().map(|(best, _)| best.result.filter(|_| best.source != Source::Agents));
        Ok(Verdict { ladder: Results::gather(&self.ladder, solved.collect())?, answers })
    }
}
