//! The network as a burn module.

use burn::module::{Module, Param, ParamId};
use burn::tensor::Tensor;

use super::sparse::{chosen_outputs, input_layer};
use crate::engine::game::Position;
use crate::engine::net::features::{FeatureList, value_head};
use crate::engine::net::{Activation, Features, LayerShape, Shape};
use crate::tensors::finish_layer;

pub type Gradients = Vec<Option<Tensor<2>>>;

#[derive(Module, Debug)]
pub struct PolicyValueNet {
    /// In the order of [`Shape::matrices`].
    layers: Vec<Layer>,
    #[module(skip)]
    pub features: Features,
    #[module(skip)]
    activation: Activation,
    trunk_depth: usize,
}

#[derive(Module, Debug)]
struct Layer {
    weight: Param<Tensor<2>>,
    bias: Param<Tensor<2>>,
    #[module(skip)]
    shape: LayerShape,
}

impl PolicyValueNet {
    /// A module that tracks gradients for these tensors. It shares their memory and has its own
    /// autodiff graph, so that each thread can have one.
    pub fn tracking(shape: &Shape, tensors: &[Tensor<2>]) -> Self {
        let tracked = |index: usize| {
            let tensor = tensors[index].clone().autodiff().require_grad();
            Param::initialized(ParamId::from(index as u64), tensor)
        };
        let layer = |(index, shape)| Layer {
            weight: tracked(2 * index),
            bias: tracked(2 * index + 1),
            shape,
        };
        let layers = shape.layers().in_order().enumerate().map(layer).collect();
        let Shape { features, activation, .. } = *shape;
        Self { layers, features, activation, trunk_depth: 1 + shape.trunk_layers.len() }
    }

    /// A row of outputs for each position's active features.
    pub fn trunk(&self, active: Vec<FeatureList>) -> Tensor<2> {
        let Layer { weight, bias, .. } = &self.layers[0];
        let first = input_layer(active, weight.val(), bias.val(), self.activation);
        forward(&self.layers[1..self.trunk_depth], first)
    }

    /// For each row of the trunk's outputs, the logits of an equal share of the policy's `outputs`.
    pub fn policy_logits(&self, trunk: Tensor<2>, outputs: Vec<u16>) -> Tensor<2> {
        let policy = self.layers.len() - 2;
        self.layers[policy].chosen(forward(&self.layers[self.trunk_depth..policy], trunk), outputs)
    }

    /// The logits of a win for the tigers, of one for the children and of a draw, by each position's
    /// own value head.
    pub fn outcome_logits(&self, trunk: Tensor<2>, positions: &[Position]) -> Tensor<2> {
        let draws = Tensor::zeros([positions.len(), 1], &trunk.device());
        let outputs =
            positions.iter().flat_map(|at| [0, 1].map(|side| (2 * value_head(at) + side) as u16));
        let wins = self.layers[self.layers.len() - 1].chosen(trunk, outputs.collect());
        Tensor::cat(vec![wins, draws], 1)
    }

    /// The gradient of a loss by each of the tensors that the module was made of, where the loss
    /// depends on it.
    pub fn gradients(&self, loss: &Tensor<1>) -> Gradients {
        let mut gradients = loss.backward();
        let parameters =
            self.layers.iter().flat_map(|layer| [layer.weight.val(), layer.bias.val()]);
        parameters.map(|parameter| parameter.grad_remove(&mut gradients)).collect()
    }
}

fn forward(layers: &[Layer], mut latest: Tensor<2>) -> Tensor<2> {
    let mut earlier = None;
    for Layer { weight, bias, shape } in layers {
        let sums = latest.clone().matmul(weight.val().transpose()) + bias.val();
        (latest, earlier) = (finish_layer(shape, sums, earlier), Some(latest));
    }
    latest
}

impl Layer {
    fn chosen(&self, inputs: Tensor<2>, outputs: Vec<u16>) -> Tensor<2> {
        chosen_outputs(inputs, self.weight.val(), self.bias.val(), outputs)
    }
}
