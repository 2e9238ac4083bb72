use std::path::PathBuf;

use serde_json::json;

use super::{Globals, output};
use crate::storage::files::Folder;
use crate::studies::units::Unit;
use crate::{Result, Stop};

/// Run one of a study's or a sweep's units of work, as a cluster's workers do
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
        unit.run(&Folder::shared(&self.dir).map_err(|error| error.at("--dir"))?, stop)?;
        let json = json!({"id": unit.id, "outputs": unit.outputs});
        output::result(globals, &json, unit.outputs.join("\n"))
    }
}
