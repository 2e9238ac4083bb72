//! The loss, from the network's outputs and their targets.

use burn::tensor::Tensor;
use burn::tensor::activation::{log_softmax, softmax};

use super::targets::Targets;
use crate::engine::game::ACTIONS;
use crate::engine::net::{Heads, PRACTICAL, ValueHead};
use crate::train::settings::LearnerSettings;

/// Below about this size of value, errors count no more than they do there.
const NEAR_A_DRAW: f32 = 0.1;
/// Results are noisy, and must not drown the value in the layers that the two share.
const PRACTICAL_SHARE: f32 = 0.4;

/// Each is a sum over the examples.
pub struct Loss {
    /// What the learner descends.
    pub total: Tensor<1>,
    /// The two cross-entropies that are reported, without their weights.
    pub policy: Tensor<1>,
    pub value: Tensor<1>,
}

pub fn loss(
    outputs: Tensor<2>,
    targets: Targets,
    heads: Heads,
    settings: &LearnerSettings,
) -> Loss {
    let logits = outputs.clone().gather(1, targets.actions) + targets.mask;
    let policy = -(log_softmax(logits, 1) * targets.policy).sum();

    let said = value_of(outputs.clone().narrow(1, ACTIONS, 3), heads.value);
    let is_ordinary = 1.0_f32 - targets.is_practical.clone();
    let errors = cross_entropy(said.clone(), targets.value.clone()) * is_ordinary;
    let mut weighted = errors.clone() * emphasis(said.detach());
    if heads.has_practical {
        let practical = outputs.narrow(1, PRACTICAL, 1).tanh();
        let errors = cross_entropy(practical, targets.value) * targets.is_practical;
        weighted = weighted + errors * PRACTICAL_SHARE;
    }
    let total = policy.clone() + weighted.sum() * settings.value_weight;
    Loss { total, policy, value: errors.detach().sum() }
}

/// [`ValueHead::value`], in tensors.
fn value_of(outputs: Tensor<2>, head: ValueHead) -> Tensor<2> {
    let device = outputs.device();
    let logits = match head {
        ValueHead::Tanh => return outputs.narrow(1, 0, 1).tanh(),
        ValueHead::SoftmaxDifference => outputs,
        ValueHead::WinLoss => outputs * Tensor::from_floats([[1.0, 0.0, 1.0]], &device),
    };
    softmax(logits, 1).matmul(Tensor::from_floats([[-1.0], [0.0], [1.0]], &device))
}

/// Between two coins that come up heads (1 + value) / 2 of the time.
fn cross_entropy(said: Tensor<2>, target: Tensor<2>) -> Tensor<2> {
    // A little over a half keeps the logarithms finite where the network is certain.
    let (heads, tails) = (said.clone() * 0.5 + 0.500_001_f32, said * -0.5 + 0.500_001_f32);
    (target.clone() * 0.5 - 0.5) * tails.log() - (target * 0.5 + 0.5) * heads.log()
}

/// How much an error counts where the network says `value`. A distant win differs little from a
/// draw, so small values must be the most exact.
fn emphasis(value: Tensor<2>) -> Tensor<2> {
    (value.abs() + NEAR_A_DRAW).recip() * (NEAR_A_DRAW + 0.5)
}
