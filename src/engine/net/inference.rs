//! The ways that this processor has to run a network.

use std::sync::Arc;

use super::float::FloatNetwork;
use super::int16::{Instructions, Int16Network};
use super::{Network, Weights};

#[derive(Clone, Copy)]
pub enum Inference {
    Int16(Instructions),
    Float32,
    /// The reference. The engine has no burn, so whoever has it brings this function.
    Burn(fn(&Weights) -> Arc<dyn Network>),
}

impl Inference {
    /// Fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Instructions::detect().map(Self::Int16).chain([Self::Float32])
    }

    pub fn fastest() -> Self {
        Self::available().next().unwrap_or(Self::Float32)
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Int16(instructions) => instructions.name(),
            Self::Float32 => "float32",
            Self::Burn(_) => "burn",
        }
    }

    /// Ways with the same path give the same bits, on any machine.
    pub const fn path(self) -> &'static str {
        match self {
            Self::Int16(_) => "int16",
            Self::Float32 => "float32",
            Self::Burn(_) => "float32-burn",
        }
    }

    pub fn network(self, weights: &Weights) -> Arc<dyn Network> {
        match self {
            Self::Int16(instructions) => Arc::new(Int16Network::new(weights, instructions)),
            Self::Float32 => Arc::new(FloatNetwork::new(weights)),
            Self::Burn(network) => network(weights),
        }
    }
}
