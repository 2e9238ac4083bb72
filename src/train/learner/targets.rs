//! What the network should say about some examples, as tensors.

use arrayvec::ArrayVec;
use burn::tensor::{Device, Int, Tensor, TensorData};

use crate::arena::backend::tensors::to_tensor;
use crate::engine::game::{MAX_MOVES, Position, Rules};
use crate::engine::net::Matrix;
use crate::train::replay::{Example, ValueSample};

/// Added to a logit, this leaves it no share of a softmax.
const EXCLUDED: f32 = -60.0;

/// A part of a batch that one thread takes.
#[derive(Clone, Copy)]
pub enum Shard<'a> {
    Searched(&'a [Example<'a>]),
    ValuesOnly(&'a [ValueSample]),
}

/// What the network should say about some positions.
pub struct Targets {
    pub positions: Vec<Position>,
    values: Vec<f32>,
    /// Whether each of the values is for the practical head.
    is_practical: Vec<bool>,
    /// Positions that teach the value alone have none.
    pub policy: Option<PolicyTargets>,
    device: Device,
}

/// Each tensor has a column for each legal move, and rows with fewer moves are padded.
#[derive(Clone)]
pub struct PolicyTargets {
    /// Each legal move's output.
    pub actions: Tensor<2, Int>,
    /// 0 for a legal move, and far below that for padding.
    pub mask: Tensor<2>,
    /// All 0 where an example has no policy.
    pub shares: Tensor<2>,
}

impl Targets {
    pub fn new(shard: Shard<'_>, rules: &Rules, device: &Device) -> Self {
        let (positions, values, is_practical, policy) = match shard {
            Shard::Searched(examples) => (
                examples.iter().map(Example::position).collect(),
                examples.iter().map(|each| each.sample.value.0).collect(),
                examples.iter().map(|each| each.sample.is_practical()).collect(),
                Some(PolicyTargets::new(examples, rules, device)),
            ),
            Shard::ValuesOnly(samples) => (
                samples.iter().map(|each| each.position).collect(),
                samples.iter().map(|each| each.value.0).collect(),
                vec![false; samples.len()],
                None,
            ),
        };
        Self { positions, values, is_practical, policy, device: device.clone() }
    }

    /// For each value: its share of a win for the tigers, of one for the children, and of a draw. So
    /// 0.3 is 0.3 of a win for the children, and the rest a draw.
    pub fn outcomes(&self) -> Tensor<2> {
        self.rows(false, |value| [(-value).max(0.0), value.max(0.0), 1.0 - value.abs()])
    }

    /// For each value, or each practical one: the chances of tails and heads, for a coin that comes
    /// up heads (1 + value) / 2 of the time.
    pub fn coins(&self, practical: bool) -> Tensor<2> {
        self.rows(practical, |value| [(1.0 - value) / 2.0, (1.0 + value) / 2.0])
    }

    /// The rows of the other kind of value are 0, so that they add nothing to a cross-entropy.
    fn rows<const N: usize>(&self, practical: bool, row: fn(f32) -> [f32; N]) -> Tensor<2> {
        let each = self.values.iter().zip(&self.is_practical);
        let values =
            each.flat_map(|(&value, &kind)| if kind == practical { row(value) } else { [0.0; N] });
        to_tensor(
            Matrix { rows: self.values.len(), columns: N, values: values.collect() },
            &self.device,
        )
    }
}

impl PolicyTargets {
    fn new(examples: &[Example<'_>], rules: &Rules, device: &Device) -> Self {
        let moves: Vec<ArrayVec<_, MAX_MOVES>> =
            examples.iter().map(|example| example.policy(rules).collect()).collect();
        let (rows, columns) =
            (moves.len(), moves.iter().map(|each| each.len()).fold(1, usize::max));
        let mut actions = vec![0_i32; rows * columns];
        let mut mask = Matrix { rows, columns, values: vec![EXCLUDED; rows * columns] };
        let mut policy = Matrix::zeros(rows, columns);
        for (row, moves) in moves.iter().enumerate() {
            for (place, &(legal, share)) in (row * columns..).zip(moves) {
                (actions[place], mask.values[place]) = (legal.action() as i32, 0.0);
                policy.values[place] = share;
            }
        }
        Self {
            actions: Tensor::from_data(TensorData::new(actions, [rows, columns]), device),
            mask: to_tensor(mask, device),
            shares: to_tensor(policy, device),
        }
    }
}
