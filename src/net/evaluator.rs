//! Running a network on batches of positions, by the fastest path that the processor has.

use std::sync::Arc;

#[cfg(target_arch = "x86_64")]
use super::int8;
use super::network::{self, Network};
use super::{Evaluation, Weights};
use crate::game::Position;

/// All that a search needs from a network.
pub trait Evaluator: Send {
    /// One evaluation for each position.
    fn evaluate(&mut self, positions: &[Position]) -> &[Evaluation];
}

/// Weights made ready to run. Threads share one, and each takes its own [`Evaluator`].
#[derive(Clone)]
pub enum Engine {
    Burn(Arc<Network>),
    #[cfg(target_arch = "x86_64")]
    Int8(Arc<int8::Kernel>),
}

impl Engine {
    /// Float32, through burn.
    pub fn exact(weights: &Weights) -> Self {
        Self::Burn(Arc::new(Network::new(weights)))
    }

    /// Setting `LAOHU_PORTABLE` takes the path of a processor without AVX-512.
    pub fn fastest(weights: &Weights) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = int8::Kernel::new(weights) {
            return Self::Int8(Arc::new(kernel));
        }
        Self::exact(weights)
    }

    /// The name of the path that [`Self::fastest`] takes on this machine.
    pub fn fastest_path() -> &'static str {
        #[cfg(target_arch = "x86_64")]
        if int8::is_supported() {
            return "int8-avx512-vnni";
        }
        "float32-burn"
    }

    pub fn evaluator(&self) -> Box<dyn Evaluator> {
        match self {
            Self::Burn(network) => {
                Box::new(BurnEvaluator { network: network.clone(), evaluations: Vec::new() })
            }
            #[cfg(target_arch = "x86_64")]
            Self::Int8(kernel) => Box::new(int8::Runner::new(kernel.clone())),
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
