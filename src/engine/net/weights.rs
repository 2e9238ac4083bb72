//! A network's weights, as plain numbers.

use half::f16;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::features::{BUCKETS, STAGE, THREATENED};
use super::{LayerShape, Layers, Matrix, Shape, ValueScale};
use crate::engine::game::board::POINTS;
use crate::engine::random::Random;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    pub shape: Shape,
    pub scale: ValueScale,
    /// In the order of [`Shape::matrices`].
    pub matrices: Vec<Matrix>,
}

pub struct Layer<'a> {
    pub shape: LayerShape,
    pub weight: &'a Matrix,
    pub bias: &'a Matrix,
}

impl Weights {
    /// Every bucket begins with the same weights for the children, and every value head with the same
    /// weights, so that a unit means the same in all of them. The weights are up to about `size`, and each
    /// side's logit of a win begins at `win_logit`.
    pub fn random(shape: &Shape, size: f32, win_logit: f32, random: &mut Random) -> Self {
        let mut uniform = |rows: usize, columns: usize, bound: f32| {
            let values = (0..rows * columns).map(|_| bound * random.random_range(-1.0..1.0));
            Matrix { rows, columns, values: values.collect() }
        };
        let Layers { input, trunk, policy_hidden, policy, value } = shape.layers();
        let (children, tigers, threats_and_stacks) = (
            uniform(POINTS, shape.width, size / 2.0),
            uniform(BUCKETS, shape.width, size),
            uniform(STAGE - THREATENED, shape.width, size / 2.0),
        );
        let input_weight = Matrix::from_fn(input.inputs, input.outputs, |feature, unit| {
            match (feature, feature / POINTS, feature % POINTS) {
                (STAGE.., ..) => 0.0,
                (THREATENED.., ..) => threats_and_stacks.row(feature - THREATENED)[unit],
                (_, bucket, point) if point == bucket % POINTS => tigers.row(bucket)[unit],
                (_, _, point) => children.row(point)[unit],
            }
        });
        let mut matrices = vec![input_weight, Matrix::zeros(1, input.outputs)];
        for LayerShape { inputs, outputs, .. } in trunk.into_iter().chain(policy_hidden) {
            // This keeps activations at one size from layer to layer (He et al., 2015).
            let bound = (6.0 / inputs as f32).sqrt();
            matrices.extend([uniform(outputs, inputs, bound), Matrix::zeros(1, outputs)]);
        }
        let head = uniform(2, value.inputs, 0.75 * size);
        matrices.extend([
            Matrix::zeros(policy.outputs, policy.inputs),
            Matrix::zeros(1, policy.outputs),
            Matrix::from_fn(value.outputs, value.inputs, |row, unit| head.row(row % 2)[unit]),
            Matrix::from_fn(1, value.outputs, |_, _| win_logit),
        ]);
        Self { matrices, shape: shape.clone(), scale: ValueScale::USUAL }
    }

    pub fn layers(&self) -> Layers<Layer<'_>> {
        self.shape.layers().map(|index, shape| Layer {
            shape,
            weight: &self.matrices[2 * index],
            bias: &self.matrices[2 * index + 1],
        })
    }

    /// Moves each weight this share of the way to that of another network of the same shape.
    pub fn move_towards(&mut self, other: &Self, share: f32) {
        for (ours, theirs) in self.matrices.iter_mut().zip(&other.matrices) {
            let pairs = ours.values.iter_mut().zip(&theirs.values);
            pairs.for_each(|(ours, theirs)| *ours += share * (theirs - *ours));
        }
    }

    /// With each number a float16, and on a grid that is fine beside its matrix's typical number. That
    /// halves a model's file, and halves it again where it is compressed.
    pub fn rounded(mut self) -> Self {
        const STEPS_TO_TYPICAL: f32 = 32.0;
        for Matrix { rows, values, .. } in &mut self.matrices {
            let typical = (values.iter().map(|x| x * x).sum::<f32>() / values.len() as f32).sqrt();
            // Biases are few, and stay as fine as they can be.
            let step = if *rows > 1 { typical / STEPS_TO_TYPICAL } else { 0.0 };
            let step = libm::exp2f(libm::floorf(libm::log2f(step.max(1e-7))));
            for value in values {
                let on_grid = (libm::rintf(*value / step) * step).clamp(-65_504.0, 65_504.0);
                // Adding 0 turns −0 into 0, which compresses better.
                *value = f16::from_f32(on_grid).to_f32() + 0.0;
            }
        }
        self
    }

    pub fn is_finite(&self) -> bool {
        // Without an early exit, the loop becomes vector code.
        let is_finite =
            |values: &[f32]| values.iter().fold(true, |all, value| all & value.is_finite());
        self.matrices.iter().all(|matrix| is_finite(&matrix.values))
    }

    /// Whether stored weights make a network.
    pub fn is_sound(&self) -> bool {
        let fits = |((_, rows, columns), matrix): (_, &Matrix)| matrix.has_size(rows, columns);
        self.shape.is_within_limits()
            && self.scale.is_sound()
            && self.matrices.len() == self.shape.matrices().count()
            && self.shape.matrices().zip(&self.matrices).all(fits)
            && self.is_finite()
    }
}
