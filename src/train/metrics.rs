//! What is recorded about each iteration: a line of `metrics.jsonl`.

use std::fmt;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::arena::Mistakes;
use crate::arena::{Evaluation, Score};
use crate::engine::game::{Outcome, Side};
use crate::engine::text::abbreviated;

/// The record of one iteration. It prints as a line of `laohu train`'s table.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Metrics {
    pub(crate) version: u32,
    /// Its number, from 1.
    pub iteration: u32,
    /// The positions that self-play has given the learner so far.
    pub samples: u64,
    /// Of those, the ones whose targets came from MCTS.
    #[serde(default)]
    pub searched_samples: u64,
    /// The simulations of self-play so far.
    pub simulations: u64,
    pub(crate) steps: u64,
    pub(crate) window: usize,
    pub(crate) learning_rate: f64,
    /// The mean cross-entropy of the policy.
    pub policy_loss: f64,
    /// The mean cross-entropy of the result.
    pub value_loss: f64,
    pub(crate) selfplay: Endings,
    /// The closing match against `evaluation.opponent` from the real start.
    pub evaluation: Option<Evaluation>,
    /// The closing match from balanced openings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub balanced: Option<Evaluation>,
    /// The short match from balanced openings that is played now and then, all through a run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub routine: Option<Evaluation>,
    pub(crate) mistakes: Option<Mistakes>,
    #[serde(default)]
    pub(crate) hard_mistakes: Option<Mistakes>,
    pub(crate) timing: Timing,
}

/// How self-play games ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Endings {
    pub tigers: usize,
    pub children: usize,
    pub repetitions: usize,
    pub move_limits: usize,
    pub cut_off: usize,
}

impl Endings {
    pub const fn count(&mut self, outcome: Option<Outcome>) {
        *match outcome {
            Some(Outcome::Win(Side::Tigers)) => &mut self.tigers,
            Some(Outcome::Win(Side::Children)) => &mut self.children,
            Some(Outcome::Repetition) => &mut self.repetitions,
            Some(Outcome::MoveLimit) => &mut self.move_limits,
            None => &mut self.cut_off,
        } += 1;
    }

    pub const fn total(&self) -> usize {
        self.tigers + self.children + self.repetitions + self.move_limits + self.cut_off
    }
}

impl AddAssign for Endings {
    fn add_assign(&mut self, other: Self) {
        self.tigers += other.tigers;
        self.children += other.children;
        self.repetitions += other.repetitions;
        self.move_limits += other.move_limits;
        self.cut_off += other.cut_off;
    }
}

/// How good a network was found to be.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Measurement {
    pub evaluation: Option<Evaluation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub balanced: Option<Evaluation>,
    /// The short match that is played alike all through a run.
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
    /// The match that belongs on a run's curve. Runs of release 0.1 had that as their `evaluation`.
    pub fn on_the_curve(&self) -> Option<&Evaluation> {
        self.routine.as_ref().or(self.balanced.as_ref()).or(self.evaluation.as_ref())
    }

    /// The match that tells the most.
    pub fn most_telling(&self) -> Option<&Evaluation> {
        self.balanced.as_ref().or(self.on_the_curve())
    }

    /// The games of its matches in which an outside engine broke down.
    pub fn forfeits(&self) -> usize {
        let matches = [&self.evaluation, &self.balanced, &self.routine].into_iter().flatten();
        matches.map(|played| played.as_tigers.forfeits + played.as_children.forfeits).sum()
    }
}

/// All that differs between two equal runs.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub seconds: f64,
    /// The part of those that went into measuring.
    #[serde(default)]
    pub match_seconds: f64,
    /// Played and learned from.
    pub training_samples_per_second: f64,
}

impl Metrics {
    pub(crate) const VERSION: u32 = 3;
    pub(crate) const HEADINGS: &str = concat!(
        "                                  won-drawn-lost as       hard mistakes as\n",
        "iteration  positions  value loss  tigers      children    tigers  children"
    );

    pub(crate) const fn is_measured(&self) -> bool {
        self.evaluation.is_some() || self.balanced.is_some() || self.routine.is_some()
    }

    /// Takes what was measured, in so many seconds.
    pub(super) fn add(&mut self, measured: Measurement, seconds: f64) {
        Measurement {
            evaluation: self.evaluation,
            balanced: self.balanced,
            routine: self.routine,
            mistakes: self.mistakes,
            hard_mistakes: self.hard_mistakes,
        } = measured;
        self.timing.seconds += seconds;
        self.timing.match_seconds += if self.is_measured() { seconds } else { 0.0 };
    }

    pub(super) fn measurement(&self) -> Measurement {
        let Self { evaluation, balanced, routine, mistakes, hard_mistakes, .. } = self.clone();
        Measurement { evaluation, balanced, routine, mistakes, hard_mistakes }
    }
}

impl fmt::Display for Metrics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [as_tigers, as_children] = Side::BOTH.map(|side| {
            self.routine.as_ref().map_or("-".into(), |played| Score::record(played.side(side)))
        });
        let [tigers_mistakes, childrens_mistakes] = Side::BOTH.map(|side| {
            let percent = |set: &Mistakes| format!("{:.1}%", 100.0 * set.side(side).rate());
            self.hard_mistakes.as_ref().map_or("-".into(), percent)
        });
        write!(
            f,
            "{:<11}{:<11}{:<12.3}{as_tigers:<11} {as_children:<11} {tigers_mistakes:<8}{childrens_mistakes:<9}",
            self.iteration,
            abbreviated(self.samples),
            self.value_loss,
        )
    }
}
