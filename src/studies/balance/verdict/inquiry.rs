//! The work behind a verdict, shared out over its time.

use std::path::Path;
use std::time::Duration;

use super::super::fair::FairSearch;
use super::super::results::Cell;
use super::super::self_matches::{Pairing, SelfMatches, is_slow};
use super::super::sequential::is_undecided;
use super::super::{Results, Study};
use super::agents::Playoff;
use super::best_play::BestPlay;
use super::exact::Route;
use super::progress::{Progress, TimeBudget};
use super::{Answers, FAIR_LEVEL, FairGame, LEVELS, Question, Verdict};
use crate::arena::Tally;
use crate::engine::error::require;
use crate::engine::game::Rules;
use crate::storage::clock::timed;
use crate::storage::files::{self, FolderKind};
use crate::studies::units::{Inputs, Unit, Work};
use crate::{Result, Stop};

/// No level plays more games than this under one rule set.
const MOST_GAMES: usize = 2048;
/// For bars that are worth a look, a level plays this many even if fewer decide it; a slow one, that many.
const ENOUGH_GAMES: usize = 256;
const ENOUGH_SLOW_GAMES: usize = 32;
/// The difference between two rule sets takes more games to show than either one's lead.
const ENOUGH_TO_COMPARE: usize = 1024;
const MOST_FAIR_GAMES: usize = 3;
/// An exact result is sought if it should take no more than this share of the time; a fair game's, that.
pub const SOLVING_SHARE: f64 = 0.7;
const FAIR_SOLVING_SHARE: f64 = 0.05;
/// Of the time that is left, the most that the quick levels take at first, the search for fair games, and
/// best play. What is still undecided after that has the rest.
const QUICK_LEVELS_SHARE: f64 = 0.25;
const FAIR_SHARE: f64 = 0.3;
const BEST_PLAY_SHARE: f64 = 0.85;
/// Making the report takes about so long.
const REPORT_TIME: Duration = Duration::from_millis(500);

/// A question's units of work, in its folder.
pub struct Inquiry {
    question: Question,
    study: Study,
    work: Work,
    /// For each rule set, with the agents' playoff where that is the route.
    routes: Vec<(Route, Option<Playoff>)>,
    /// The first games of each level.
    first_batches: Vec<Unit>,
    planning_time: Duration,
}

impl Inquiry {
    /// Everything that can be refused is refused before the folder is made.
    pub fn new(question: Question, out: &Path) -> Result<Self> {
        let Question { rule_sets, tables, .. } = &question;
        if let [first, second] = rule_sets[..] {
            require!(first != second, "both rule sets are {first}; change one of them");
        }
        require_nothing_lost(&question, out)?;
        let (study, mut inputs) = (question.study()?, Inputs::default());
        Results::solve_starts(&study, tables)?;
        let route = |rules| {
            let route = Route::choose(rules, &question, SOLVING_SHARE)?;
            let playoff =
                (route == Route::Agents).then(|| Playoff::plan(rules, &question, &mut inputs));
            Ok((route, playoff.transpose()?))
        };
        let (routes, planning_time) =
            timed(|_| {}, || rule_sets.iter().map(route).collect::<Result<_>>());
        let (routes, work) = (routes?, Work::claim(out, FolderKind::VERDICT, &inputs)?);
        let (mut matches, mut first_batches) =
            (SelfMatches::new(&study, &work, MOST_GAMES), Vec::new());
        for pairing in pairings(rule_sets) {
            first_batches.extend(matches.next_batch(pairing)?);
        }
        Ok(Self { question, study, work, routes, first_batches, planning_time })
    }

    pub const fn work(&self) -> &Work {
        &self.work
    }

    /// The units that are known to be needed. What else is played depends on their results.
    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        let playoffs = self.routes.iter().filter_map(|(_, playoff)| playoff.as_ref());
        playoffs.flat_map(Playoff::units).chain(&self.first_batches)
    }

    /// Does whatever work is not yet in the folder, as far as the time allows.
    pub fn answer(&self, stop: &Stop, listener: &(dyn Fn(Progress<'_>) + Sync)) -> Result<Verdict> {
        let rule_sets = &self.question.rule_sets;
        let time = Duration::from_secs_f32(60.0 * self.question.minutes);
        let budget = &mut TimeBudget::new(
            time.saturating_sub(self.planning_time + REPORT_TIME),
            stop,
            listener,
        );
        let matches = &mut SelfMatches::new(&self.study, &self.work, MOST_GAMES);
        let all = pairings(rule_sets);
        matches.take_stored(&all)?;
        let quick = all.iter().filter(|&&(_, level)| !is_slow(&self.study, level));
        let quick = Vec::from_iter(quick.copied());
        play_levels(&quick, ENOUGH_GAMES, matches, budget, QUICK_LEVELS_SHARE)?;

        let search = |&rules| FairSearch::new(&self.study, rules, FAIR_LEVEL - 1, MOST_FAIR_GAMES);
        let mut searches: Vec<FairSearch> = rule_sets.iter().map(search).collect::<Result<_>>()?;
        let mut best_plays = Vec::new();
        for (place, search) in searches.iter_mut().enumerate() {
            let sets_left = (rule_sets.len() - place) as f64;
            seek_fair_games(&rule_sets[place], search, matches, budget, FAIR_SHARE / sets_left)?;
            best_plays.push(self.best_play(place, budget, BEST_PLAY_SHARE / sets_left)?);
        }
        let mut fair_games = Vec::new();
        for (rules, search) in rule_sets.iter().zip(&mut searches) {
            seek_fair_games(rules, search, matches, budget, 0.5)?;
            fair_games.push(self.fair_games(search, matches, budget)?);
        }
        let enough = if rule_sets.len() > 1 { ENOUGH_TO_COMPARE } else { ENOUGH_GAMES };
        play_levels(&all, enough, matches, budget, 1.0)?;

        let answers = fair_games.into_iter().enumerate().map(|(place, fair_games)| Answers {
            rules: rule_sets[place],
            best_play: best_plays[place],
            levels: std::array::from_fn(|level| matches.tally((rule_sets[place], level))),
            fair_games,
            is_search_complete: searches[place].is_complete,
        });
        let answers = Vec::from_iter(answers);
        let cell = |(level, &tally)| Cell { matchup: [level; 2], tally, ..Cell::default() };
        let cells = answers.iter().map(|each| each.levels.iter().enumerate().map(cell).collect());
        let solved = answers.iter().map(|each| each.best_play.exact()).collect();
        let provenance = std::mem::take(&mut matches.provenance);
        let cells = Results::new(&self.study, cells.collect(), solved, provenance);
        Ok(Verdict { cells, answers })
    }

    fn best_play(&self, place: usize, budget: &mut TimeBudget<'_>, share: f64) -> Result<BestPlay> {
        let (rules, (route, playoff)) = (&self.question.rule_sets[place], &self.routes[place]);
        match route {
            Route::Known(known) => return Ok(*known),
            Route::Agents => {}
            _ => match budget
                .step(&route.step(rules), share, |stop| route.follow(rules, &self.work, stop))?
            {
                Some(Some(exact)) => return Ok(exact),
                Some(None) => {}
                None => return Ok(BestPlay::OUT_OF_TIME),
            },
        }
        let step = format!("Training agents for {rules}, and playing them off");
        let found = budget.step(&step, share, |stop| match playoff {
            Some(playoff) => playoff.best_play(&self.work, stop),
            None => {
                let mut inputs = Inputs::default();
                let playoff = Playoff::plan(rules, &self.question, &mut inputs)?;
                self.work.add_inputs(&inputs)?;
                playoff.best_play(&self.work, stop)
            }
        })?;
        Ok(found.unwrap_or(BestPlay::OUT_OF_TIME))
    }

    /// Each with its result under best play, where that is cheap to know.
    fn fair_games(
        &self,
        search: &FairSearch,
        matches: &SelfMatches<'_>,
        budget: &mut TimeBudget<'_>,
    ) -> Result<Vec<FairGame>> {
        let mut games = Vec::new();
        for pick in search.recommendations(matches) {
            let rules = &pick.rules;
            let best_play = match Route::choose(rules, &self.question, FAIR_SOLVING_SHARE)? {
                Route::Known(known) => Some(known),
                Route::Agents => None,
                route => budget
                    .step(&route.step(rules), 0.3, |stop| route.follow(rules, &self.work, stop))?
                    .flatten(),
            };
            games.push(FairGame { pick, best_play });
        }
        Ok(games)
    }
}

/// Every level under each rule set, the quickest first.
fn pairings(rule_sets: &[Rules]) -> Vec<Pairing> {
    (0..LEVELS.len()).flat_map(|level| rule_sets.iter().map(move |&rules| (rules, level))).collect()
}

fn play_levels(
    pairings: &[Pairing],
    enough: usize,
    matches: &mut SelfMatches<'_>,
    budget: &mut TimeBudget<'_>,
    share: f64,
) -> Result<()> {
    let study = matches.study;
    let is_open = |level, tally: &Tally| {
        let enough = if is_slow(study, level) { ENOUGH_SLOW_GAMES } else { enough };
        tally.games < enough || is_undecided(tally)
    };
    let step = "Playing each level against itself";
    budget.step(step, share, |stop| matches.play_while(pairings, is_open, stop)).map(drop)
}

fn seek_fair_games(
    rules: &Rules,
    search: &mut FairSearch,
    matches: &mut SelfMatches<'_>,
    budget: &mut TimeBudget<'_>,
    share: f64,
) -> Result<()> {
    if !search.is_complete {
        let step = format!("Looking for a fair game near {rules}");
        budget.step(&step, share, |stop| search.run(matches, stop, &|_| {}))?;
    }
    Ok(())
}

/// Refuses a folder whose verdict answers something that this one would not.
fn require_nothing_lost(question: &Question, out: &Path) -> Result<()> {
    let text = files::read_utf8(&out.join("results.json"), 100_000_000).unwrap_or_default();
    let stored: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
    for verdict in stored["verdicts"].as_array().into_iter().flatten() {
        let name = verdict["rules"].as_str().unwrap_or_default();
        let is_asked = name.parse().is_ok_and(|rules| question.rule_sets.contains(&rules));
        let is_exact =
            ["solved", "proved"].iter().any(|exact| verdict["best_play"]["source"] == *exact);
        require!(
            is_asked && !(is_exact && question.agents_only),
            "{} holds a verdict on {name} that this one would replace, and is left as it is; give a new folder",
            out.display()
        );
    }
    Ok(())
}
