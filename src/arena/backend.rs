//! What runs networks in this process: the fastest way, or the one that `LAOHU_INFERENCE` names.

use std::sync::Arc;

use crate::Result;
use crate::engine::error::require;
use crate::engine::net::{Inference, Network, Weights};
use crate::engine::text::plain;
use crate::tensors::ReferenceNetwork;

#[derive(Clone, Copy)]
pub enum Backend {
    Engine(Inference),
    Burn,
}

impl Backend {
    /// Fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Inference::available().map(Self::Engine).chain([Self::Burn])
    }

    /// The one that the environment names, if it does.
    pub fn requested() -> Result<Option<Self>> {
        let wanted = plain(&std::env::var("LAOHU_INFERENCE").unwrap_or_default());
        let named = Self::available().find(|backend| backend.name() == wanted);
        require!(
            named.is_some() || wanted.is_empty(),
            "LAOHU_INFERENCE is `{wanted}`; unset it, or choose among those that this processor has: {}",
            Self::available().map(Self::name).collect::<Vec<_>>().join(", ")
        );
        Ok(named)
    }

    pub fn chosen() -> Self {
        Self::requested().ok().flatten().unwrap_or(Self::Engine(Inference::fastest()))
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Engine(inference) => inference.name(),
            Self::Burn => "burn",
        }
    }

    /// Backends with the same path give the same numbers.
    pub const fn path(self) -> &'static str {
        match self {
            Self::Engine(inference) => inference.path(),
            Self::Burn => "float32-burn",
        }
    }

    pub fn network(self, weights: &Weights) -> Arc<dyn Network> {
        match self {
            Self::Engine(inference) => inference.network(weights),
            Self::Burn => Arc::new(ReferenceNetwork::new(weights)),
        }
    }
}
