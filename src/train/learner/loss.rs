//! The loss: a cross-entropy for the value of every position, and one for the policy of those that
//! have one.

use std::ops::AddAssign;

use arrayvec::ArrayVec;
use burn::tensor::Tensor;
use burn::tensor::activation::log_softmax;

use super::module::PolicyValueNet;
use crate::arena::backend::tensors::to_tensor;
use crate::engine::game::{MAX_MOVES, Rules, Value};
use crate::engine::net::Matrix;
use crate::train::buffer::Example;

/// A move nearer to a distant win is worth only a few thousandths, so the value must be far more exact
/// than the policy.
const POLICY_WEIGHT: f32 = 0.125;
/// Added to a logit, this leaves it no share of a softmax.
const EXCLUDED: f32 = -60.0;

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

/// What the learner descends, summed over the examples.
pub fn loss(
    network: &PolicyValueNet,
    examples: &[Example<'_>],
    rules: &Rules,
) -> (Tensor<1>, Losses) {
    let (mut examples, others): (Vec<&Example<'_>>, Vec<_>) =
        examples.iter().partition(|each| each.sample.policy.is_some());
    let taught = examples.len();
    examples.extend(others);
    let positions = Vec::from_iter(examples.iter().map(|each| each.position()));
    let under = Vec::from_iter(examples.iter().map(|each| rules.in_variant(each.sample.variant)));
    let trunk = network.trunk(&positions, &under);
    let number = |sum: &Tensor<1>| f64::from(sum.clone().into_scalar::<f32>());

    let outcomes = examples.iter().flat_map(|each| outcome_shares(each.sample.value));
    let outcomes = Matrix { rows: examples.len(), columns: 3, values: outcomes.collect() };
    let mut total = cross_entropy(network.outcome_logits(trunk.clone(), &positions), outcomes);
    let mut losses = Losses { value: number(&total), values: examples.len(), ..Losses::default() };
    if taught > 0 {
        let policy = policy_loss(network, trunk.narrow(0, 0, taught), &examples[..taught], rules);
        (losses.policy, losses.policies) = (number(&policy), taught);
        total = total + policy * POLICY_WEIGHT;
    }
    (total, losses)
}

/// Of a win for the tigers, one for the children, and a draw. So 0.3 is 0.3 of a win for the children,
/// and the rest a draw. A distant win differs little from a draw, and this makes small values the most exact.
fn outcome_shares(Value(value): Value) -> [f32; 3] {
    [(-value).max(0.0), value.max(0.0), 1.0 - value.abs()]
}

/// Over each example's legal moves. Rows with fewer of them are padded.
fn policy_loss(
    network: &PolicyValueNet,
    trunk: Tensor<2>,
    examples: &[&Example<'_>],
    rules: &Rules,
) -> Tensor<1> {
    let policies: Vec<ArrayVec<_, MAX_MOVES>> =
        examples.iter().map(|example| example.policy(rules).collect()).collect();
    let (rows, columns) =
        (policies.len(), policies.iter().map(|each| each.len()).fold(1, usize::max));
    let (mut actions, mut shares) = (vec![0; rows * columns], Matrix::zeros(rows, columns));
    let mut mask = Matrix { rows, columns, values: vec![EXCLUDED; rows * columns] };
    for (row, policy) in policies.iter().enumerate() {
        for (place, &(legal, share)) in (row * columns..).zip(policy) {
            (actions[place], mask.values[place], shares.values[place]) =
                (legal.action() as u16, 0.0, share);
        }
    }
    let mask = to_tensor(mask, &trunk.device());
    cross_entropy(network.policy_logits(trunk, actions) + mask, shares)
}

fn cross_entropy(logits: Tensor<2>, shares: Matrix) -> Tensor<1> {
    let shares = to_tensor(shares, &logits.device());
    -(log_softmax(logits, 1) * shares).sum()
}
