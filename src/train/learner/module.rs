//! The network as a burn module.

use std::sync::Arc;

use burn::module::{Module, Param, ParamId};
use burn::tensor::module::linear;
use burn::tensor::{Tensor, TensorData};

use super::sparse::sparse_linear;
use crate::arena::backend::tensors::finish_layer;
use crate::engine::game::Position;
use crate::engine::net::features::{Active, phase};
use crate::engine::net::{LayerShape, Shape};

pub type Gradients = Vec<Option<Tensor<2>>>;

#[derive(Module, Debug)]
pub struct PolicyValueNet {
    trunk: Vec<Layer>,
    /// Any policy layers, and the output layer.
    policy: Vec<Layer>,
    value_heads: Option<Layer>,
}

#[derive(Module, Debug)]
struct Layer {
    weight: Param<Tensor<2>>,
    bias: Param<Tensor<2>>,
    #[module(skip)]
    shape: LayerShape,
}

impl PolicyValueNet {
    /// A module that tracks gradients for these tensors, which are in the order of
    /// [`Shape::matrices`]. It shares their memory and has its own autodiff graph, so that each
    /// thread can have one.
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
        let mut trunk: Vec<Layer> = shape.all_layers().enumerate().map(layer).collect();
        let value_heads = trunk.pop_if(|_| shape.value_heads > 0);
        let policy = trunk.split_off(shape.trunk_depth());
        Self { trunk, policy, value_heads }
    }

    /// A row of outputs for each position's active features.
    pub fn trunk(&self, active: Vec<Active>) -> Tensor<2> {
        let first = &self.trunk[0];
        let sums = sparse_linear(Arc::new(active), first.weight.val(), first.bias.val());
        forward(&self.trunk[1..], finish_layer(&first.shape, sums, None))
    }

    pub fn outputs(&self, trunk: Tensor<2>) -> Tensor<2> {
        forward(&self.policy, trunk)
    }

    /// The logits of a win for the tigers, of one for the children and of a draw, by each position's
    /// own value head, if the network has such heads.
    pub fn outcome_logits(&self, trunk: Tensor<2>, positions: &[Position]) -> Option<Tensor<2>> {
        let (layer, device) = (self.value_heads.as_ref()?, trunk.device());
        let first_column = |at| (2 * phase(at) % layer.shape.outputs) as i32;
        let columns: Vec<i32> = positions
            .iter()
            .map(first_column)
            .flat_map(|first| [first, first + 1, first])
            .collect();
        let columns = Tensor::from_data(TensorData::new(columns, [positions.len(), 3]), &device);
        Some(layer.sums(trunk).gather(1, columns) * Tensor::from_floats([[1.0, 1.0, 0.0]], &device))
    }

    /// The gradient of a loss by each of the tensors that the module was made of, where the loss
    /// depends on it.
    pub fn gradients(&self, loss: &Tensor<1>) -> Gradients {
        let mut gradients = loss.backward();
        let layers = self.trunk.iter().chain(&self.policy).chain(&self.value_heads);
        let parameters = layers.flat_map(|layer| [layer.weight.val(), layer.bias.val()]);
        parameters.map(|parameter| parameter.grad_remove(&mut gradients)).collect()
    }
}

fn forward(layers: &[Layer], mut latest: Tensor<2>) -> Tensor<2> {
    let mut earlier = None;
    for layer in layers {
        let sums = layer.sums(latest.clone());
        (latest, earlier) = (finish_layer(&layer.shape, sums, earlier), Some(latest));
    }
    latest
}

impl Layer {
    fn sums(&self, inputs: Tensor<2>) -> Tensor<2> {
        linear(inputs, self.weight.val(), Some(self.bias.val().squeeze_dim(0)))
    }
}
