//! How fast this machine runs the rules, the network, self-play and the learner.

use std::hint::black_box;
use std::time::{Duration, Instant};

use super::{Config, State, opponents};
use crate::arena::backend::Backend;
use crate::engine::game::{Position, perft};
use crate::engine::net::Weights;
use crate::storage::machine;
use crate::{Result, Stop};

/// The steps among which an iteration's one-ply positions are shared.
const ONE_PLY_STEPS: f32 = 16.0;

/// Each rate is for a second, on all threads.
pub struct Speeds {
    pub perft_nodes: f64,
    pub network_positions: f64,
    pub simulations: f64,
    /// The share of simulations that needed no network.
    pub without_network: f64,
    pub training_samples: f64,
    /// Played, and then learned from.
    pub one_ply_positions: f64,
}

impl Speeds {
    /// Self-play and learning are the trainer's own. Each figure takes at least `duration`.
    pub fn measure(
        config: &Config,
        weights: Weights,
        duration: Duration,
        stop: &Stop,
    ) -> Result<Self> {
        let threads = rayon::current_num_threads();
        machine::require_memory(config.memory_needed(threads), "lower the settings")?;
        let (network, opponents) = (Backend::chosen().network(&weights), opponents::load(config)?);
        let mut state = State::with_weights(weights, config);

        // This untimed stretch spreads the games over their phases, and fills the window.
        let mut positions: Vec<Position> = Vec::new();
        while positions.is_empty() {
            let samples = state.play(config, &*network, &opponents, stop)?.samples;
            positions.extend(samples.iter().map(|sample| sample.position));
        }
        let (mut simulated, mut evaluated) = (0, 0);
        let simulations = rate(duration, || {
            let output = state.play(config, &*network, &opponents, stop)?;
            (simulated, evaluated) =
                (simulated + output.simulations, evaluated + output.evaluations);
            Ok(output.simulations)
        })?;
        let network_positions = rate(duration, || {
            rayon::broadcast(|_| {
                let mut evaluator = network.evaluator();
                for batch in positions.chunks(config.selfplay.batch) {
                    black_box(evaluator.evaluate(batch));
                }
            });
            stop.check().map(|()| (threads * positions.len()) as u64)
        })?;
        let examples = (config.steps_per_iteration() * config.learner.batch) as u64;
        let training_samples =
            rate(duration, || state.learn(config, Vec::new(), stop).map(|_| examples))?;
        // The whole of an iteration but its searches, with as few searched positions as can be.
        let mut bulk = config.clone();
        bulk.one_ply.policy_share = 0.0;
        (bulk.learner.batch, bulk.learner.reuse) =
            (1, ONE_PLY_STEPS / config.positions_per_iteration() as f32);
        let one_ply_positions = rate(duration, || {
            let samples = state.play_one_ply(&bulk, &*state.network(), stop)?;
            state.training.iterations += 1;
            let count = samples.len() as u64;
            state.learn(&bulk, samples, stop).map(|_| count)
        })?;
        let perft_nodes = rate(duration, || {
            let counts =
                rayon::broadcast(|_| perft(Position::start(&config.rules), &config.rules, 7, stop));
            counts.into_iter().map(|counts| Ok(counts?.iter().sum::<u64>())).sum()
        })?;
        let without_network = 1.0 - evaluated as f64 / simulated.max(1) as f64;
        Ok(Self {
            perft_nodes,
            network_positions,
            simulations,
            without_network,
            training_samples,
            one_ply_positions,
        })
    }
}

/// Repeats `work`, which returns how much it did, and gives the amount per second.
fn rate(duration: Duration, mut work: impl FnMut() -> Result<u64>) -> Result<f64> {
    let began = Instant::now();
    let mut done = work()?;
    while began.elapsed() < duration {
        done += work()?;
    }
    Ok(done as f64 / began.elapsed().as_secs_f64())
}
