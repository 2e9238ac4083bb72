//! The one description of the network's layers, which every pass, the optimiser and the files read.

use super::{Features, OUTPUTS};
use crate::engine::options::{OneOf, section};

pub const MAX_WIDTH: usize = 2048;
pub const MAX_BLOCKS: usize = 16;

section! {
    /// A residual MLP: an input layer, `blocks` of two layers each, and an output layer.
    Shape in "network" {
        width: usize = 128, 8..=MAX_WIDTH;
        blocks: usize = 2, 0..=MAX_BLOCKS;
        /// Version 1 models name none, and take the board's.
        #[serde(default)]
        features: Features = Features::Board, OneOf(&Features::NAMES);
    }
}

/// What a layer does, where `f(x)` is `x × weight + bias`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// `trunk = relu(f(features))`
    Input,
    /// `hidden = relu(f(trunk))`
    BlockFirst,
    /// `trunk = relu(trunk + f(hidden))`
    BlockSecond,
    /// `outputs = f(trunk)`
    Output,
}

pub struct LayerShape {
    pub role: Role,
    /// What its tensors are called in a model file.
    pub name: String,
    pub inputs: usize,
    pub outputs: usize,
}

impl Shape {
    /// The roles of the layers, in the order that they run.
    pub fn roles(&self) -> impl Iterator<Item = Role> + use<> {
        let blocks = std::iter::repeat_n([Role::BlockFirst, Role::BlockSecond], self.blocks);
        [Role::Input].into_iter().chain(blocks.flatten()).chain([Role::Output])
    }

    pub fn layers(&self) -> impl Iterator<Item = LayerShape> + use<> {
        let Self { width, features, .. } = *self;
        self.roles().enumerate().map(move |(index, role)| {
            let (name, inputs, outputs) = match role {
                Role::Input => ("input".into(), features.count(), width),
                Role::BlockFirst => (format!("blocks.{}.first", index / 2), width, width),
                Role::BlockSecond => (format!("blocks.{}.second", index / 2 - 1), width, width),
                Role::Output => ("output".into(), width, OUTPUTS),
            };
            LayerShape { role, name, inputs, outputs }
        })
    }

    /// Each matrix's name, rows and columns: for each layer its weight, then its bias.
    pub fn matrices(&self) -> impl Iterator<Item = (String, usize, usize)> + use<> {
        self.layers().flat_map(|LayerShape { name, inputs, outputs, .. }| {
            [(format!("{name}.weight"), inputs, outputs), (format!("{name}.bias"), 1, outputs)]
        })
    }

    pub fn parameters(&self) -> usize {
        self.matrices().map(|(_, rows, columns)| rows * columns).sum()
    }

    /// With every layer taken as dense, as the exported graph has them.
    pub fn flops_per_position(&self) -> usize {
        self.layers().map(|layer| 2 * layer.inputs * layer.outputs).sum()
    }

    pub fn is_within_limits(&self) -> bool {
        (8..=MAX_WIDTH).contains(&self.width) && self.blocks <= MAX_BLOCKS
    }
}
