//! A network's weights, as plain numbers.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{LayerShape, Matrix, Meaning, Shape, features};
use crate::engine::random::Random;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    pub shape: Shape,
    pub meaning: Meaning,
    /// In the order of [`Shape::matrices`].
    pub matrices: Vec<Matrix>,
}

pub struct Layer<'a> {
    pub shape: LayerShape,
    pub weight: &'a Matrix,
    pub bias: &'a Matrix,
}

impl Weights {
    /// The heads start near zero, so that the first searches meet no strong opinions. The features of pairs
    /// and of the rules start at zero, since most of them are seldom met.
    pub fn random(shape: &Shape, random: &mut Random) -> Self {
        const TYPICALLY_ACTIVE: f32 = 25.0;
        let matrices = shape.all_layers().enumerate().flat_map(|(index, layer)| {
            // This keeps activations at one size from layer to layer (He et al., 2015).
            let he_bound = (6.0 / layer.inputs as f32).sqrt();
            let (rows, bound) = match (index, layer.activation) {
                (0, _) => (features::ODD_CHILD_COUNT, (1.5 / TYPICALLY_ACTIVE).sqrt()),
                (_, Some(_)) => (layer.inputs, he_bound),
                (_, None) => (layer.inputs, 0.05 * he_bound),
            };
            let mut weight = Matrix::zeros(layer.inputs, layer.outputs);
            weight.values[..rows * layer.outputs]
                .fill_with(|| bound * random.random_range(-1.0..1.0));
            [weight, Matrix::zeros(1, layer.outputs)]
        });
        Self { matrices: matrices.collect(), shape: shape.clone(), meaning: Meaning::USUAL }
    }

    /// The chain, from the input layer to the policy.
    pub fn layers(&self) -> Vec<Layer<'_>> {
        let pairs = self.shape.layers().into_iter().zip(self.matrices.as_chunks().0);
        pairs.map(|(shape, [weight, bias])| Layer { shape, weight, bias }).collect()
    }

    pub fn value_layer(&self) -> Layer<'_> {
        let [weight, bias] = [2, 1].map(|back| &self.matrices[self.matrices.len() - back]);
        Layer { shape: self.shape.value_layer(), weight, bias }
    }

    /// Moves each weight this share of the way to that of another network of the same shape.
    pub fn move_towards(&mut self, other: &Self, share: f32) {
        for (ours, theirs) in self.matrices.iter_mut().zip(&other.matrices) {
            let pairs = ours.values.iter_mut().zip(&theirs.values);
            pairs.for_each(|(ours, theirs)| *ours += share * (theirs - *ours));
        }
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
            && self.meaning.is_sound()
            && self.matrices.len() == self.shape.matrices().count()
            && self.shape.matrices().zip(&self.matrices).all(fits)
            && self.is_finite()
    }
}
