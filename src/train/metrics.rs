//! What is recorded about each iteration: a line of `metrics.jsonl`.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::selfplay::Endings;
use crate::arena::Mistakes;
use crate::arena::interval::share;
use crate::arena::{Evaluation, Score};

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
    pub(crate) prior: f32,
    /// The mean cross-entropy of the policy.
    pub policy_loss: f64,
    /// The mean cross-entropy of the result.
    pub value_loss: f64,
    pub(crate) selfplay: Endings,
    /// The checkpoint against `evaluation.opponent`, if it played.
    pub evaluation: Option<Evaluation>,
    pub(crate) mistakes: Option<Mistakes>,
    pub(crate) timing: Timing,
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
    pub(crate) const HEADINGS: &str =
        "      loss           self-play won by   won-drawn-lost as       mistakes as       sims
iter  policy  value  tigers  children   tigers      children    tigers  children  a second";
}

impl fmt::Display for Metrics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let won = |games| format!("{:.0}%", 100.0 * share(games, self.selfplay.total()));
        let record =
            |s: &Score| format!("{}-{}-{}", s.wins, s.repetitions + s.move_limits, s.losses);
        let [as_tigers, as_children] =
            self.evaluation.as_ref().map_or_else(Default::default, |result| {
                [&result.as_tigers, &result.as_children].map(record)
            });
        let [tiger_mistakes, child_mistakes] =
            self.mistakes.as_ref().map_or_else(Default::default, |all| {
                [&all.as_tigers, &all.as_children]
                    .map(|side| format!("{:.1}%", 100.0 * side.rate()))
            });
        write!(
            f,
            "{:<6}{:<8.3}{:<7.3}{:<8}{:<11}{as_tigers:<12}{as_children:<12}{tiger_mistakes:<8}{child_mistakes:<10}{:.0}k",
            self.iteration,
            self.policy_loss,
            self.value_loss,
            won(self.selfplay.tigers),
            won(self.selfplay.children),
            self.timing.selfplay_simulations_per_second / 1e3
        )
    }
}
