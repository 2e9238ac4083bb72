//! The loss, from the network's outputs and their targets.

use std::cell::LazyCell;

use burn::tensor::Tensor;
use burn::tensor::activation::{log_softmax, softmax};

use super::module::PolicyValueNet;
use super::targets::{PolicyTargets, Targets};
use crate::engine::game::ACTIONS;
use crate::engine::net::{PRACTICAL, ValueHead, Weights};
use crate::train::settings::LearnerSettings;

/// Below about this size of value, errors count no more than they do there.
const NEAR_A_DRAW: f32 = 0.1;
/// Results are noisy, and must not drown the value in the layers that the two share.
const PRACTICAL_SHARE: f32 = 0.4;

/// Each is a sum over the positions.
pub struct Loss {
    /// What the learner descends.
    pub total: Tensor<1>,
    /// The two cross-entropies that are reported, without their weights.
    pub policy: Option<Tensor<1>>,
    pub value: Tensor<1>,
}

pub fn loss(
    network: &PolicyValueNet,
    weights: &Weights,
    targets: &Targets,
    settings: &LearnerSettings,
) -> Loss {
    let Weights { shape, heads, .. } = weights;
    let trunk =
        network.trunk(targets.positions.iter().map(|at| shape.features.active(at)).collect());
    // Value heads can do without the output layer, where there is no policy to learn.
    let outputs = LazyCell::new(|| network.outputs(trunk.clone()));

    let (value, weighted) = match network.outcome_logits(trunk.clone(), &targets.positions) {
        Some(logits) => {
            let value = cross_entropy(logits, targets.outcomes());
            (value.clone(), value)
        }
        None => {
            let said = value_of(outputs.clone().narrow(1, ACTIONS, 3), heads.value);
            let errors = coin_cross_entropy(said.clone(), targets.coins(false));
            (errors.clone().sum(), (errors * emphasis(said.detach())).sum())
        }
    };
    let mut total = weighted * settings.value_weight;
    let Some(PolicyTargets { actions, mask, shares }) = targets.policy.clone() else {
        return Loss { total, policy: None, value };
    };
    if heads.has_practical {
        let said = outputs.clone().narrow(1, PRACTICAL, 1).tanh();
        let practical = coin_cross_entropy(said, targets.coins(true)).sum();
        total = total + practical * (PRACTICAL_SHARE * settings.value_weight);
    }
    let policy = cross_entropy(outputs.clone().gather(1, actions) + mask, shares);
    Loss { total: total + policy.clone(), policy: Some(policy), value }
}

fn cross_entropy(logits: Tensor<2>, shares: Tensor<2>) -> Tensor<1> {
    -(log_softmax(logits, 1) * shares).sum()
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

/// For each position, with a coin that comes up heads (1 + `said`) / 2 of the time.
fn coin_cross_entropy(said: Tensor<2>, coins: Tensor<2>) -> Tensor<2> {
    let halves = Tensor::from_floats([[-0.5, 0.5]], &said.device());
    // A little over a half keeps the logarithms finite where the network is certain.
    let chances = said * halves + 0.500_001_f32;
    -(chances.log() * coins).sum_dim(1)
}

/// How much an error counts where the network says `value`. A distant win differs little from a
/// draw, so small values must be the most exact.
fn emphasis(value: Tensor<2>) -> Tensor<2> {
    (value.abs() + NEAR_A_DRAW).recip() * (NEAR_A_DRAW + 0.5)
}
