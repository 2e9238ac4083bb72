use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use serde_json::json;

use super::{Globals, output};
use crate::game::{Position, perft};
use crate::net::{Engine, Inference};
use crate::player::ModelSource;
use crate::train::State;
use crate::{Result, Stop, machine, presets};

/// Measure this machine: the rules, the network, self-play and the learner
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laohu bench --threads 1 --set search.simulations=160")]
pub struct Args {
    /// A model file, a run's folder, or `trained`
    #[arg(long, default_value = "trained")]
    model: String,
    /// The least time to spend on each figure
    #[arg(long, default_value = "2", value_parser = super::globals::whole::<u32>(0, 3600))]
    seconds: u32,
}

impl Args {
    /// Self-play and learning are the trainer's own, with `quick`'s settings.
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        let (mut quick, source) =
            (presets::load(Path::new("quick"))?, ModelSource::new(&self.model));
        if let Some(rules) = source.stored_rules()? {
            rules.write(&mut quick, self.model.clone())?;
        }
        let mut config = globals.training(quick)?;
        let weights = source.load(&config.rules)?.weights;
        config.network = weights.shape.clone();
        let threads = rayon::current_num_threads();
        machine::require_memory(
            config.memory_needed(threads),
            "lower the settings given with --set",
        )?;
        let engine = Engine::fastest(&weights);
        let mut state = State::with_weights(weights, &config);

        // This untimed stretch spreads the games over their phases, and fills the window.
        let mut positions: Vec<Position> = Vec::new();
        while positions.is_empty() {
            positions
                .extend(state.play(&config, stop)?.samples.iter().map(|sample| sample.position));
        }
        let (mut simulations, mut evaluations) = (0, 0);
        let selfplay = self.rate(|| {
            let harvest = state.play(&config, stop)?;
            (simulations, evaluations) =
                (simulations + harvest.simulations, evaluations + harvest.evaluations);
            Ok(harvest.simulations)
        })?;
        let without_network = 1.0 - evaluations as f64 / simulations as f64;
        let network = self.rate(|| {
            rayon::broadcast(|_| {
                let mut evaluator = engine.evaluator();
                positions
                    .chunks(config.selfplay.batch)
                    .for_each(|batch| _ = black_box(evaluator.evaluate(batch)));
            });
            stop.check().map(|()| (threads * positions.len()) as u64)
        })?;
        let examples = (config.steps_per_iteration() * config.learner.batch) as u64;
        let training = self.rate(|| state.learn(&config, stop).map(|_| examples))?;
        let count = |_: rayon::BroadcastContext<'_>| {
            perft(Position::start(&config.rules), &config.rules, 7, stop)
        };
        let nodes = self.rate(|| {
            rayon::broadcast(count).into_iter().map(|counts| Ok(counts?.iter().sum::<u64>())).sum()
        })?;

        let (flops, inference) = (config.network.flops_per_position(), Inference::chosen());
        let (path, name) = (inference.path(), inference.name());
        let json = json!({
            "perft_nodes_per_second": nodes,
            "network_positions_per_second": network,
            "selfplay_simulations_per_second": selfplay,
            "selfplay_share_without_network": without_network,
            "training_samples_per_second": training,
            "network_flops_per_position": flops,
            "network": config.network,
            "batch": config.selfplay.batch,
            "simulations_per_move": config.search.simulations,
            "threads": threads,
            "inference": name,
            "inference_path": path,
        });
        let text = format!(
            "threads: {threads}; inference: {name}; network: {flops} flops a position\n\
             perft      {nodes:>12.0} nodes a second\n\
             network    {network:>12.0} positions a second\n\
             self-play  {selfplay:>12.0} simulations a second, {:.1}% of them answered without the network\n\
             training   {training:>12.0} samples a second",
            100.0 * without_network
        );
        output::result(globals, &json, text)
    }

    /// Repeats `work`, which returns how much it did, and gives the amount per second.
    fn rate(&self, mut work: impl FnMut() -> Result<u64>) -> Result<f64> {
        let began = Instant::now();
        let mut done = work()?;
        while began.elapsed().as_secs() < self.seconds.into() {
            done += work()?;
        }
        Ok(done as f64 / began.elapsed().as_secs_f64())
    }
}
