//! The loss: a cross-entropy for the value of every position, and one for the policy of those that
//! have one.

use std::ops::AddAssign;

use arrayvec::ArrayVec;
use burn::tensor::Tensor;
use burn::tensor::activation::log_softmax;
use multiversion::multiversion;

use super::module::PolicyValueNet;
use super::sparse::NO_OUTPUT;
use crate::engine::game::{MAX_MOVES, Rules, Value};
use crate::engine::net::features::FeatureList;
use crate::engine::net::{Features, Matrix};
use crate::tensors::to_tensor;
use crate::train::Config;
use crate::train::sample::Sample;

/// The sums of the two cross-entropies, and how many positions each is over.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Losses {
    pub policy: f64,
    pub policies: usize,
    pub value: f64,
    pub values: usize,
}

impl AddAssign for Losses {
    fn add_assign(&mut self, other: Self) {
        (self.policy, self.policies) = (self.policy + other.policy, self.policies + other.policies);
        (self.value, self.values) = (self.value + other.value, self.values + other.values);
    }
}

/// What the learner descends, summed over the samples.
pub fn loss(network: &PolicyValueNet, samples: &[&Sample], config: &Config) -> (Tensor<1>, Losses) {
    let (mut samples, others): (Vec<&Sample>, Vec<_>) =
        samples.iter().partition(|each| each.policy.is_some());
    let with_policy = samples.len();
    samples.extend(others);
    let positions = Vec::from_iter(samples.iter().map(|each| each.position));
    let trunk = network.trunk(active_features(&samples, network.features, &config.rules));
    let number = |sum: &Tensor<1>| f64::from(sum.clone().into_scalar::<f32>());

    let outcomes = samples.iter().flat_map(|each| outcome_shares(each.value));
    let outcomes = Matrix { rows: samples.len(), columns: 3, values: outcomes.collect() };
    let mut total = cross_entropy(network.outcome_logits(trunk.clone(), &positions), outcomes);
    let mut losses = Losses { value: number(&total), values: samples.len(), ..Losses::default() };
    if with_policy > 0 {
        let trunk = trunk.narrow(0, 0, with_policy);
        let policy = policy_loss(network, trunk, &samples[..with_policy], &config.rules);
        (losses.policy, losses.policies) = (number(&policy), with_policy);
        total = total + policy * config.learner.policy_weight;
    }
    (total, losses)
}

#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn active_features(samples: &[&Sample], features: Features, rules: &Rules) -> Vec<FeatureList> {
    let mut all = Vec::with_capacity(samples.len());
    for sample in samples {
        all.push(features.active(&sample.position, &rules.in_variant(sample.variant)));
    }
    all
}

/// Of a win for the tigers, one for the children, and a draw. So 0.3 is 0.3 of a win for the children,
/// and the rest a draw. A distant win differs little from a draw, and this makes small values the most exact.
fn outcome_shares(Value(value): Value) -> [f32; 3] {
    [(-value).max(0.0), value.max(0.0), 1.0 - value.abs()]
}

/// Over each sample's legal moves. Rows with fewer of them are padded.
fn policy_loss(
    network: &PolicyValueNet,
    trunk: Tensor<2>,
    samples: &[&Sample],
    rules: &Rules,
) -> Tensor<1> {
    let policies: Vec<ArrayVec<_, MAX_MOVES>> =
        samples.iter().map(|sample| sample.policy_target(rules).collect()).collect();
    let (rows, columns) =
        (policies.len(), policies.iter().map(|each| each.len()).fold(1, usize::max));
    let (mut outputs, mut shares) = (vec![NO_OUTPUT; rows * columns], Matrix::zeros(rows, columns));
    for (row, (policy, sample)) in policies.iter().zip(samples).enumerate() {
        for (place, &(legal, share)) in (row * columns..).zip(policy) {
            outputs[place] = network.features.policy_output(&sample.position, legal) as u16;
            shares.values[place] = share;
        }
    }
    cross_entropy(network.policy_logits(trunk, outputs), shares)
}

fn cross_entropy(logits: Tensor<2>, shares: Matrix) -> Tensor<1> {
    let shares = to_tensor(shares, &logits.device());
    -(log_softmax(logits, 1) * shares).sum()
}
