use std::path::PathBuf;

use super::globals::whole;
use super::{Globals, output};
use crate::Result;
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
    #[arg(long, value_name = "N", default_value = "6", value_parser = whole::<usize>(1, 10_000))]
    examples: usize,
    /// Add the whole agent as WebAssembly, and a page that any static host can serve
    #[arg(long)]
    web: bool,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<()> {
        let (rules, mut model) = globals.model(&self.model)?;
        model
            .caveat(&self.model, &rules)
            .inspect(|caveat| output::note(format_args!("note: {caveat}")));
        model.rules = rules;
        let manifest = export::export(&model, &self.out, self.examples, self.web)?;
        let page =
            if self.web { " So are laohu.js and index.html, for any file server." } else { "" };
        let text = format!(
            "model.onnx, model.safetensors and manifest.json are in {}.{page}",
            self.out.display()
        );
        output::result(globals, &manifest, text)
    }
}
