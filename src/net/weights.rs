//! A network's shape, and its weights as plain numbers.

use std::iter;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::OUTPUTS;
use super::features::FEATURES;
use crate::Result;
use crate::error::require;
use crate::random::Random;
use crate::settings::section;

const MAX_WIDTH: usize = 2048;
const MAX_BLOCKS: usize = 16;

section! {
    /// A residual MLP: an input layer, `blocks` of two layers each, and an output layer.
    Shape in "network" {
        width: usize = 128, 8..=MAX_WIDTH;
        blocks: usize = 2, 0..=MAX_BLOCKS;
    }
}

impl Shape {
    /// Each layer's name, inputs and outputs.
    pub fn layers(&self) -> impl Iterator<Item = (String, usize, usize)> + use<> {
        let width = self.width;
        let block = move |index| ["first", "second"].map(|half| format!("blocks.{index}.{half}"));
        iter::once(("input".into(), FEATURES, width))
            .chain((0..self.blocks).flat_map(block).map(move |name| (name, width, width)))
            .chain([("output".into(), width, OUTPUTS)])
    }

    /// Each matrix's name, rows and columns: for each layer its weight, then its bias.
    pub fn matrices(&self) -> impl Iterator<Item = (String, usize, usize)> + use<> {
        self.layers().flat_map(|(name, inputs, outputs)| {
            [(format!("{name}.weight"), inputs, outputs), (format!("{name}.bias"), 1, outputs)]
        })
    }

    pub fn parameters(&self) -> usize {
        self.matrices().map(|(_, rows, columns)| rows * columns).sum()
    }

    pub fn flops_per_position(&self) -> usize {
        self.layers().map(|(_, inputs, outputs)| 2 * inputs * outputs).sum()
    }

    pub fn check(&self) -> Result<()> {
        let Self { width, blocks } = *self;
        require!(
            (8..=MAX_WIDTH).contains(&width) && blocks <= MAX_BLOCKS,
            "its network is {width} wide with {blocks} blocks; \
             the limits are 8 to {MAX_WIDTH} wide and {MAX_BLOCKS} blocks"
        );
        Ok(())
    }
}

/// Row-major numbers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Matrix {
    pub rows: usize,
    pub columns: usize,
    pub values: Vec<f32>,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { rows, columns, values: vec![0.0; rows * columns] }
    }

    pub fn has_size(&self, rows: usize, columns: usize) -> bool {
        (self.rows, self.columns, self.values.len()) == (rows, columns, rows * columns)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    pub shape: Shape,
    /// In the order of [`Shape::matrices`].
    pub matrices: Vec<Matrix>,
}

impl Weights {
    /// Blocks start near the identity and the outputs near zero, so that depth needs no
    /// normalisation and the first searches meet no strong opinions.
    pub fn random(shape: &Shape, random: &mut Random) -> Self {
        const TYPICALLY_ACTIVE: f32 = 25.0;
        let matrices = shape.matrices().map(|(name, rows, columns)| {
            let he_bound = (6.0 / rows as f32).sqrt();
            let bound = match name.as_str() {
                "input.weight" => (1.5 / TYPICALLY_ACTIVE).sqrt(),
                first if first.ends_with("first.weight") => he_bound,
                bias if bias.ends_with("bias") => 0.0,
                _ => 0.05 * he_bound,
            };
            let values = (0..rows * columns).map(|_| bound * random.random_range(-1.0..1.0));
            Matrix { rows, columns, values: values.collect() }
        });
        Self { shape: shape.clone(), matrices: matrices.collect() }
    }

    /// Each layer's weight and bias.
    pub fn layers(&self) -> &[[Matrix; 2]] {
        self.matrices.as_chunks().0
    }

    pub fn is_finite(&self) -> bool {
        self.matrices.iter().flat_map(|matrix| &matrix.values).all(|value| value.is_finite())
    }

    /// Refuses stored weights that do not make a network.
    pub fn check(&self) -> Result<()> {
        self.shape.check()?;
        let mut pairs = self.shape.matrices().zip(&self.matrices);
        let fits = pairs.all(|((_, rows, columns), matrix)| matrix.has_size(rows, columns));
        let complete = self.matrices.len() == self.shape.matrices().count();
        require!(fits && complete, "its weights do not fit its network's shape");
        require!(self.is_finite(), "some of its weights are not finite numbers");
        Ok(())
    }
}
