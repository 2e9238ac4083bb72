//! The one description of the network's layers. The burn module, float32, int8, the model file and
//! the ONNX graph all walk through [`Shape::layers`], and know no layer by name or place.

use std::fmt;

use super::features::COUNTS;
use super::{Activation, Features, OUTPUTS};
use crate::engine::options::{OneOf, section};

pub const MAX_WIDTH: usize = 2048;
pub const MAX_BLOCKS: usize = 16;
const MAX_VALUE_HEADS: usize = 4 * COUNTS;

section! {
    /// A trunk of an input layer and residual `blocks` of two layers each, then any policy layers,
    /// and the output layer.
    Shape in "network" {
        width: usize = 128, 8..=MAX_WIDTH;
        blocks: usize = 2, 0..=MAX_BLOCKS;
        /// Version 1 models name none, and take the board's.
        #[serde(default)]
        features: Features = Features::Board, OneOf(&Features::NAMES);
        /// Models before version 3 name none, and have ReLU.
        #[serde(default)]
        activation: Activation = Activation::Relu, OneOf(&Activation::NAMES);
        /// With none, the value comes from the output layer.
        #[serde(default)]
        value_heads: usize = 0, 0..=MAX_VALUE_HEADS;
        /// Hidden layers between the trunk and the output layer, which value heads do without.
        #[serde(default)]
        policy_layers: usize = 0, 0..=MAX_BLOCKS;
        #[serde(default = "usual_policy_width")]
        policy_width: usize = usual_policy_width(), 8..=MAX_WIDTH;
    }
}

const fn usual_policy_width() -> usize {
    128
}

/// One layer of a chain. The first takes the features, and each other one takes the outputs of the
/// one before: `outputs = activation(inputs × weight + bias + skip)`.
#[derive(Debug, Clone)]
pub struct LayerShape {
    /// What its tensors are called in a model file.
    pub name: String,
    pub inputs: usize,
    pub outputs: usize,
    /// Whether `skip` is the input of the layer before, which must be as wide as this one's output.
    pub is_residual: bool,
    /// Only the last layer has none.
    pub activation: Option<Activation>,
    /// New weights are drawn evenly from minus this to plus this.
    pub initial_bound: f32,
}

impl LayerShape {
    fn last(name: &str, inputs: usize, outputs: usize) -> Self {
        let initial_bound = 0.05 * he_bound(inputs);
        Self {
            name: name.into(),
            inputs,
            outputs,
            is_residual: false,
            activation: None,
            initial_bound,
        }
    }
}

/// The bound that keeps activations at one size from layer to layer (He et al., 2015).
fn he_bound(inputs: usize) -> f32 {
    (6.0 / inputs as f32).sqrt()
}

impl Shape {
    /// In the order that they run. Blocks start near the identity and the outputs near zero, so
    /// that depth needs no normalisation and the first searches meet no strong opinions.
    pub fn layers(&self) -> Vec<LayerShape> {
        const TYPICALLY_ACTIVE: f32 = 25.0;
        let he_bound = he_bound(self.width);
        let hidden = |name: String| LayerShape {
            name,
            inputs: self.width,
            outputs: self.width,
            is_residual: false,
            activation: Some(self.activation),
            initial_bound: he_bound,
        };
        let mut layers = vec![LayerShape {
            inputs: self.features.count(),
            initial_bound: (1.5 / TYPICALLY_ACTIVE).sqrt(),
            ..hidden("input".into())
        }];
        for block in 0..self.blocks {
            layers.push(hidden(format!("blocks.{block}.first")));
            layers.push(LayerShape {
                is_residual: true,
                initial_bound: 0.05 * he_bound,
                ..hidden(format!("blocks.{block}.second"))
            });
        }
        let mut inputs = self.width;
        for index in 0..self.policy_layers {
            // A ReLU's zeros are skipped, and the search runs these layers at every node.
            let (outputs, activation) = (self.policy_width, Some(Activation::Relu));
            layers.push(LayerShape {
                inputs,
                outputs,
                activation,
                ..hidden(format!("policy.{index}"))
            });
            inputs = outputs;
        }
        layers.push(LayerShape::last("output", inputs, OUTPUTS));
        layers
    }

    /// How many of the chain's layers are the trunk.
    pub fn trunk_depth(&self) -> usize {
        self.layers().len() - self.policy_layers - 1
    }

    /// The layer that takes the trunk's outputs, and holds the value heads. Each has two outputs: the
    /// logits of a win for the tigers and for the children, beside a draw's 0.
    pub fn value_layer(&self) -> Option<LayerShape> {
        let inputs = self.layers()[self.trunk_depth()].inputs;
        (self.value_heads > 0).then(|| LayerShape::last("value", inputs, 2 * self.value_heads))
    }

    /// The chain, and then any value layer.
    pub fn all_layers(&self) -> impl Iterator<Item = LayerShape> + use<> {
        self.layers().into_iter().chain(self.value_layer())
    }

    /// Each matrix's name, rows and columns: for each layer its weight, then its bias.
    pub fn matrices(&self) -> impl Iterator<Item = (String, usize, usize)> + use<> {
        self.all_layers().flat_map(|LayerShape { name, inputs, outputs, .. }| {
            [(format!("{name}.weight"), inputs, outputs), (format!("{name}.bias"), 1, outputs)]
        })
    }

    pub fn parameters(&self) -> usize {
        self.matrices().map(|(_, rows, columns)| rows * columns).sum()
    }

    /// With every layer taken as dense, as the exported graph has them.
    pub fn flops_per_position(&self) -> usize {
        self.all_layers().map(|layer| 2 * layer.inputs * layer.outputs).sum()
    }

    /// Whether the two differ in nothing but their features.
    pub fn has_layers_of(&self, other: &Self) -> bool {
        *self == Self { features: self.features, ..*other }
    }

    pub fn is_within_limits(&self) -> bool {
        [self.width, self.policy_width].iter().all(|width| (8..=MAX_WIDTH).contains(width))
            && self.blocks.max(self.policy_layers) <= MAX_BLOCKS
            && self.value_heads <= MAX_VALUE_HEADS
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, blocks, value_heads, policy_layers, policy_width, .. } = self;
        let features = Features::NAMES[self.features as usize].0;
        let activation = Activation::NAMES[self.activation as usize].0;
        write!(f, "{width} wide, {blocks} blocks, {features} features, {activation} activation")?;
        if *value_heads > 0 {
            write!(f, ", {value_heads} value heads")?;
        }
        if *policy_layers > 0 {
            write!(f, ", {policy_layers} policy layers of {policy_width}")?;
        }
        Ok(())
    }
}
