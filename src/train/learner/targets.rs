//! What the network should say about some examples, as tensors.

use burn::tensor::{Device, Int, Tensor, TensorData};

use crate::arena::backend::tensors::to_tensor;
use crate::engine::game::{MAX_MOVES, Rules};
use crate::engine::net::Matrix;
use crate::train::replay::Example;

/// Added to a logit, this leaves it no share of a softmax.
const EXCLUDED: f32 = -60.0;

/// Each tensor has a row for each example. The first three have a column for each legal move, and
/// rows with fewer moves are padded.
pub struct Targets {
    /// Each legal move's output.
    pub actions: Tensor<2, Int>,
    /// 0 for a legal move, and far below that for padding.
    pub mask: Tensor<2>,
    /// All 0 where an example has no policy.
    pub policy: Tensor<2>,
    pub value: Tensor<2>,
    /// 1 where `value` is a target for the practical value, and else 0.
    pub is_practical: Tensor<2>,
}

impl Targets {
    pub fn new(examples: &[Example<'_>], rules: &Rules, device: &Device) -> Self {
        let moves: Vec<arrayvec::ArrayVec<_, MAX_MOVES>> =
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
        let column = |of: fn(&Example<'_>) -> f32| {
            to_tensor(
                Matrix { rows, columns: 1, values: examples.iter().map(of).collect() },
                device,
            )
        };
        Self {
            actions: Tensor::from_data(TensorData::new(actions, [rows, columns]), device),
            mask: to_tensor(mask, device),
            policy: to_tensor(policy, device),
            value: column(|example| example.sample.value.0),
            is_practical: column(|example| f32::from(example.sample.is_practical())),
        }
    }
}
