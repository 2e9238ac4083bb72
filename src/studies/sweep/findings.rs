//! Which settings are better, and the sentences that say so.

use super::SweepResults;
use super::comparison::Difference;
use super::results::{Run, mistakes};
use crate::Config;

/// The chance of naming any winner among settings that are all alike.
const ERROR_RATE: f64 = 0.05;
/// In percentage points: what the games' or positions' own noise comes to, at the least.
const LEAST_SCORE_DEVIATION: f64 = 2.0;
const LEAST_MISTAKES_DEVIATION: f64 = 0.5;

pub struct Conclusion {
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
    fn shows_better(&self, level: f64) -> bool {
        let shown = || self.measures().filter(|each| each.is_significant(level));
        shown().count() > 0 && shown().all(|each| each.mean > 0.0)
    }

    fn in_words(&self) -> String {
        let more_or = |difference: Difference, words: [&str; 2]| {
            format!(
                "{:.1} points {}",
                difference.mean.abs(),
                words[usize::from(difference.mean < 0.0)]
            )
        };
        let score =
            self.score.map(|each| format!("its score is {}", more_or(each, ["higher", "lower"])));
        let mistakes = self
            .mistakes
            .map(|each| format!("its mistake rate is {}", more_or(each, ["lower", "higher"])));
        score.into_iter().chain(mistakes).collect::<Vec<_>>().join(", and ")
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

    pub(super) fn conclude(&self) -> Conclusion {
        let (all, seeds) = (0..self.settings.len(), self.settings[0].runs.len());
        let name = |index: usize| self.settings[index].setting.name.clone();
        let others = |index: usize| all.clone().filter(move |&other| other != index);
        // Picking the best of many is allowed for by sharing the error rate among all the tests.
        let tests: usize = all
            .clone()
            .flat_map(|a| (0..a).map(move |b| self.compare(a, b).measures().count()))
            .sum();
        let level = ERROR_RATE / tests.max(1) as f64;
        let beats = |a: usize, b: usize| self.compare(a, b).shows_better(level);
        let lead = |index: usize| -> f64 {
            others(index)
                .flat_map(|other| self.compare(index, other).measures())
                .map(|each| each.mean)
                .sum()
        };
        let mut ranked: Vec<usize> = all.clone().collect();
        ranked.sort_by(|&a, &b| lead(b).total_cmp(&lead(a)));

        let best = ranked.iter().copied().find(|&a| tests > 0 && others(a).all(|b| beats(a, b)));
        let worse: Vec<(usize, usize)> = ranked
            .iter()
            .filter_map(|&b| Some((b, ranked.iter().copied().find(|&a| a != b && beats(a, b))?)))
            .collect();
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
                let leader = ranked[0];
                let rival = ranked[1..]
                    .iter()
                    .copied()
                    .find(|&rival| !beats(leader, rival))
                    .unwrap_or(ranked[1]);
                let needed = self
                    .compare(leader, rival)
                    .measures()
                    .filter_map(|each| each.runs_needed(level))
                    .min();
                let advice = match needed {
                    _ if seeds == 1 => {
                        "One run shows nothing of how runs vary; take 3 seeds or more.".into()
                    }
                    Some(needed) => {
                        format!("If their difference holds, about {needed} seeds would.")
                    }
                    None => "They differ too little for even 1,000 seeds to tell.".into(),
                };
                format!(
                    "{} cannot tell {} from {}, so no setting is named the best. {advice}",
                    self.seeds_in_words(),
                    name(leader),
                    name(rival)
                )
            }
        };
        let details = worse.into_iter().map(|(worse, better)| {
            format!(
                "{} is worse than {}: {}.",
                name(worse),
                name(better),
                self.compare(worse, better).in_words()
            )
        });
        let forfeited = self.settings.iter().filter_map(|each| {
            let (name, count) =
                (each.setting.name.clone(), each.runs.iter().map(Run::forfeits).sum::<usize>());
            (count > 0).then(|| {
                format!(
                    "{name} had {count} forfeited games, so nothing is concluded from its scores."
                )
            })
        });
        let caveats = self.failures().chain(forfeited);
        Conclusion { best, findings: [answer].into_iter().chain(caveats).chain(details).collect() }
    }
}
