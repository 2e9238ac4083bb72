//! Networks as model and checkpoint formats before version 4 hold them. They had three kinds of value
//! head, and each becomes today's here, with the same values. Nothing else knows of them.

use serde::Deserialize;

use super::features::PHASES;
use super::shape::{HiddenLayer, MAX_HIDDEN_LAYERS};
use super::{Activation, Features, Matrix, Meaning, Shape, Weights};
use crate::engine::game::ACTIONS;

/// These networks were searched with this, whatever they had been trained with.
pub const MEANING: Meaning = Meaning { discount: 0.99, capture_cost: 0.0, ..Meaning::USUAL };
/// Their output layer had the policy, and then three outputs for the value.
const OUTPUTS: usize = ACTIONS + 3;
/// With both logits this far above a draw's, the value of −x and x is tanh x to six places.
const NO_DRAW: f32 = 14.0;

/// An input layer, residual `blocks` of two layers each, any policy layers, and the output layer.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct EarlierShape {
    pub width: usize,
    pub blocks: usize,
    #[serde(default)]
    pub features: Features,
    #[serde(default)]
    pub activation: Activation,
    /// They took the phases in turn. With none, the value came from the output layer.
    #[serde(default)]
    pub value_heads: usize,
    #[serde(default)]
    pub policy_layers: usize,
    #[serde(default)]
    pub policy_width: usize,
}

/// How the output layer's last three outputs made the value.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EarlierValue {
    /// The third share of their softmax, less the first.
    #[default]
    SoftmaxDifference,
    /// The tanh of the first.
    Tanh,
    /// As the first kind, with 0 in place of the second output.
    #[serde(alias = "with_practical")]
    WinLoss,
}

/// How version 3 names it.
#[derive(Debug, Clone, Copy, Deserialize)]
pub struct EarlierHeads {
    pub value: EarlierValue,
}

impl EarlierShape {
    /// Nothing if it is beyond the limits.
    pub fn upgraded(&self) -> Option<Shape> {
        let Self { width, blocks, features, activation, value_heads, .. } = *self;
        if blocks.max(self.policy_layers) > MAX_HIDDEN_LAYERS || value_heads > PHASES {
            return None;
        }
        let block = [false, true].map(|is_residual| HiddenLayer { width, activation, is_residual });
        let policy_layer = HiddenLayer {
            width: self.policy_width,
            activation: Activation::Relu,
            is_residual: false,
        };
        let mut trunk_layers = block.repeat(blocks);
        let mut policy_layers = vec![policy_layer; self.policy_layers];
        if value_heads == 0 {
            trunk_layers.append(&mut policy_layers);
        }
        let shape = Shape { features, width, activation, trunk_layers, policy_layers };
        shape.is_within_limits().then_some(shape)
    }

    /// As [`Shape::matrices`].
    pub fn matrices(&self) -> Option<Vec<(String, usize, usize)>> {
        let mut names = vec!["input".to_owned()];
        for block in 0..self.blocks.min(MAX_HIDDEN_LAYERS) {
            names.extend(["first", "second"].map(|half| format!("blocks.{block}.{half}")));
        }
        let shape = self.upgraded()?;
        names.extend((0..self.policy_layers).map(|index| format!("policy.{index}")));
        names.extend(["output", "value"].map(String::from));
        let layers = names.into_iter().zip(shape.all_layers()).flat_map(|(name, layer)| {
            let outputs = match name.as_str() {
                "output" => OUTPUTS,
                "value" => 2 * self.value_heads,
                _ => layer.outputs,
            };
            [
                (format!("{name}.weight"), layer.inputs, outputs),
                (format!("{name}.bias"), 1, outputs),
            ]
        });
        Some(layers.filter(|&(_, _, columns)| columns > 0).collect())
    }

    /// Nothing unless the matrices are those of [`Self::matrices`].
    pub fn weights(&self, value: EarlierValue, mut matrices: Vec<Matrix>) -> Option<Weights> {
        let sizes = self.matrices()?;
        let fits =
            |((_, rows, columns), matrix): (&(_, _, _), &Matrix)| matrix.has_size(*rows, *columns);
        if sizes.len() != matrices.len() || !sizes.iter().zip(&matrices).all(fits) {
            return None;
        }
        let heads = matrices.split_off(matrices.len() - 2 * usize::from(self.value_heads > 0));
        let output = matrices.split_off(matrices.len() - 2);
        matrices.extend(output.iter().map(|each| with_columns(each, ACTIONS, |row, at| row[at])));
        for (index, offset) in [0.0, NO_DRAW].into_iter().enumerate() {
            let source = heads.get(index).unwrap_or(&output[index]);
            matrices.push(with_columns(source, 2 * PHASES, |row, column| {
                let [first, second, third] = match self.value_heads {
                    0 => [0, 1, 2].map(|place| row[ACTIONS + place]),
                    count => {
                        let head = 2 * (column / 2 % count);
                        [row[head], 0.0, row[head + 1]]
                    }
                };
                let win_logits = match value {
                    EarlierValue::SoftmaxDifference => [first - second, third - second],
                    EarlierValue::Tanh => [offset - first, offset + first],
                    EarlierValue::WinLoss => [first, third],
                };
                win_logits[column % 2]
            }));
        }
        Some(Weights { shape: self.upgraded()?, meaning: MEANING, matrices })
    }
}

/// A matrix with a row for each of `source`'s. `entry` takes that row, and a new column.
fn with_columns(source: &Matrix, columns: usize, entry: impl Fn(&[f32], usize) -> f32) -> Matrix {
    let places = (0..source.rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let values = places.map(|(row, column)| entry(source.row(row), column)).collect();
    Matrix { rows: source.rows, columns, values }
}
