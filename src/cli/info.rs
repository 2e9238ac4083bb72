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
        let Model { rules, trained_for, training, parent, weights, version } =
            globals.model(&self.model)?.1;
        let (shape, Training { seed, iterations, samples, simulations }) =
            (&weights.shape, &training);
        let (parameters, flops) = (shape.parameters(), shape.flops_per_position());
        let discount = weights.discount;
        let json = json!({
            "version": version, "rules": rules, "trained_for": trained_for, "network": shape, "parameters": parameters,
            "flops_per_position": flops, "discount": output::as_written(discount), "training": training, "parent": parent,
        });
        let exported = if rules == trained_for {
            String::new()
        } else {
            format!(", and exported for {rules}")
        };
        let text = format!(
            "rules     trained for {trained_for}{exported}\n\
             network   {shape}\n\
             discount  {discount} a ply\n\
             size      {parameters} parameters, {flops} flops a position\n\
             training  seed {seed}, {iterations} iterations, {samples} positions, {simulations} simulations\n\
             parent    {}\n\
             format    version {version}",
            parent.as_deref().unwrap_or("none recorded"),
        );
        output::result(globals, &json, text)
    }
}
