use serde_json::json;

use super::{Globals, output};
use crate::Result;
use crate::engine::net::{Model, Training};

/// Show a model's rules, shape and training
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laohu info trained --rules three-tigers")]
pub struct Args {
    /// A model file, a run's folder, or `trained`
    model: String,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<()> {
        let Model { rules, trained_for, training, weights, version } =
            globals.model(&self.model)?.1;
        let (shape, Training { seed, iterations, samples, simulations }) =
            (&weights.shape, &training);
        let (parameters, flops) = (shape.parameters(), shape.flops_per_position());
        let json = json!({
            "version": version, "rules": rules, "trained_for": trained_for, "network": shape, "parameters": parameters,
            "flops_per_position": flops, "training": training,
        });
        let exported = if rules == trained_for {
            String::new()
        } else {
            format!(", and exported for {rules}")
        };
        let text = format!(
            "rules     trained for {trained_for}{exported}\n\
             network   {} wide, {} blocks, {parameters} parameters, {flops} flops a position\n\
             training  seed {seed}, {iterations} iterations, {samples} positions, {simulations} simulations\n\
             format    version {version}",
            shape.width, shape.blocks,
        );
        output::result(globals, &json, text)
    }
}
