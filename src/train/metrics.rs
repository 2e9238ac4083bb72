//! What is recorded about each iteration: a line of `metrics.jsonl`.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::selfplay::Endings;
use super::settings::{EvaluationSettings, Followed};
use crate::arena::Mistakes;
use crate::arena::interval::share;
use crate::arena::{Evaluation, Score};
use crate::engine::game::Side;

/// The record of one iteration. It prints as a line of `laohu train`'s table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Metrics {
    pub(crate) version: u32,
    /// Its number, from 1.
    pub iteration: u32,
    /// The positions that self-play has given the learner so far.
    pub samples: u64,
    /// The simulations of self-play so far.
    pub simulations: u64,
    pub(crate) steps: u64,
    pub(crate) window: usize,
    pub(crate) learning_rate: f64,
    #[serde(rename = "prior")]
    pub(crate) shaping: f32,
    /// The mean cross-entropy of the policy.
    pub policy_loss: f64,
    /// The mean cross-entropy of the result.
    pub value_loss: f64,
    pub(crate) selfplay: Endings,
    /// The checkpoint against `evaluation.opponent`, if it played.
    pub evaluation: Option<Evaluation>,
    /// The same, from balanced openings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) balanced: Option<Evaluation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) routine: Option<Evaluation>,
    pub(crate) mistakes: Option<Mistakes>,
    #[serde(default)]
    pub(crate) hard_mistakes: Option<Mistakes>,
    pub(crate) timing: Timing,
}

/// How good a network was found to be.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    pub evaluation: Option<Evaluation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub balanced: Option<Evaluation>,
    /// Where those are the final matches: the one that the run follows, played as all along.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub routine: Option<Evaluation>,
    pub mistakes: Option<Mistakes>,
    pub hard_mistakes: Option<Mistakes>,
}

/// A measurement, and how far the run had come.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Milestone {
    pub iteration: u32,
    pub samples: u64,
    pub seconds: f64,
    pub measured: Measurement,
}

impl Measurement {
    /// With the match that a run follows in the place of `evaluation`.
    pub fn following(self, followed: Followed) -> Self {
        match followed {
            Followed::Start => self,
            Followed::Balanced => Self { evaluation: self.balanced.clone(), ..self },
        }
    }

    /// With the match that belongs on the run's curve in the place of `evaluation`. Older runs have
    /// none for their end, where the agent searched more.
    pub fn on_the_curve(self, settings: &EvaluationSettings) -> Self {
        let searched_more = |played: &Evaluation| {
            settings.final_simulations != settings.simulations
                && settings.final_games != settings.games
                && played.as_tigers.games == settings.final_games
        };
        let is_final = self.evaluation.as_ref().is_some_and(searched_more);
        let followed = self.following(settings.openings);
        let evaluation = followed.routine.clone().or(followed.evaluation.filter(|_| !is_final));
        Self { evaluation, ..followed }
    }

    /// The games of its matches in which an outside engine broke down.
    pub fn forfeits(&self) -> usize {
        let matches = [&self.evaluation, &self.balanced, &self.routine].into_iter().flatten();
        matches.map(|played| played.as_tigers.forfeits + played.as_children.forfeits).sum()
    }

    /// The score on one side in percent, unless no game was played out.
    pub fn score(&self, side: Side) -> Option<f64> {
        let score = self.evaluation.as_ref()?.side(side);
        (score.played_out() > 0).then(|| 100.0 * score.points())
    }
}

/// All that differs between two equal runs.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub seconds: f64,
    pub selfplay_simulations_per_second: f64,
    pub training_samples_per_second: f64,
}

impl Metrics {
    pub(crate) const VERSION: u32 = 1;
    pub(crate) const HEADINGS: &str = "\
iter  loss           self-play won by   won-drawn-lost as       mistakes, usual / hard, as  sims a
      policy  value  tigers  children   tigers      children    tigers        children      second";

    pub(super) fn measurement(&self) -> Measurement {
        let Self { evaluation, balanced, routine, mistakes, hard_mistakes, .. } = self.clone();
        Measurement { evaluation, balanced, routine, mistakes, hard_mistakes }
    }
}

impl fmt::Display for Metrics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let won = |games| format!("{:.0}%", 100.0 * share(games, self.selfplay.total()));
        let results = self.evaluation.as_ref();
        let [as_tigers, as_children] = Side::BOTH
            .map(|side| results.map(|all| Score::record(all.side(side))).unwrap_or_default());
        let [tiger_mistakes, child_mistakes] = Side::BOTH.map(|side| {
            let sets = self.mistakes.iter().chain(&self.hard_mistakes);
            let rates: Vec<_> =
                sets.map(|set| format!("{:.1}%", 100.0 * set.side(side).rate())).collect();
            rates.join("/")
        });
        write!(
            f,
            "{:<6}{:<8.3}{:<7.3}{:<8}{:<11}{as_tigers:<11} {as_children:<11} {tiger_mistakes:<14}{child_mistakes:<14}{:.0}k",
            self.iteration,
            self.policy_loss,
            self.value_loss,
            won(self.selfplay.tigers),
            won(self.selfplay.children),
            self.timing.selfplay_simulations_per_second / 1e3
        )
    }
}
