//! A match on both sides, counted as it is played, so that no game has to be kept.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use serde::Serialize;

use super::deadline::within;
use super::mistakes::MistakeCounter;
use super::pairs::Pairs;
use super::tally::Counter;
use super::{Evaluation, Mistakes, Openings, Played, Schedule, Sprt, WastedPlies, play};
use crate::arena::player::Player;
use crate::engine::game::Rules;
use crate::solve::Tables;
use crate::{Error, Result, Stop};

/// No more reasons for forfeits than this are kept.
const MOST_REASONS: usize = 10;

/// Plays `games` games on each side, from seeded random openings.
///
/// ```
/// use laohu::{Player, evaluate, game::Rules};
///
/// let rules = Rules::default();
/// let player = Player::load("heuristic:depth=2", &rules)?;
/// let result = evaluate(&player, &Player::load("random", &rules)?, &rules, 10, 1)?;
/// assert_eq!(result.as_tigers.wins, 10);
/// # Ok::<(), laohu::Error>(())
/// ```
///
/// # Errors
/// If an outside engine cannot be started, or tables cannot be read.
pub fn evaluate(
    player: &Player,
    opponent: &Player,
    rules: &Rules,
    games: usize,
    seed: u64,
) -> Result<Evaluation> {
    let schedule = Schedule::new(*rules, Openings::Random, games, seed);
    Match::new(player, opponent, schedule).evaluate(&Stop::default())
}

pub struct Match<'a> {
    player: &'a Player,
    opponent: &'a Player,
    schedule: Schedule,
    /// A test that may end the match early.
    pub sprt: Option<Sprt>,
    /// To count the player's mistakes by.
    pub tables: Option<&'a Tables>,
    /// The match ends when this runs out, with the rounds that are complete.
    pub time_left: Option<Duration>,
}

/// It serialises as `laohu eval --json` prints it.
#[derive(Serialize)]
pub struct MatchResult {
    #[serde(flatten)]
    pub evaluation: Evaluation,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Sprt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mistakes: Option<Mistakes>,
    /// Where the tables have distances.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wasted_plies: Option<WastedPlies>,
    #[serde(skip)]
    pub forfeit_reasons: BTreeSet<String>,
    /// What went wrong beside the games, whose results still stand.
    #[serde(skip)]
    pub failure: Option<Error>,
}

impl MatchResult {
    pub fn text(&self, [player, opponent]: [&Player; 2]) -> String {
        let (mut text, pairs) = (self.evaluation.table(), self.evaluation.pairs);
        // A test of fixed size says nothing at a stop that the games chose.
        text += &match &self.sprt {
            Some(sprt) => format!("\n{sprt}"),
            None => format!("\n{}\n{}", pairs.sentence(player, opponent), pairs.elo()),
        };
        text.extend(self.mistakes.as_ref().map(|mistakes| format!("\n\n{mistakes}")));
        text.extend(self.wasted_plies.map(|wasted| format!("\n\n{wasted}")));
        text
    }
}

impl<'a> Match<'a> {
    pub const fn new(player: &'a Player, opponent: &'a Player, schedule: Schedule) -> Self {
        Self { player, opponent, schedule, sprt: None, tables: None, time_left: None }
    }

    pub fn evaluate(self, stop: &Stop) -> Result<Evaluation> {
        Ok(self.play(stop, |_| Ok(()))?.evaluation)
    }

    /// Refuses tables that lack a layer which the games could reach.
    pub fn require_tables(&self) -> Result<()> {
        let children = self.schedule.most_children();
        self.tables.map_or(Ok(()), |tables| tables.require_layers(children))?;
        [self.player, self.opponent].iter().try_for_each(|player| player.require_tables(children))
    }

    /// `on_pairs` gets the games as they end: the player's as tigers, then its as children.
    pub fn play(
        mut self,
        stop: &Stop,
        mut on_pairs: impl FnMut(&[[Played; 2]]) -> Result<()>,
    ) -> Result<MatchResult> {
        self.require_tables()?;
        let (mut counters, mut pairs) =
            ([Counter::default(), Counter::default()], Pairs::default());
        let (mut seen, mut forfeit_reasons) = (HashSet::new(), BTreeSet::new());
        let (mut mistakes, mut failure) = (self.tables.map(MistakeCounter::new), None);
        let distances =
            self.tables.filter(|tables| tables.has_distances(self.schedule.most_children()));
        let mut wasted = distances.map(|tables| (WastedPlies::default(), tables));
        let round_size =
            if self.time_left.is_some() { 4 } else { 32 } * rayon::current_num_threads();
        let mut time_left = self.time_left;
        for round in self.schedule.rounds(round_size) {
            let played = within(&mut time_left, stop, |stop| self.both_sides(&round, stop))?;
            let Some(played) = played else { break };
            let mut counted = Vec::new();
            for pair in played {
                counters.iter_mut().zip(&pair).for_each(|(counter, played)| counter.add(played));
                let reasons = pair.iter().filter_map(|played| played.forfeit.clone());
                forfeit_reasons.extend(reasons.take(MOST_REASONS - forfeit_reasons.len()));
                if seen.insert(pair[0].fingerprint() ^ pair[1].fingerprint().rotate_left(1)) {
                    pairs.add(&pair);
                }
                counted.push(pair);
                if self.sprt.as_mut().is_some_and(|sprt| sprt.update(&pairs)) {
                    break;
                }
            }
            failure = failure.or(on_pairs(&counted).err());
            if let Some(Err(error)) = mistakes.as_mut().map(|counter| counter.add(&counted)) {
                (mistakes, failure) = (None, failure.or(Some(error)));
            }
            if let Some(Err(error)) =
                wasted.as_mut().map(|(sums, tables)| sums.add(&counted, tables))
            {
                (wasted, failure) = (None, failure.or(Some(error)));
            }
            if self.sprt.as_ref().is_some_and(Sprt::has_ended) {
                break;
            }
        }
        let mut evaluation = Evaluation::of(&counters.map(|counter| counter.tally()), pairs);
        evaluation.verdict = self.sprt.as_ref().map_or(evaluation.verdict, Sprt::verdict);
        let mistakes = mistakes.map(|counter| counter.mistakes);
        let (sprt, wasted_plies) = (self.sprt, wasted.map(|(sums, _)| sums));
        Ok(MatchResult { evaluation, sprt, mistakes, wasted_plies, forfeit_reasons, failure })
    }

    fn both_sides(&self, round: &Schedule, stop: &Stop) -> Result<Vec<[Played; 2]>> {
        let (as_tigers, as_children) = rayon::join(
            || play(self.player, self.opponent, round, stop),
            || play(self.opponent, self.player, round, stop),
        );
        Ok(as_tigers?.into_iter().zip(as_children?).map(<[Played; 2]>::from).collect())
    }
}
