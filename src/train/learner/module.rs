//! The network as a burn module.

use burn::module::{Module, Param, ParamId};
use burn::tensor::Tensor;
use burn::tensor::module::linear;

use super::sparse::{chosen_outputs, input_layer};
use crate::arena::backend::tensors::finish_layer;
use crate::engine::game::{Position, Rules};
use crate::engine::net::features::phase;
use crate::engine::net::{Activation, Features, LayerShape, Matrix, Shape};

pub type Gradients = Vec<Option<Tensor<2>>>;

#[derive(Module, Debug)]
pub struct PolicyValueNet {
    /// In the order of [`Shape::all_layers`].
    layers: Vec<Layer>,
    #[module(skip)]
    features: Features,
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

/// Turns a model's matrices into the module's, or back. A position needs few outputs of the policy
/// and of the value heads, so in the module their weights have a row for each output.
pub fn with_heads_turned(mut matrices: Vec<Matrix>, shape: &Shape) -> Vec<Matrix> {
    for (layer, [weight, _]) in shape.all_layers().zip(matrices.as_chunks_mut().0) {
        if layer.activation.is_none() {
            *weight = weight.transposed();
        }
    }
    matrices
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
        let layers = shape.all_layers().enumerate().map(layer).collect();
        let Shape { features, activation, .. } = *shape;
        Self { layers, features, activation, trunk_depth: shape.trunk_depth() }
    }

    /// A row of outputs for each position, under its own rules.
    pub fn trunk(&self, positions: &[Position], rules: &[Rules]) -> Tensor<2> {
        let Layer { weight, bias, .. } = &self.layers[0];
        let first =
            input_layer(positions, rules, self.features, weight.val(), bias.val(), self.activation);
        forward(&self.layers[1..self.trunk_depth], first)
    }

    /// For each row of the trunk's outputs, the logits of an equal share of the `actions`.
    pub fn policy_logits(&self, trunk: Tensor<2>, actions: Vec<u16>) -> Tensor<2> {
        let policy = self.layers.len() - 2;
        self.layers[policy].chosen(forward(&self.layers[self.trunk_depth..policy], trunk), actions)
    }

    /// The logits of a win for the tigers, of one for the children and of a draw, by each position's
    /// own value head.
    pub fn outcome_logits(&self, trunk: Tensor<2>, positions: &[Position]) -> Tensor<2> {
        let draws = Tensor::zeros([positions.len(), 1], &trunk.device());
        let outputs =
            positions.iter().flat_map(|at| [0, 1].map(|side| (2 * phase(at) + side) as u16));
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
        let sums = linear(latest.clone(), weight.val(), Some(bias.val().squeeze_dim(0)));
        (latest, earlier) = (finish_layer(shape, sums, earlier), Some(latest));
    }
    latest
}

impl Layer {
    fn chosen(&self, inputs: Tensor<2>, outputs: Vec<u16>) -> Tensor<2> {
        chosen_outputs(inputs, self.weight.val(), self.bias.val(), outputs)
    }
}
