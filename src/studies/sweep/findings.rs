//! Which settings are better, and the sentences that say so.

use itertools::Itertools;

use super::SweepResults;
use super::comparison::Difference;
use super::results::{Run, mistakes};
use crate::Config;

/// The chance of naming any winner among settings that are all alike.
const ERROR_RATE: f64 = 0.05;
/// In percentage points: what the games' or positions' own noise comes to, at the least.
const LEAST_SCORE_DEVIATION: f64 = 2.0;
const LEAST_MISTAKES_DEVIATION: f64 = 0.5;

pub struct Findings {
    /// The setting that is shown to be better than every other, if one is.
    pub best: Option<usize>,
    /// The answer first.
    pub findings: Vec<String>,
}

/// One setting against another. Both differences are positive where the first is better.
struct Comparison {
    score: Option<Difference>,
    mistakes: Option<Difference>,
}

impl Comparison {
    fn measures(&self) -> impl Iterator<Item = Difference> + use<> {
        self.score.into_iter().chain(self.mistakes)
    }

    /// Better by some measure, and worse by none.
    fn shows_better(&self, significance: f64) -> bool {
        let shown = || self.measures().filter(|each| each.is_significant(significance));
        shown().count() > 0 && shown().all(|each| each.mean > 0.0)
    }

    fn in_words(&self) -> String {
        let clause = |name, [better, worse]: [&str; 2], Difference { mean, .. }| {
            let direction = if mean < 0.0 { worse } else { better };
            format!("its {name} is {:.1} points {direction}", mean.abs())
        };
        let score = self.score.map(|each| clause("score", ["higher", "lower"], each));
        let mistakes = self.mistakes.map(|each| clause("mistake rate", ["lower", "higher"], each));
        score.into_iter().chain(mistakes).join(", and ")
    }
}

impl SweepResults {
    /// Settings under different rules, or against different opponents, have no scores to compare.
    fn compare(&self, first: usize, second: usize) -> Comparison {
        let [a, b] = [first, second].map(|index| &self.settings[index]);
        let (one, other) = (&a.setting.config, &b.setting.config);
        let both = |figure: &dyn Fn(&Run) -> Option<f64>,
                    is_comparable: bool|
         -> Option<(Vec<f64>, Vec<f64>)> {
            let pairs = a.runs.iter().zip(&b.runs).map(|(a, b)| figure(a).zip(figure(b)));
            pairs.collect::<Option<_>>().filter(|_| is_comparable)
        };
        let measured_by = |config: &Config| (config.rules, config.evaluation.opponent.clone());
        let scores = both(&|run| run.score(), measured_by(one) == measured_by(other));
        let errors = both(&|run| mistakes(run.last()), true);
        Comparison {
            score: scores.and_then(|(a, b)| Difference::paired(&a, &b, LEAST_SCORE_DEVIATION)),
            mistakes: errors
                .and_then(|(a, b)| Difference::independent(&b, &a, LEAST_MISTAKES_DEVIATION)),
        }
    }

    pub(super) fn conclude(&self) -> Findings {
        let (all, seeds) = (0..self.settings.len(), self.settings[0].runs.len());
        let name = |index: usize| self.settings[index].setting.name.clone();
        let others = |index: usize| all.clone().filter(move |&other| other != index);
        // Picking the best of many is allowed for by sharing the error rate among all the tests.
        let pairs = all.clone().array_combinations();
        let tests: usize = pairs.map(|[a, b]| self.compare(a, b).measures().count()).sum();
        let significance = ERROR_RATE / tests.max(1) as f64;
        let beats = |a: usize, b: usize| self.compare(a, b).shows_better(significance);
        let lead = |index: usize| -> f64 {
            let measures = others(index).flat_map(|other| self.compare(index, other).measures());
            measures.map(|each| each.mean).sum()
        };
        let ranked = all.clone().sorted_by(|&a, &b| lead(b).total_cmp(&lead(a))).collect_vec();

        let best = ranked.iter().copied().find(|&a| tests > 0 && others(a).all(|b| beats(a, b)));

        let answer = match best {
            Some(best) => format!(
                "The best setting is {}: over {seeds} seeds it is better than every other, at 95% confidence.",
                name(best)
            ),
            None if tests == 0 => {
                "There is nothing to compare: a sweep needs two settings that are measured alike."
                    .into()
            }
            None => {
                let (leader, mut rivals) = (ranked[0], ranked[1..].iter().copied());
                let rival = rivals.find(|&rival| !beats(leader, rival)).unwrap_or(ranked[1]);
                let measures = self.compare(leader, rival).measures();
                let advice = match measures.filter_map(|each| each.runs_needed(significance)).min()
                {
                    _ if seeds == 1 => {
                        "One run shows nothing of how runs vary; take 3 seeds or more.".into()
                    }
                    Some(needed) => {
                        format!("If their difference holds, about {needed} seeds would.")
                    }
                    None => "They differ too little for even 1,000 seeds to tell.".into(),
                };
                let (seeds, leader, rival) = (self.seeds_in_words(), name(leader), name(rival));
                format!(
                    "{seeds} cannot tell {leader} from {rival}, so no setting is named the best. {advice}"
                )
            }
        };
        let details = ranked.iter().filter_map(|&worse| {
            let &better = ranked.iter().find(|&&other| other != worse && beats(other, worse))?;
            let how = self.compare(worse, better).in_words();
            Some(format!("{} is worse than {}: {how}.", name(worse), name(better)))
        });
        let forfeited = self.settings.iter().filter_map(|each| {
            let (name, count) =
                (&each.setting.name, each.runs.iter().map(Run::forfeits).sum::<usize>());
            let caveat = format!(
                "{name} had {count} forfeited games, so nothing is concluded from its scores."
            );
            (count > 0).then_some(caveat)
        });
        let caveats = self.failures().chain(forfeited);
        Findings { best, findings: [answer].into_iter().chain(caveats).chain(details).collect() }
    }
}
