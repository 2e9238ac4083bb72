//! Any ONNX graph with the exported one's inputs and outputs, as a network.

mod graph;
mod metadata;
mod worker;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use graph::Graph;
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
    fault: Arc<OnceLock<Error>>,
}

impl OnnxNetwork {
    /// The weights may be in other files beside it.
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(path, Graph::open(path))
    }

    /// `bytes` must hold the weights too.
    pub fn from_bytes(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        Self::new(path, Graph::from_bytes(bytes))
    }

    fn new(path: &Path, graph: Result<Graph>) -> Result<Self> {
        let name = Arc::from(path.display().to_string());
        let described = graph.and_then(|graph| Ok((metadata::read(graph.metadata())?, graph)));
        let ((rules, scale), graph) = described.map_err(|error| error.at(&name))?;
        let network = Self { name, graph: Arc::new(graph), rules, scale, fault: Arc::default() };
        // Most faults show at the first call, so they are refused before any work begins.
        let game = Game::new(rules.unwrap_or_default());
        network.evaluator().evaluate(&[game.position(); 2], game.rules());
        network.check().map(|()| network)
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
        &self.predictions
    }
}
