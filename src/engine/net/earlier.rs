//! Networks as the model and checkpoint formats before version 5 hold them. Those of versions 1 to 3
//! become one of version 4, and that becomes today's, with the same outputs. Nothing else knows of them.

use serde::Deserialize;

use super::features::{self, BUCKETS, COUNTS, STAGES, VALUE_HEADS};
use super::{
    Activation, Features, HiddenLayer, MAX_HIDDEN_LAYERS, Matrix, Shape, ValueScale, Weights,
};
use crate::engine::game::ACTIONS;
use crate::engine::game::board::POINTS;

/// Networks of versions 1 to 3 were searched with this, whatever they had been trained with.
pub const SCALE_V3: ValueScale =
    ValueScale { discount: 0.99, capture_cost: 0.0, ..ValueScale::USUAL };
/// There was a value head for each of these: 4 × the children, 2 if odd, and 1 if the tigers are to move.
const PHASES: usize = 4 * COUNTS;

/// Each set began with the smaller ones.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FeaturesV4 {
    #[default]
    Board,
    Pairs,
    Rules,
}

// Where each of their groups of features started.
const TIGERS: usize = 0;
const CHILDREN: usize = 25;
const THREATENED: usize = 50;
const TIGER_ROOM: usize = 75;
const STACKS: usize = 100;
const TIGERS_TO_MOVE: usize = 120;
const CHILD_COUNT: usize = 121;
const ODD_CHILD_COUNT: usize = 147;
const PAIRS: usize = 173;
const RULES: usize = 1423;

/// Every weight had a row for each input, and both sides shared the policy.
#[derive(Debug, Clone, Deserialize)]
pub struct ShapeV4 {
    features: FeaturesV4,
    width: usize,
    activation: Activation,
    trunk_layers: Vec<HiddenLayer>,
    policy_layers: Vec<HiddenLayer>,
}

/// Each matrix's name, rows and columns.
type Sizes = Vec<(String, usize, usize)>;

impl ShapeV4 {
    /// Nothing if it is beyond the limits.
    fn upgraded(&self) -> Option<Shape> {
        let Self { width, activation, trunk_layers, policy_layers, .. } = self.clone();
        let shape =
            Shape { features: Features::Absolute, width, activation, trunk_layers, policy_layers };
        shape.is_within_limits().then_some(shape)
    }

    pub fn matrices(&self) -> Option<Sizes> {
        let mut layers = self.upgraded()?.layers();
        layers.input.inputs = [ODD_CHILD_COUNT, RULES, 1480][self.features as usize];
        (layers.policy.outputs, layers.value.outputs) = (ACTIONS, 2 * PHASES);
        let sizes =
            layers.in_order().flat_map(|layer| sizes(&layer.name, layer.inputs, layer.outputs));
        Some(sizes.collect())
    }

    /// Nothing unless the matrices are those of [`Self::matrices`].
    pub fn weights(&self, scale: ValueScale, old: Vec<Matrix>) -> Option<Weights> {
        let (shape, old) = (self.upgraded()?, have_sizes(old, &self.matrices()?)?);
        let [input, input_bias, hidden @ .., policy, policy_bias, value, value_bias] = &old[..]
        else {
            return None;
        };
        let of_feature = |feature, unit| {
            let sources = sources_of(feature).into_iter().flatten().filter(|&row| row < input.rows);
            sources.fold(0.0, |sum, row| sum + input.row(row)[unit])
        };
        let input = Matrix::from_fn(shape.features.count(), shape.width, of_feature);
        let mut matrices = vec![input, input_bias.clone()];
        for [weight, bias] in hidden.as_chunks().0 {
            matrices.extend([weight.transposed(), bias.clone()]);
        }
        let of_action = |row: &[f32], output: usize| row[output % ACTIONS];
        let [policy, policy_bias] =
            [policy, policy_bias].map(|each| with_columns(each, 2 * ACTIONS, of_action));
        let of_head = |row: &[f32], output: usize| {
            let (stage, tigers_to_move, side) = (output / 8, output / 2 % 2, output % 2);
            row[2 * (4 * (stage % COUNTS) + 2 * (stage / COUNTS) + tigers_to_move) + side]
        };
        let [value, value_bias] =
            [value, value_bias].map(|each| with_columns(each, 2 * VALUE_HEADS, of_head));
        matrices.extend([policy.transposed(), policy_bias, value.transposed(), value_bias]);
        Some(Weights { shape, scale, matrices })
    }
}

/// The old features whose weights add up to those of one of today's.
fn sources_of(feature: usize) -> [Option<usize>; 2] {
    let (bucket, point) = (feature / POINTS, feature % POINTS);
    let one = |old_start: usize, new_start: usize| [Some(old_start + feature - new_start), None];
    match feature {
        _ if bucket < BUCKETS && point == bucket % POINTS => [Some(TIGERS + point), None],
        ..features::THREATENED => one(PAIRS, 0),
        features::THREATENED..features::STACKS => one(THREATENED, features::THREATENED),
        features::STACKS..features::STAGE => one(STACKS, features::STACKS),
        features::STAGE..features::RULES => {
            let stage = feature - features::STAGE;
            let odd = (COUNTS..STAGES).contains(&stage).then_some(ODD_CHILD_COUNT + stage % COUNTS);
            [Some(CHILD_COUNT + stage % COUNTS), odd]
        }
        features::RULES..features::CHILDREN => one(RULES, features::RULES),
        features::CHILDREN..features::TIGER_ROOM => one(CHILDREN, features::CHILDREN),
        features::TIGER_ROOM..features::TIGERS_TO_MOVE => one(TIGER_ROOM, features::TIGER_ROOM),
        _ => [Some(TIGERS_TO_MOVE), None],
    }
}

/// An input layer, residual `blocks` of two layers each, any policy layers, and an output layer that
/// had the policy and then three outputs for the value.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct ShapeV3 {
    pub width: usize,
    pub blocks: usize,
    #[serde(default)]
    pub features: FeaturesV4,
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
pub enum ValueHeadV3 {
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
pub struct HeadsV3 {
    pub value: ValueHeadV3,
}

impl ShapeV3 {
    /// Nothing if it is beyond the limits.
    fn upgraded(&self) -> Option<ShapeV4> {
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
        Some(ShapeV4 { features, width, activation, trunk_layers, policy_layers })
    }

    pub fn matrices(&self) -> Option<Sizes> {
        let later = self.upgraded()?.matrices()?;
        let mut names = vec!["input".to_owned()];
        for block in 0..self.blocks {
            names.extend(["first", "second"].map(|half| format!("blocks.{block}.{half}")));
        }
        names.extend((0..self.policy_layers).map(|index| format!("policy.{index}")));
        names.extend(["output", "value"].map(String::from));
        let layers = names.iter().zip(later.iter().step_by(2));
        let all = layers.flat_map(|(name, &(_, inputs, outputs))| match name.as_str() {
            "output" => sizes(name, inputs, ACTIONS + 3),
            "value" => sizes(name, inputs, 2 * self.value_heads),
            _ => sizes(name, inputs, outputs),
        });
        Some(all.filter(|&(_, _, columns)| columns > 0).collect())
    }

    /// Nothing unless the matrices are those of [`Self::matrices`].
    pub fn weights(&self, value: ValueHeadV3, matrices: Vec<Matrix>) -> Option<Weights> {
        /// With both logits this far above a draw's, the value of −x and x is tanh x to six places.
        const NO_DRAW: f32 = 14.0;
        let mut matrices = have_sizes(matrices, &self.matrices()?)?;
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
                    ValueHeadV3::SoftmaxDifference => [first - second, third - second],
                    ValueHeadV3::Tanh => [offset - first, offset + first],
                    ValueHeadV3::WinLoss => [first, third],
                };
                win_logits[column % 2]
            }));
        }
        self.upgraded()?.weights(SCALE_V3, matrices)
    }
}

fn sizes(layer: &str, inputs: usize, outputs: usize) -> [(String, usize, usize); 2] {
    [(format!("{layer}.weight"), inputs, outputs), (format!("{layer}.bias"), 1, outputs)]
}

fn have_sizes(matrices: Vec<Matrix>, sizes: &Sizes) -> Option<Vec<Matrix>> {
    let fits =
        |((_, rows, columns), matrix): (&(_, _, _), &Matrix)| matrix.has_size(*rows, *columns);
    (sizes.len() == matrices.len() && sizes.iter().zip(&matrices).all(fits)).then_some(matrices)
}

/// A matrix with a row for each of `source`'s. `entry` takes that row, and a new column.
fn with_columns(source: &Matrix, columns: usize, entry: impl Fn(&[f32], usize) -> f32) -> Matrix {
    Matrix::from_fn(source.rows, columns, |row, column| entry(source.row(row), column))
}
