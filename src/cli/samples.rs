use std::path::PathBuf;

use serde_json::json;

use super::{Globals, output};
use crate::train::write_samples;
use crate::{Result, Stop};

/// Write a run's self-play data for numpy and PyTorch
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laohu samples runs/quick --out samples.npz")]
pub struct Args {
    /// A run's folder
    run: PathBuf,
    /// The file for the arrays board, tigers_to_move, policy and value; - for standard output
    #[arg(long, value_name = "FILE.npz")]
    out: PathBuf,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        let mut warnings = Vec::new();
        let count = write_samples(&self.run, &self.out, &mut warnings, stop);
        warnings.iter().for_each(output::warning);
        let count = count?;
        let text = format!("{count} samples are in {}.", self.out.display());
        output::result_beside(&self.out, globals, &json!({"samples": count}), text)
    }
}
