use std::path::PathBuf;

use itertools::Itertools;
use serde_json::json;

use super::{Globals, output};
use crate::Result;
use crate::engine::error::failure;
use crate::storage::presets;
use crate::studies::balance::Study;
use crate::studies::sweep::Sweep;

/// Print a built-in config to copy and edit, or check a file and print all that it comes to
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laohu config quick > mine.toml")]
pub struct Args {
    /// A built-in config or a file; leave it out to list the built-in ones
    name: Option<PathBuf>,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<()> {
        let Some(name) = self.name else { return list(globals) };
        let config = presets::load(&name)?;
        output::unused_keys(&config.unused_keys);
        let text = match presets::text(&name.to_string_lossy()) {
            Ok(commented) if !globals.changes_config() => commented.to_owned(),
            _ if Sweep::is_in(&config) => {
                Sweep::read(&globals.applied(config, "train.seed")?)?.to_toml()?
            }
            _ if Study::is_in(&config) => globals.study(config)?.to_toml()?,
            _ => {
                let (mut config, mut warnings) = (globals.training(config)?, Vec::new());
                config.resolve(&mut warnings)?;
                warnings.iter().for_each(output::warning);
                config.to_toml()?
            }
        };
        let keys: toml::Table = text.parse().map_err(|cause| failure!("{cause}"))?;
        output::result(globals, &keys, text.trim_end())
    }
}

fn list(globals: &Globals) -> Result<()> {
    let width = presets::all().map(|(name, _)| name.len()).max().unwrap_or(0);
    let about =
        |text: &'static str| text.lines().next().unwrap_or_default().trim_start_matches("# ");
    let mut lines = presets::all().map(|(name, text)| format!("{name:<width$}  {}", about(text)));
    let names = presets::all().map(|(name, _)| name).collect_vec();
    output::result(globals, &json!({"configs": names}), lines.join("\n"))
}
