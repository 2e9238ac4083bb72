//! Cross-entropy for the policy and for the result.
//!
//! The gradient at the outputs is written out here, and burn carries it back from there: a
//! position has a dozen legal moves among 125 logits, so a dense masked softmax would be waste.

use std::ops::Add;

use arrayvec::ArrayVec;

use super::replay::Example;
use crate::game::{ACTIONS, MAX_MOVES, Rules};
use crate::net::{OUTPUTS, exp};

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

/// One example's losses. `gradient` gets the derivative of their sum, weighted by `weights`.
pub fn losses(
    example: &Example<'_>,
    rules: &Rules,
    outputs: &[f32; OUTPUTS],
    [policy_weight, value_weight]: [f32; 2],
    gradient: &mut [f32; OUTPUTS],
) -> Losses {
    let policy = example.policy(rules).map(|(legal, probability)| (legal.action(), probability));
    let policy: ArrayVec<_, MAX_MOVES> = policy.collect();
    // A value of 0.4 is taught as 40% a children's win and 60% a draw.
    let value = example.sample.value.0;
    let result = [
        (ACTIONS, (-value).max(0.0)),
        (ACTIONS + 1, 1.0 - value.abs()),
        (ACTIONS + 2, value.max(0.0)),
    ];
    Losses {
        policy: cross_entropy(outputs, &policy, policy_weight, gradient).into(),
        value: cross_entropy(outputs, &result, value_weight, gradient).into(),
    }
}

/// Between `targets`, each an output and its probability, and the softmax of those outputs.
fn cross_entropy(
    outputs: &[f32; OUTPUTS],
    targets: &[(usize, f32)],
    weight: f32,
    gradient: &mut [f32; OUTPUTS],
) -> f32 {
    let highest = targets.iter().map(|&(output, _)| outputs[output]).fold(f32::MIN, f32::max);
    let (mut total, mut expected_logit) = (0.0, 0.0);
    for &(output, target) in targets {
        gradient[output] = exp(outputs[output] - highest);
        total += gradient[output];
        expected_logit += target * (outputs[output] - highest);
    }
    for &(output, target) in targets {
        gradient[output] = weight * (gradient[output] / total - target);
    }
    libm::logf(total) - expected_logit
}
