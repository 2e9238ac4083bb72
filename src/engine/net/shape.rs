//! The one description of the network's layers. The burn module, float32, int8, the model file and
//! the ONNX graph all walk through [`Shape::layers`], and know no layer by name or place.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::features::PHASES;
use super::{Activation, Features};
use crate::engine::game::ACTIONS;

pub const MIN_WIDTH: usize = 8;
pub const MAX_WIDTH: usize = 2048;
pub const MAX_HIDDEN_LAYERS: usize = 48;

/// A chain of layers from the features to the policy. The value heads branch off where its trunk ends.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    pub features: Features,
    /// Of the input layer.
    pub width: usize,
    pub activation: Activation,
    /// Between the input layer and the value heads.
    pub trunk_layers: Vec<HiddenLayer>,
    /// Between the trunk and the policy.
    pub policy_layers: Vec<HiddenLayer>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct HiddenLayer {
    pub width: usize,
    pub activation: Activation,
    pub is_residual: bool,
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
    /// The policy and the value heads have none.
    pub activation: Option<Activation>,
}

impl LayerShape {
    fn head(name: &str, inputs: usize, outputs: usize) -> Self {
        Self { name: name.into(), inputs, outputs, is_residual: false, activation: None }
    }
}

impl Shape {
    /// The network that the trainer makes. With the value heads right on the input layer, a move's
    /// value follows from the few features that the move changes.
    pub const fn of_width(width: usize) -> Self {
        Self {
            features: Features::Rules,
            width,
            activation: Activation::Leaky,
            trunk_layers: Vec::new(),
            policy_layers: Vec::new(),
        }
    }

    fn hidden_layers(&self) -> impl Iterator<Item = &HiddenLayer> {
        self.trunk_layers.iter().chain(&self.policy_layers)
    }

    /// In the order that they run.
    pub fn layers(&self) -> Vec<LayerShape> {
        let input = LayerShape::head("input", self.features.count(), self.width);
        let mut layers = vec![LayerShape { activation: Some(self.activation), ..input }];
        for (index, hidden) in self.hidden_layers().enumerate() {
            layers.push(LayerShape {
                name: format!("hidden.{index}"),
                inputs: layers[index].outputs,
                outputs: hidden.width,
                is_residual: hidden.is_residual,
                activation: Some(hidden.activation),
            });
        }
        layers.push(LayerShape::head("policy", layers[layers.len() - 1].outputs, ACTIONS));
        layers
    }

    /// How many of the chain's layers are the trunk.
    pub const fn trunk_depth(&self) -> usize {
        1 + self.trunk_layers.len()
    }

    /// The layer that holds a value head for each phase. Each has two outputs: the logits of a win
    /// for the tigers and for the children, beside a draw's 0.
    pub fn value_layer(&self) -> LayerShape {
        let inputs = self.trunk_layers.last().map_or(self.width, |last| last.width);
        LayerShape::head("value", inputs, 2 * PHASES)
    }

    /// The chain, and then the value layer.
    pub fn all_layers(&self) -> impl Iterator<Item = LayerShape> + use<> {
        self.layers().into_iter().chain([self.value_layer()])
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

    /// Whether a stored shape is one that can run.
    pub fn is_within_limits(&self) -> bool {
        let mut widths = self.hidden_layers().map(|layer| layer.width).chain([self.width]);
        let has_its_skips = || {
            let layers = self.layers();
            let fits =
                |pair: &[LayerShape]| !pair[1].is_residual || pair[0].inputs == pair[1].outputs;
            !layers[1].is_residual && layers.windows(2).all(fits)
        };
        widths.all(|width| (MIN_WIDTH..=MAX_WIDTH).contains(&width))
            && self.hidden_layers().count() <= MAX_HIDDEN_LAYERS
            && has_its_skips()
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (features, activation) = (self.features.name(), self.activation.name());
        write!(f, "{} wide, {features} features, {activation} activation", self.width)?;
        for (part, layers) in [("trunk", &self.trunk_layers), ("policy", &self.policy_layers)] {
            let widths: Vec<String> = layers.iter().map(|layer| layer.width.to_string()).collect();
            if !widths.is_empty() {
                write!(f, ", {part} layers of {}", widths.join(" + "))?;
            }
        }
        Ok(())
    }
}
