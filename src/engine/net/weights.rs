//! A network's weights, as plain numbers.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{Features, Heads, LayerShape, Matrix, PRACTICAL, Shape, ValueHead};
use crate::engine::game::ACTIONS;
use crate::engine::random::Random;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    #[serde(with = "as_json")]
    pub shape: Shape,
    #[serde(with = "as_json")]
    pub heads: Heads,
    /// In the order of [`Shape::matrices`].
    pub matrices: Vec<Matrix>,
}

pub struct Layer<'a> {
    pub shape: LayerShape,
    pub weight: &'a Matrix,
    pub bias: &'a Matrix,
}

impl Weights {
    /// Only the board's features start with any weight.
    pub fn random(shape: &Shape, random: &mut Random) -> Self {
        let board_only = Shape { features: Features::Board, ..*shape };
        let matrices = board_only.all_layers().flat_map(|layer| {
            let (rows, columns, bound) = (layer.inputs, layer.outputs, layer.initial_bound);
            let values = (0..rows * columns).map(|_| bound * random.random_range(-1.0..1.0));
            [Matrix { rows, columns, values: values.collect() }, Matrix::zeros(1, columns)]
        });
        let value = if shape.value_heads > 0 { ValueHead::WinLoss } else { ValueHead::Tanh };
        let heads = Heads { value, has_practical: false };
        Self { matrices: matrices.collect(), shape: board_only, heads }
            .with_features(shape.features)
    }

    /// The same function, taking at least these features. Those that are new get no weight.
    pub fn with_features(mut self, features: Features) -> Self {
        self.shape.features = self.shape.features.max(features);
        let input = &mut self.matrices[0];
        input.rows = self.shape.features.count();
        input.values.resize(input.rows * input.columns, 0.0);
        self
    }

    /// The same function, with a practical head or without one. One that is new says 0.
    pub fn with_practical_head(mut self, is_wanted: bool) -> Self {
        if is_wanted && !self.heads.has_practical {
            let takes_all_three = self.heads.value == ValueHead::SoftmaxDifference;
            let output = 2 * (self.shape.layers().len() - 1);
            for matrix in &mut self.matrices[output..output + 2] {
                for row in matrix.values.chunks_exact_mut(matrix.columns) {
                    // A softmax stays the same when all of its inputs are lowered alike.
                    let lowered = if takes_all_three { row[PRACTICAL] } else { 0.0 };
                    row[ACTIONS..].iter_mut().for_each(|weight| *weight -= lowered);
                    row[PRACTICAL] = 0.0;
                }
            }
            if takes_all_three {
                self.heads.value = ValueHead::WinLoss;
            }
        }
        self.heads.has_practical = is_wanted;
        self
    }

    pub fn layers(&self) -> Vec<Layer<'_>> {
        let pairs = self.shape.layers().into_iter().zip(self.matrices.as_chunks().0);
        pairs.map(|(shape, [weight, bias])| Layer { shape, weight, bias }).collect()
    }

    pub fn value_layer(&self) -> Option<Layer<'_>> {
        let (shape, [weight, bias]) = (self.shape.value_layer()?, self.matrices.last_chunk()?);
        Some(Layer { shape, weight, bias })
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
            && self.matrices.len() == self.shape.matrices().count()
            && self.shape.matrices().zip(&self.matrices).all(fits)
            && self.is_finite()
    }
}

/// Checkpoints hold values by position. What they hold as JSON text can gain fields.
mod as_json {
    use serde::de::{DeserializeOwned, Error};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(value: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&serde_json::json!(value))
    }

    pub fn deserialize<'a, D: Deserializer<'a>, T: DeserializeOwned>(
        from: D,
    ) -> Result<T, D::Error> {
        serde_json::from_str(&String::deserialize(from)?).map_err(Error::custom)
    }
}
