//! What runs networks in this process: the fastest way, or the one that `LAOHU_INFERENCE` names.

use std::sync::Arc;

use crate::Result;
use crate::engine::error::require;
use crate::engine::net::Inference;
use crate::engine::text::plain;
use crate::tensors::ReferenceNetwork;

impl Inference {
    pub const BURN: Self = Self::Burn(|weights| Arc::new(ReferenceNetwork::new(weights)));

    /// The one that the environment names, if it does.
    pub fn requested() -> Result<Option<Self>> {
        let all = || Self::available().chain([Self::BURN]);
        let wanted = plain(&std::env::var("LAOHU_INFERENCE").unwrap_or_default());
        let named = all().find(|inference| inference.name() == wanted);
        require!(
            named.is_some() || wanted.is_empty(),
            "LAOHU_INFERENCE is `{wanted}`; unset it, or choose among those that this processor has: {}",
            Vec::from_iter(all().map(Self::name)).join(", ")
        );
        Ok(named)
    }

    pub fn chosen() -> Self {
        Self::requested().ok().flatten().unwrap_or_else(Self::fastest)
    }
}
