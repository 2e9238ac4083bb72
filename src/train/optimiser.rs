//! burn's optimisers, one for each matrix, with state that a checkpoint can hold as plain numbers.

use burn::optim::decay::WeightDecayConfig;
use burn::optim::{
    AdamWConfig, AdamWState, AdaptiveMomentumState, AdjustLrFn, MuonConfig, Optimizer,
};
use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};

use crate::net::Matrix;
use crate::net::network::{matrix, tensor};

const MUON_MOMENTUM: f32 = 0.95;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    AdamW,
    /// Muon for the blocks' weights, and AdamW for the rest.
    Muon,
}

/// What the optimiser remembers about one matrix.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
#[expect(clippy::large_enum_variant, reason = "there is one for each matrix, so only a few")]
pub enum Optimiser {
    AdamW { steps: usize, moments: [Tensor<2>; 2] },
    Muon { velocity: Tensor<2> },
}

impl Optimiser {
    pub fn new(method: Method, name: &str, rows: usize, columns: usize) -> Self {
        let zeros = || tensor(Matrix::zeros(rows, columns));
        if method == Method::Muon && name.starts_with("blocks") && name.ends_with("weight") {
            Self::Muon { velocity: zeros() }
        } else {
            Self::AdamW { steps: 0, moments: [zeros(), zeros()] }
        }
    }

    pub fn fits(&self, rows: usize, columns: usize) -> bool {
        let tensors = match self {
            Self::AdamW { moments, .. } => moments.as_slice(),
            Self::Muon { velocity } => std::slice::from_ref(velocity),
        };
        tensors.iter().all(|tensor| tensor.dims() == [rows, columns])
    }

    /// Takes and returns the tensors, so that burn can update them in place.
    pub fn step(
        self,
        parameter: Tensor<2>,
        gradient: Tensor<2>,
        rate: f64,
        decay: f32,
    ) -> (Tensor<2>, Self) {
        match self {
            Self::AdamW { steps, moments: [moment_1, moment_2] } => {
                let adam = AdamWConfig::new()
                    .with_beta_2(0.99)
                    .with_epsilon(1e-7)
                    .with_weight_decay(decay);
                let momentum =
                    AdaptiveMomentumState { time: steps, moment_1, moment_2, max_moment_2: None };
                let (parameter, state) =
                    adam.build().step(rate, parameter, gradient, Some(AdamWState { momentum }));
                let AdaptiveMomentumState { time, moment_1, moment_2, .. } =
                    state.expect("AdamW returns its state").momentum;
                (parameter, Self::AdamW { steps: time, moments: [moment_1, moment_2] })
            }
            Self::Muon { velocity } => {
                let muon = MuonConfig::new()
                    .with_adjust_lr_fn(AdjustLrFn::MatchRmsAdamW)
                    .with_weight_decay(Some(WeightDecayConfig::new(decay)));
                // burn's own momentum cannot be read back for a checkpoint, so it is kept here.
                let velocity = velocity * MUON_MOMENTUM + gradient.clone();
                let ahead = velocity.clone() * MUON_MOMENTUM + gradient;
                (muon.build().step(rate, parameter, ahead, None).0, Self::Muon { velocity })
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    steps: u32,
    matrices: Vec<Matrix>,
}

impl From<Optimiser> for Stored {
    fn from(optimiser: Optimiser) -> Self {
        match optimiser {
            Optimiser::AdamW { steps, moments } => {
                Self { steps: steps as u32, matrices: moments.map(matrix).into() }
            }
            Optimiser::Muon { velocity } => Self { steps: 0, matrices: vec![matrix(velocity)] },
        }
    }
}

impl TryFrom<Stored> for Optimiser {
    type Error = &'static str;

    fn try_from(Stored { steps, mut matrices }: Stored) -> Result<Self, Self::Error> {
        let is_whole = |m: &Matrix| {
            !m.values.is_empty() && m.rows.checked_mul(m.columns) == Some(m.values.len())
        };
        match (matrices.iter().all(is_whole), matrices.pop(), matrices.pop()) {
            (true, Some(velocity), None) => Ok(Self::Muon { velocity: tensor(velocity) }),
            (true, Some(second), Some(first)) => {
                Ok(Self::AdamW { steps: steps as usize, moments: [first, second].map(tensor) })
            }
            _ => Err("the optimiser's state is incomplete"),
        }
    }
}
