//! The ways that this processor has to run a network.

use std::sync::Arc;

use super::float::FloatNetwork;
use super::int8::{Instructions, Int8Network};
use super::{Network, Weights};

#[derive(Clone, Copy)]
pub enum Inference {
    Int8(Instructions),
    Float32,
}

impl Inference {
    /// Fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Instructions::detect().map(Self::Int8).chain([Self::Float32])
    }

    pub fn fastest() -> Self {
        Self::available().next().unwrap_or(Self::Float32)
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Int8(instructions) => instructions.name(),
            Self::Float32 => "float32",
        }
    }

    /// Ways with the same path give the same bits, on any machine.
    pub const fn path(self) -> &'static str {
        match self {
            Self::Int8(_) => "int8",
            Self::Float32 => "float32",
        }
    }

    pub fn network(self, weights: &Weights) -> Arc<dyn Network> {
        match self {
            Self::Int8(instructions) => Arc::new(Int8Network::new(weights, instructions)),
            Self::Float32 => Arc::new(FloatNetwork::new(weights)),
        }
    }
}
