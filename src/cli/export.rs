use std::path::PathBuf;

use super::globals::whole;
use super::{Globals, output};
use crate::Result;
use crate::engine::agent::ModelSource;
use crate::export;

/// Write a model as ONNX and safetensors, with a manifest that explains how to use it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laohu export trained --rules three-tigers --out exported")]
pub struct Args {
    /// A model file, a run's folder, or `trained`
    model: String,
    /// The folder for model.onnx, model.safetensors and manifest.json
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many positions the manifest gives, with the outputs that they must produce
    #[arg(long, value_name = "N", default_value = "6", value_parser = whole::<usize>(1, export::MAX_EXAMPLES as u64))]
    examples: usize,
    /// Add the whole agent as WebAssembly, and the game as a page: play.html needs no other file
    #[arg(long)]
    web: bool,
    /// Overwrite files of an earlier export that were edited since
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<()> {
        let (rules, mut model) = globals.model(&self.model)?;
        model.coverage().caveat(&self.model, &rules).into_iter().for_each(output::remark);
        model.rules = rules;
        let options = export::Options {
            examples: self.examples,
            for_web: self.web,
            is_shipped: ModelSource::new(&self.model) == ModelSource::Trained,
            is_forced: self.force,
        };
        let (manifest, warnings) = export::export(&model, &self.out, &options)?;
        warnings.iter().for_each(output::warning);
        let page = if self.web {
            " So are laohu.js, and play.html, which is the whole game in one file."
        } else {
            ""
        };
        let text = format!(
            "model.onnx, model.safetensors and manifest.json are in {}.{page}",
            self.out.display()
        );
        output::result(globals, &manifest, text)
    }
}
