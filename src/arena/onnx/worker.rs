//! A thread that runs a graph for one of ours.
//!
//! The runtime works only inside a rayon pool of its own. A thread of our pool that waited for that
//! one would take up other games meanwhile, ever deeper in its stack. On a channel it only waits.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::{process, thread};

use rten::ThreadPool;

use super::graph::Graph;
use crate::engine::game::Position;
use crate::engine::net::Prediction;
use crate::{Error, Result};

pub struct Worker {
    graph: Arc<Graph>,
    /// Started when it is first needed, and again in a forked process.
    running: Option<Running>,
}

/// The thread ends when this is dropped.
struct Running {
    process: u32,
    batches: Sender<Vec<Position>>,
    answers: Receiver<Result<Vec<Prediction>>>,
}

impl Worker {
    pub const fn new(graph: Arc<Graph>) -> Self {
        Self { graph, running: None }
    }

    pub fn predict(&mut self, positions: &[Position]) -> Result<Vec<Prediction>> {
        let running = match self.running.take().filter(|running| running.process == process::id()) {
            Some(running) => self.running.insert(running),
            None => self.running.insert(Running::start(self.graph.clone())?),
        };
        // A thread that has gone shows it by not answering.
        let _ = running.batches.send(positions.to_vec());
        running
            .answers
            .recv()
            .map_err(|_| Error::Failure("the ONNX runtime broke down on it".into()))?
    }
}

impl Running {
    fn start(graph: Arc<Graph>) -> Result<Self> {
        let ((batches, incoming), (outgoing, answers)) =
            (mpsc::channel::<Vec<_>>(), mpsc::channel());
        let serve = move || {
            let pool = &Arc::new(ThreadPool::with_num_threads(1));
            pool.run(move || {
                incoming.iter().try_for_each(|batch| outgoing.send(graph.predict(&batch, pool)))
            })
        };
        thread::Builder::new().spawn(serve).map_err(Error::starting_threads)?;
        Ok(Self { process: process::id(), batches, answers })
    }
}
