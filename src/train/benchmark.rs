//! How fast this machine runs the rules, a network, its search and the trainer.

use std::hint::black_box;
use std::time::{Duration, Instant};

use super::Config;
use super::selfplay::SelfPlay;
use super::selfplay::priorities::Priorities;
use super::state::State;
use crate::engine::game::{Position, perft};
use crate::engine::net::Network;
use crate::{Result, Stop};

/// Each rate is for a second, on all threads.
pub struct Speeds {
    /// Of perft.
    pub nodes: f64,
    /// The positions that the network values.
    pub network: f64,
    /// The simulations of self-play.
    pub selfplay: f64,
    /// The positions that the whole trainer plays and learns from, on the config's own network.
    pub learned: f64,
}

impl Speeds {
    /// The positions in each call to the network.
    pub const BATCH: usize = 64;

    /// Each figure takes at least `duration`.
    pub fn measure(
        mut config: Config,
        network: &dyn Network,
        duration: Duration,
        stop: &Stop,
    ) -> Result<Self> {
        let threads = rayon::current_num_threads();
        config.require_memory(threads)?;
        let opponents = &config.training_opponents()?;
        let mut state = State::new(config.resolve(&mut Vec::new())?, config.train.seed);
        let learned = rate(duration, || {
            let before = state.training.samples;
            Ok(state.iterate(&config, opponents, stop)?.samples - before)
        })?;

        config.search.share = 1.0;
        config.train.vary.clear();
        config.search.lookahead &= network.is_cheap();
        let (scale, priorities) = (network.value_scale(), &Priorities::default());
        let games =
            SelfPlay { config: &config, network, scale, opponents, priorities, batch_size: 1 };
        let (mut round, mut positions, mut simulated) = (0, Vec::new(), 0);
        let selfplay = rate(duration, || {
            let rounds = rayon::broadcast(|thread| games.play(round + thread.index() as u64, stop));
            let before = simulated;
            for rollouts in rounds {
                let rollouts = rollouts?;
                positions = rollouts.samples.iter().map(|sample| sample.position).collect();
                (round, simulated) = (round + 1, simulated + rollouts.simulations);
            }
            Ok(simulated - before)
        })?;
        let network_positions = rate(duration, || {
            rayon::broadcast(|_| {
                let mut evaluator = network.evaluator();
                for batch in positions.chunks(Self::BATCH) {
                    black_box(evaluator.evaluate(batch, &config.rules));
                }
            });
            stop.check().map(|()| (threads * positions.len()) as u64)
        })?;
        let nodes = rate(duration, || {
            let counts =
                rayon::broadcast(|_| perft(Position::start(&config.rules), &config.rules, 7, stop));
            counts.into_iter().map(|counts| Ok(counts?.iter().sum::<u64>())).sum()
        })?;
        Ok(Self { nodes, network: network_positions, selfplay, learned })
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
