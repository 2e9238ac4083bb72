//! The losses of one example, and their gradient at the network's outputs.

use std::ops::Add;

use arrayvec::ArrayVec;

use super::replay::Example;
use super::settings::LearnerSettings;
use crate::engine::game::{ACTIONS, MAX_MOVES, Rules};
use crate::engine::net::{OUTPUTS, PRACTICAL, ValueHead, exp, tanh};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Losses {
    pub policy: f64,
    pub value: f64,
}

impl Add for Losses {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { policy: self.policy + other.policy, value: self.value + other.value }
    }
}

/// What the network should say about one position.
pub struct Target {
    /// Each legal move's output, and its probability.
    policy: ArrayVec<(usize, f32), MAX_MOVES>,
    value: f32,
    /// The value is the practical one, and there is no policy.
    is_practical: bool,
}

/// Below about this size of value, errors count no more than they do there.
const NEAR_A_DRAW: f32 = 0.1;
/// Results are noisy, and must not drown the value in the layers that the two share.
const PRACTICAL_SHARE: f32 = 0.4;

impl Target {
    pub fn of(example: &Example<'_>, rules: &Rules) -> Self {
        let policy = example.policy(rules).map(|(legal, share)| (legal.action(), share));
        let is_practical = example.sample.is_practical();
        let policy = if is_practical { ArrayVec::new() } else { policy.collect() };
        Self { policy, value: example.sample.value.0, is_practical }
    }

    /// The outputs that the losses depend on.
    pub fn outputs(&self) -> ArrayVec<usize, { MAX_MOVES + 3 }> {
        self.policy.iter().map(|&(output, _)| output).chain(ACTIONS..OUTPUTS).collect()
    }

    /// Sets `slopes`, at [`Self::outputs`], to the gradient that the learner follows.
    pub fn losses(
        &self,
        outputs: &[f32; OUTPUTS],
        head: ValueHead,
        settings: &LearnerSettings,
        slopes: &mut [f32; OUTPUTS],
    ) -> Losses {
        if self.is_practical {
            // The same cross-entropy as below, without emphasis. It is not reported.
            slopes[ACTIONS..].fill(0.0);
            slopes[PRACTICAL] =
                PRACTICAL_SHARE * settings.value_weight * (tanh(outputs[PRACTICAL]) - self.value);
            return Losses::default();
        }
        let (value, by_output) = head.value_and_slopes([0, 1, 2].map(|n| outputs[ACTIONS + n]));
        // The cross-entropy between two coins that come up heads (1 + value) / 2 of the time.
        let [heads, tails] = [1.0 + value, 1.0 - value].map(|twice| (twice / 2.0).max(1e-6));
        let share = (1.0 + self.value) / 2.0;
        let value_loss = -(share * libm::logf(heads) + (1.0 - share) * libm::logf(tails));
        let slope = (value - self.value) / (4.0 * heads * tails);
        let weight = settings.value_weight * Self::emphasis(value);
        for (output, by_output) in (ACTIONS..).zip(by_output) {
            slopes[output] = weight * slope * by_output;
        }
        // `value_and_slopes` makes any output finite, and a run that has diverged must not be missed.
        let value_loss = if outputs[ACTIONS].is_finite() { value_loss } else { f32::NAN };
        Losses { policy: self.policy_loss(outputs, slopes).into(), value: value_loss.into() }
    }

    /// How much an error counts where the network says `value`. A distant win differs little from
    /// a draw, so small values must be the most exact.
    pub fn emphasis(value: f32) -> f32 {
        (NEAR_A_DRAW + 0.5) / (NEAR_A_DRAW + value.abs())
    }

    /// The cross-entropy with the softmax of the legal moves' outputs.
    fn policy_loss(&self, outputs: &[f32; OUTPUTS], slopes: &mut [f32; OUTPUTS]) -> f32 {
        let highest =
            self.policy.iter().map(|&(output, _)| outputs[output]).fold(f32::MIN, f32::max);
        let (mut total, mut expected_logit) = (0.0, 0.0);
        for &(output, target) in &self.policy {
            slopes[output] = exp(outputs[output] - highest);
            total += slopes[output];
            expected_logit += target * (outputs[output] - highest);
        }
        for &(output, target) in &self.policy {
            slopes[output] = slopes[output] / total - target;
        }
        libm::logf(total) - expected_logit
    }
}
