use std::path::PathBuf;

use serde_json::json;

use super::{Globals, output};
use crate::balance::Unit;
use crate::error::require;
use crate::{Result, Stop};

/// Run one of a study's units of work, as a cluster's workers do
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  laohu balance balance --out study --list-units | head -1 | laohu unit - --dir study/units"
)]
pub struct Args {
    /// One line of `laohu balance --list-units`; - for standard input
    description: PathBuf,
    /// The folder that holds its inputs, and gets its outputs
    #[arg(long, value_name = "DIR")]
    dir: PathBuf,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        let unit = Unit::load(&self.description)?;
        require!(self.dir.is_dir(), "--dir: {} is no folder", self.dir.display());
        for input in &unit.inputs {
            require!(
                self.dir.join(input).exists(),
                "{} needs its input {input} in {}",
                unit.id,
                self.dir.display()
            );
        }
        unit.run(&self.dir, stop)?;
        output::result(
            globals,
            &json!({"id": unit.id, "outputs": unit.outputs}),
            unit.outputs.join("\n"),
        )
    }
}
