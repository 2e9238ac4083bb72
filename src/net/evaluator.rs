//! Running a network on batches of positions, by the fastest path that the processor has.

use std::sync::Arc;

#[cfg(target_arch = "x86_64")]
use super::int8::{Instructions, Kernel};
use super::network::{self, Network};
use super::{Evaluation, Weights};
use crate::Result;
use crate::error::require;
use crate::files::plain;
use crate::game::Position;

/// All that a search needs from a network.
pub trait Evaluator: Send {
    /// One evaluation for each position.
    fn evaluate(&mut self, positions: &[Position]) -> &[Evaluation];
}

/// A way to run networks that this processor has.
#[derive(Clone, Copy)]
pub enum Inference {
    #[cfg(target_arch = "x86_64")]
    Int8(Instructions),
    Burn,
}

impl Inference {
    /// Fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let int8 = Instructions::detect().map(Self::Int8);
        #[cfg(not(target_arch = "x86_64"))]
        let int8 = std::iter::empty();
        int8.chain([Self::Burn])
    }

    /// The one that `LAOHU_INFERENCE` names, if it is set.
    pub fn requested() -> Result<Option<Self>> {
        let wanted = plain(&std::env::var("LAOHU_INFERENCE").unwrap_or_default());
        let named = Self::available().find(|inference| inference.name() == wanted);
        require!(
            named.is_some() || wanted.is_empty(),
            "LAOHU_INFERENCE is `{wanted}`; unset it, or choose among those that this processor has: {}",
            Self::available().map(Self::name).collect::<Vec<_>>().join(", ")
        );
        Ok(named)
    }

    /// The one requested, else the fastest.
    pub fn chosen() -> Self {
        Self::requested().ok().flatten().or(Self::available().next()).unwrap_or(Self::Burn)
    }

    pub const fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Int8(instructions) => instructions.name(),
            Self::Burn => "burn",
        }
    }

    /// Ways with the same path give the same numbers.
    pub const fn path(self) -> &'static str {
        if matches!(self, Self::Burn) { "float32-burn" } else { "int8" }
    }

    pub fn engine(self, weights: &Weights) -> Engine {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Int8(instructions) => Engine::Int8(Kernel::new(weights, instructions)),
            Self::Burn => Engine::Burn(Arc::new(Network::new(weights))),
        }
    }
}

/// Weights made ready to run. Threads share one, and each takes its own [`Evaluator`].
#[derive(Clone)]
pub enum Engine {
    #[cfg(target_arch = "x86_64")]
    Int8(Kernel),
    Burn(Arc<Network>),
}

impl Engine {
    /// Float32, through burn.
    pub fn exact(weights: &Weights) -> Self {
        Inference::Burn.engine(weights)
    }

    pub fn fastest(weights: &Weights) -> Self {
        Inference::chosen().engine(weights)
    }

    pub fn evaluator(&self) -> Box<dyn Evaluator> {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Int8(kernel) => Box::new(kernel.evaluator()),
            Self::Burn(network) => {
                Box::new(BurnEvaluator { network: network.clone(), evaluations: Vec::new() })
            }
        }
    }
}

struct BurnEvaluator {
    network: Arc<Network>,
    evaluations: Vec<Evaluation>,
}

impl Evaluator for BurnEvaluator {
    fn evaluate(&mut self, positions: &[Position]) -> &[Evaluation] {
        if positions.is_empty() {
            return &[];
        }
        self.evaluations = network::evaluations(self.network.forward(positions));
        &self.evaluations
    }
}
