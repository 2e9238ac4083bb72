//! Student's t-test between two settings. A run is one piece of evidence, however many games it
//! played, since two runs of one setting differ by more than their games' noise.

use std::f64::consts::PI;

use super::results::mean;

/// No more seeds than this are suggested.
const MOST_SEEDS: usize = 1000;

/// How much higher one setting's figure is than another's, and how sure that is.
#[derive(Debug, Clone, Copy)]
pub struct Difference {
    pub mean: f64,
    /// Of the difference between one run of each.
    deviation: f64,
    runs: usize,
    /// The degrees of freedom that each run after the first adds.
    freedom_a_run: usize,
}

impl Difference {
    /// For figures that are tied seed by seed, as those of agents that met are. Runs that happen to
    /// agree exactly are still taken to vary by `least_deviation`.
    pub fn paired(a: &[f64], b: &[f64], least_deviation: f64) -> Option<Self> {
        let differences: Vec<f64> = a.iter().zip(b).map(|(a, b)| a - b).collect();
        let deviation = variance(&differences).sqrt().max(least_deviation);
        Some(Self { mean: mean(differences)?, deviation, runs: a.len(), freedom_a_run: 1 })
    }

    /// For figures that each run has by itself.
    pub fn independent(a: &[f64], b: &[f64], least_deviation: f64) -> Option<Self> {
        let deviation = (variance(a) + variance(b)).sqrt().max(least_deviation);
        let mean = mean(a.iter().copied())? - mean(b.iter().copied())?;
        Some(Self { mean, deviation, runs: a.len(), freedom_a_run: 2 })
    }

    /// Whether chance alone gives so large a difference less often than `significance`.
    pub fn is_significant(&self, significance: f64) -> bool {
        let t = self.mean.abs() * (self.runs as f64).sqrt() / self.deviation;
        self.runs > 1 && two_sided_tail(t, self.freedom_a_run * (self.runs - 1)) < significance
    }

    /// The runs with which this difference would be significant, if it held.
    pub fn runs_needed(&self, significance: f64) -> Option<usize> {
        (self.runs + 1..=MOST_SEEDS)
            .find(|&runs| Self { runs, ..*self }.is_significant(significance))
    }
}

fn variance(values: &[f64]) -> f64 {
    let centre = mean(values.iter().copied()).unwrap_or(0.0);
    values.iter().map(|value| (value - centre).powi(2)).sum::<f64>()
        / values.len().saturating_sub(1).max(1) as f64
}

/// The chance that Student's t is further from 0 than `t`, by the finite series that whole degrees
/// of freedom have.
pub fn two_sided_tail(t: f64, freedom: usize) -> f64 {
    let angle = (t / (freedom as f64).sqrt()).atan();
    let is_odd = freedom % 2 == 1;
    let (mut term, mut sum) = (if is_odd { angle.cos() } else { 1.0 }, 0.0);
    for power in (freedom % 2..freedom - 1).step_by(2) {
        sum += term;
        term *= angle.cos().powi(2) * (power + 1) as f64 / (power + 2) as f64;
    }
    1.0 - if is_odd { 2.0 / PI * (angle + angle.sin() * sum) } else { angle.sin() * sum }
}
