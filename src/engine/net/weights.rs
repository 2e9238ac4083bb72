//! A network's weights, as plain numbers.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{Features, Role, Shape, ValueHead};
use crate::engine::game::ACTIONS;
use crate::engine::random::Random;

/// Row-major numbers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Matrix {
    pub rows: usize,
    pub columns: usize,
    pub values: Vec<f32>,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { rows, columns, values: vec![0.0; rows * columns] }
    }

    pub fn has_size(&self, rows: usize, columns: usize) -> bool {
        (self.rows, self.columns, self.values.len()) == (rows, columns, rows * columns)
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.columns..][..self.columns]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.columns..][..self.columns]
    }

    pub fn transposed(&self) -> Self {
        let mut transposed = Self::zeros(self.columns, self.rows);
        for row in 0..self.rows {
            for (column, &value) in self.row(row).iter().enumerate() {
                transposed.values[column * self.rows + row] = value;
            }
        }
        transposed
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    pub shape: Shape,
    pub head: ValueHead,
    /// In the order of [`Shape::matrices`].
    pub matrices: Vec<Matrix>,
}

#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub role: Role,
    pub weight: &'a Matrix,
    pub bias: &'a Matrix,
}

impl Weights {
    /// Blocks start near the identity and the outputs near zero, so that depth needs no
    /// normalisation and the first searches meet no strong opinions.
    pub fn random(shape: &Shape, random: &mut Random) -> Self {
        const TYPICALLY_ACTIVE: f32 = 25.0;
        let board_only = Shape { features: Features::Board, ..*shape };
        let matrices = board_only.layers().flat_map(|layer| {
            let (rows, columns) = (layer.inputs, layer.outputs);
            let he_bound = (6.0 / rows as f32).sqrt();
            let bound = match layer.role {
                Role::Input => (1.5 / TYPICALLY_ACTIVE).sqrt(),
                Role::BlockFirst => he_bound,
                Role::BlockSecond | Role::Output => 0.05 * he_bound,
            };
            let values = (0..rows * columns).map(|_| bound * random.random_range(-1.0..1.0));
            [Matrix { rows, columns, values: values.collect() }, Matrix::zeros(1, columns)]
        });
        let matrices = matrices.collect();
        Self { shape: board_only, head: ValueHead::Tanh, matrices }.with_features(shape.features)
    }

    /// The same function, taking at least these features. Those that are new get no weight.
    pub fn with_features(mut self, features: Features) -> Self {
        self.shape.features = self.shape.features.max(features);
        let input = &mut self.matrices[0];
        input.rows = self.shape.features.count();
        input.values.resize(input.rows * input.columns, 0.0);
        self
    }

    /// The same function, with a practical value. One that is new starts at 0.
    pub fn with_practical_value(mut self) -> Self {
        // With the middle share this far behind, the softmax's difference is a tanh.
        const LEAD: f32 = 12.0;
        for (matrix, lead) in self.matrices.iter_mut().rev().zip([LEAD, 0.0]) {
            for row in matrix.values.chunks_exact_mut(matrix.columns) {
                let [first, second, third] = [0, 1, 2].map(|n| row[ACTIONS + n]);
                row[ACTIONS..].copy_from_slice(&match self.head {
                    ValueHead::SoftmaxDifference => [first - second, 0.0, third - second],
                    ValueHead::Tanh => [lead - first, 0.0, lead + first],
                    ValueHead::WithPractical => [first, second, third],
                });
            }
        }
        Self { head: ValueHead::WithPractical, ..self }
    }

    pub fn layers(&self) -> impl Iterator<Item = Layer<'_>> {
        let pairs = self.shape.roles().zip(self.matrices.as_chunks().0);
        pairs.map(|(role, [weight, bias])| Layer { role, weight, bias })
    }

    pub fn is_finite(&self) -> bool {
        self.matrices.iter().flat_map(|matrix| &matrix.values).all(|value| value.is_finite())
    }

    /// Whether stored weights make a network.
    pub fn is_sound(&self) -> bool {
        let fits = |((_, rows, columns), matrix): (_, &Matrix)| matrix.has_size(rows, columns);
        self.shape.is_within_limits()
            && self.matrices.len() == self.shape.matrices().count()
            && self.shape.matrices().zip(&self.matrices).all(fits)
            && self.is_finite()
    }
}
