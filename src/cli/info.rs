use serde_json::json;

use super::{Globals, output};
use crate::Result;
use crate::engine::net::{Model, Training, ValueScale};

/// Show a model's rules, shape and training
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laohu info trained --rules three-tigers")]
pub struct Args {
    /// A model file, a run's folder, or `trained`
    model: String,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<()> {
        let model = globals.model(&self.model)?.1;
        let Model { rules, trained_for, varied, training, parent, weights, version } = &model;
        let (shape, Training { seed, iterations, samples, searched_samples, simulations }) =
            (&weights.shape, &training);
        let (parameters, flops) = (shape.parameters(), shape.flops_per_position());
        let (ValueScale { discount, capture_cost, calibration }, coverage) =
            (weights.scale, model.coverage());
        let json = json!({
            "version": version, "rules": rules, "trained_for": trained_for, "varied": varied, "network": shape, "parameters": parameters,
            "flops_per_position": flops, "discount": output::as_written(discount), "capture_cost": output::as_written(capture_cost),
            "calibration": calibration, "training": training, "parent": parent,
        });
        let exported = if rules == trained_for {
            String::new()
        } else {
            format!(", and exported for {rules}")
        };
        let text = format!(
            "rules     trained for {coverage}{exported}\n\
             network   {shape}\n\
             discount  {discount} a ply, and each eaten child costs {capture_cost}\n\
             size      {parameters} parameters, {flops} flops a position\n\
             training  seed {seed}, {iterations} iterations, {samples} positions, {searched_samples} of them searched, {simulations} simulations\n\
             parent    {}\n\
             format    version {version}",
            parent.as_deref().unwrap_or("none"),
        );
        output::result(globals, &json, text)
    }
}
