//! A network as a file holds it: a model of ours, or anybody's ONNX graph.

use std::fmt;
use std::sync::Arc;

use crate::arena::onnx::OnnxNetwork;
use crate::engine::agent::{Agent, NetworkOptions};
use crate::engine::game::Rules;
use crate::engine::net::{Coverage, Inference, Model, Network};

#[expect(clippy::large_enum_variant, reason = "there are only ever a few")]
pub enum StoredNetwork {
    Model(Model),
    Onnx(Arc<OnnxNetwork>),
}

impl StoredNetwork {
    /// The rules that it plays under unless others are asked for, if it says.
    pub fn rules(&self) -> Option<&Rules> {
        match self {
            Self::Model(model) => Some(model.rules()),
            Self::Onnx(network) => network.rules(),
        }
    }

    /// What to tell someone who uses it, by this name, under these rules.
    pub fn caveat(&self, name: impl fmt::Display, rules: &Rules) -> Option<String> {
        let coverage = match self {
            Self::Model(model) => model.coverage(),
            // A graph is not told the rules, so it knows only its own.
            Self::Onnx(network) => Coverage { trained_for: network.rules()?, varied: &[] },
        };
        coverage.caveat(name, rules)
    }

    pub fn for_search(&self) -> Arc<dyn Network> {
        match self {
            Self::Model(model) => Inference::chosen().network(&model.weights),
            Self::Onnx(network) => network.clone(),
        }
    }

    pub fn for_player(&self, options: &NetworkOptions) -> Arc<dyn Network> {
        match self {
            Self::Model(model) if options.is_bare() => Agent::network_for(model, options),
            _ => self.for_search(),
        }
    }
}
