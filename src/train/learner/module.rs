//! The network as a burn module.

use std::sync::Arc;

use burn::module::{Module, Param, ParamId};
use burn::tensor::Tensor;
use burn::tensor::module::linear;

use super::sparse::sparse_linear;
use crate::arena::backend::tensors::finish_layer;
use crate::engine::net::features::Active;
use crate::engine::net::{LayerShape, Shape};

#[derive(Module, Debug)]
pub struct PolicyValueNet {
    layers: Vec<Layer>,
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
        Self { layers: shape.layers().into_iter().enumerate().map(layer).collect() }
    }

    /// A row of outputs for each position's active features.
    pub fn forward(&self, active: Arc<[Active]>) -> Tensor<2> {
        let first = &self.layers[0];
        let sums = sparse_linear(active, first.weight.val(), first.bias.val());
        let (mut latest, mut earlier) = (finish_layer(&first.shape, sums, None), None);
        for Layer { weight, bias, shape } in &self.layers[1..] {
            let sums = linear(latest.clone(), weight.val(), Some(bias.val().squeeze_dim(0)));
            (latest, earlier) = (finish_layer(shape, sums, earlier), Some(latest));
        }
        latest
    }

    /// The gradient of a loss by each of the tensors that the module was made of.
    pub fn gradients(&self, loss: &Tensor<1>) -> Vec<Tensor<2>> {
        let mut gradients = loss.backward();
        let parameters =
            self.layers.iter().flat_map(|layer| [layer.weight.val(), layer.bias.val()]);
        let gradient = |parameter: Tensor<2>| {
            parameter.grad_remove(&mut gradients).unwrap_or_else(|| parameter.inner().zeros_like())
        };
        parameters.map(gradient).collect()
    }
}
