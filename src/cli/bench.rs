use std::time::Duration;

use serde_json::json;

use super::{Globals, output};
use crate::engine::agent::ModelSource;
use crate::engine::net::Inference;
use crate::engine::options::Table;
use crate::train::Speeds;
use crate::{Result, Stop};

/// Measure this machine: the rules, the network, self-play and training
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
    /// Self-play and training are the trainer's own, with the recipe's settings.
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        let (mut settings, source) = (Table::default(), ModelSource::new(&self.model));
        if let Some(rules) = source.stored_rules()? {
            rules.write(&mut settings, self.model.clone());
        }
        let config = globals.training(settings)?;
        if let Some(adapter) = config.learner.device.adapter()? {
            output::remark(format_args!("the learner runs on {adapter}"));
        }
        let weights = source.model(&config.rules)?.weights;
        let (inference, simulations) = (Inference::chosen(), config.search.simulations);
        let duration = Duration::from_secs(self.seconds.into());
        let speeds = Speeds::measure(config, &*inference.network(&weights), duration, stop)?;
        let Speeds { nodes, network, selfplay, learned } = speeds;
        let flops = weights.shape.flops_per_position();
        let (path, name, threads) =
            (inference.path(), inference.name(), rayon::current_num_threads());
        let json = json!({
            "perft_nodes_per_second": nodes,
            "network_positions_per_second": network,
            "selfplay_simulations_per_second": selfplay,
            "training_samples_per_second": learned,
            "network_flops_per_position": flops,
            "network": weights.shape,
            "batch": Speeds::BATCH,
            "simulations_per_move": simulations,
            "threads": threads,
            "inference": name,
            "inference_path": path,
        });
        let text = format!(
            "threads: {threads}; inference: {name}; network: {flops} flops a position\n\
             perft      {nodes:>12.0} nodes a second\n\
             network    {network:>12.0} positions a second\n\
             self-play  {selfplay:>12.0} simulations a second\n\
             training   {learned:>12.0} positions a second, played and learned from"
        );
        output::result(globals, &json, text)
    }
}
