//! The one description of the network's layers. The burn module, the two forward passes, the model
//! file and the ONNX graph all walk through [`Shape::layers`].

use std::fmt;

use serde::{Deserialize, Serialize};

use super::features::VALUE_HEADS;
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

/// One layer: `outputs = activation(inputs × weights + bias + skip)`.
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
    fn linear(name: &str, inputs: usize, outputs: usize) -> Self {
        Self { name: name.into(), inputs, outputs, is_residual: false, activation: None }
    }

    /// Turns its sums into its outputs, given the input of the layer before.
    #[inline(always)]
    pub fn finish(&self, sums: &mut [f32], skip: &[f32]) {
        if self.is_residual {
            sums.iter_mut().zip(skip).for_each(|(sum, term)| *sum += term);
        }
        if let Some(activation) = self.activation {
            activation.apply(sums);
        }
    }
}

/// Something for each layer of a network.
#[derive(Debug)]
pub struct Layers<T> {
    /// Its weights have a row for each feature. Those of all other layers have a row for each output.
    pub input: T,
    pub trunk: Vec<T>,
    pub policy_hidden: Vec<T>,
    /// A logit for each of the tigers' actions, and then for each of the children's.
    pub policy: T,
    /// Two outputs for each value head: the logits of a win for the tigers and for the children, beside
    /// a draw's 0.
    pub value: T,
}

impl<T> Layers<T> {
    /// In the order of a model's matrices.
    pub fn in_order(self) -> impl Iterator<Item = T> {
        let hidden = self.trunk.into_iter().chain(self.policy_hidden);
        [self.input].into_iter().chain(hidden).chain([self.policy, self.value])
    }

    /// `change` also gets each layer's place in that order.
    pub fn map<U>(self, mut change: impl FnMut(usize, T) -> U) -> Layers<U> {
        let mut places = 0..;
        let mut next = |layer| change(places.next().unwrap_or_default(), layer);
        Layers {
            input: next(self.input),
            trunk: self.trunk.into_iter().map(&mut next).collect(),
            policy_hidden: self.policy_hidden.into_iter().map(&mut next).collect(),
            policy: next(self.policy),
            value: next(self.value),
        }
    }
}

impl Shape {
    /// The network that the trainer makes, from the widths of its input layer and of any that follow.
    pub fn new(width: usize, hidden: &[usize]) -> Self {
        let activation = Activation::Relu;
        let layer = |&width| HiddenLayer { width, activation, is_residual: false };
        Self {
            features: Features::Canonical,
            width,
            activation,
            trunk_layers: hidden.iter().map(layer).collect(),
            policy_layers: Vec::new(),
        }
    }

    pub fn layers(&self) -> Layers<LayerShape> {
        let input = LayerShape::linear("input", self.features.count(), self.width);
        let (mut width, mut numbers) = (self.width, 0..);
        let mut chain = |layers: &[HiddenLayer]| {
            let shape = |(hidden, number): (&HiddenLayer, usize)| LayerShape {
                name: format!("hidden.{number}"),
                inputs: std::mem::replace(&mut width, hidden.width),
                outputs: hidden.width,
                is_residual: hidden.is_residual,
                activation: Some(hidden.activation),
            };
            (layers.iter().zip(&mut numbers).map(shape).collect(), width)
        };
        let (trunk, value_inputs) = chain(&self.trunk_layers);
        let (policy_hidden, policy_inputs) = chain(&self.policy_layers);
        Layers {
            input: LayerShape { activation: Some(self.activation), ..input },
            trunk,
            policy_hidden,
            policy: LayerShape::linear("policy", policy_inputs, 2 * ACTIONS),
            value: LayerShape::linear("value", value_inputs, 2 * VALUE_HEADS),
        }
    }

    /// Each matrix's name, rows and columns: for each layer its weight, then its bias.
    pub fn matrices(&self) -> impl Iterator<Item = (String, usize, usize)> + use<> {
        self.layers().in_order().enumerate().flat_map(|(place, layer)| {
            let LayerShape { name, inputs, outputs, .. } = layer;
            let (rows, columns) = if place == 0 { (inputs, outputs) } else { (outputs, inputs) };
            [(format!("{name}.weight"), rows, columns), (format!("{name}.bias"), 1, outputs)]
        })
    }

    pub fn parameters(&self) -> usize {
        self.matrices().map(|(_, rows, columns)| rows * columns).sum()
    }

    /// With every layer taken as dense, as the exported graph has them.
    pub fn flops_per_position(&self) -> usize {
        self.layers().in_order().map(|layer| 2 * layer.inputs * layer.outputs).sum()
    }

    /// Whether a value costs little beyond the few rows of the input layer that a move changes.
    pub fn is_cheap(&self) -> bool {
        const MOST_PRODUCTS: usize = 20_000;
        let trunk = self.layers().trunk;
        trunk.iter().map(|layer| layer.inputs * layer.outputs).sum::<usize>() <= MOST_PRODUCTS
    }

    /// Whether a stored shape is one that can run.
    pub fn is_within_limits(&self) -> bool {
        let hidden = || self.trunk_layers.iter().chain(&self.policy_layers);
        let mut widths = hidden().map(|layer| layer.width).chain([self.width]);
        let has_its_skips = |chain: &[LayerShape]| {
            let fits =
                |pair: &[LayerShape]| !pair[1].is_residual || pair[0].inputs == pair[1].outputs;
            chain.first().is_none_or(|first| !first.is_residual) && chain.windows(2).all(fits)
        };
        widths.all(|width| (MIN_WIDTH..=MAX_WIDTH).contains(&width))
            && hidden().count() <= MAX_HIDDEN_LAYERS
            && has_its_skips(&self.layers().trunk)
            && has_its_skips(&self.layers().policy_hidden)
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
