//! Any ONNX graph with the exported one's inputs and outputs, as a network.

mod conventions;
mod graph;
mod loading;
mod metadata;
mod rewriting;
mod worker;

use std::cell::LazyCell;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use conventions::Conventions;
use graph::Graph;
use metadata::Metadata;
use worker::Worker;

use crate::engine::game::{Game, Position, Rules};
use crate::engine::net::{Evaluator, Network, Prediction, ValueScale};
use crate::{Error, Result};

#[derive(Clone)]
pub struct OnnxNetwork {
    name: Arc<str>,
    graph: Arc<Graph>,
    /// Those that its metadata names.
    rules: Option<Rules>,
    scale: ValueScale,
    conventions: Conventions,
    fault: Arc<OnceLock<Error>>,
}

impl OnnxNetwork {
    /// `bytes` are those of the file at `path`. Its weights may be in other files in `folder`.
    pub fn load(path: &Path, bytes: &[u8], folder: Option<&Path>) -> Result<Self> {
        let name = Arc::<str>::from(path.display().to_string());
        let loaded = Graph::load(bytes, folder).and_then(|graph| Self::new(name.clone(), graph));
        loaded.map_err(|error| error.at(&name))
    }

    fn new(name: Arc<str>, graph: Graph) -> Result<Self> {
        let (Metadata { rules, scale, value, policy }, graph) =
            (Metadata::read(graph.metadata())?, Arc::new(graph));
        let (mut worker, game) = (Worker::new(graph.clone()), Game::new(rules.unwrap_or_default()));
        // Most faults show at the first call, so they are refused before any work begins.
        worker.predict(&[game.position(); 2])?;
        let found = LazyCell::new(|| Conventions::probe(game.rules(), &mut worker));
        let value = value.unwrap_or_else(|| found.value);
        let conventions = Conventions { value, policy: policy.unwrap_or_else(|| found.policy) };
        Ok(Self { name, graph, rules, scale, conventions, fault: Arc::default() })
    }

    pub const fn rules(&self) -> Option<&Rules> {
        self.rules.as_ref()
    }
}

impl Network for OnnxNetwork {
    fn evaluator(&self) -> Box<dyn Evaluator> {
        let worker = Worker::new(self.graph.clone());
        Box::new(OnnxEvaluator { network: self.clone(), worker, predictions: Vec::new() })
    }

    fn value_scale(&self) -> ValueScale {
        self.scale
    }

    fn check(&self) -> Result<()> {
        self.fault.get().cloned().map_or(Ok(()), Err)
    }
}

struct OnnxEvaluator {
    network: OnnxNetwork,
    worker: Worker,
    predictions: Vec<Prediction>,
}

impl Evaluator for OnnxEvaluator {
    fn evaluate(&mut self, positions: &[Position], _: &Rules) -> &[Prediction] {
        let answer = self.network.check().and_then(|()| self.worker.predict(positions));
        self.predictions = answer.unwrap_or_else(|error| {
            self.network.fault.get_or_init(|| error.at(&self.network.name));
            vec![Prediction::BLANK; positions.len()]
        });
        for (prediction, position) in self.predictions.iter_mut().zip(positions) {
            *prediction = self.network.conventions.read(prediction, position);
        }
        &self.predictions
    }
}
