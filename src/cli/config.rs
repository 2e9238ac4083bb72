use serde_json::json;

use super::{Globals, output};
use crate::{Error, Result, presets};

/// Print a built-in config, to copy and edit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laohu config quick > mine.toml")]
pub struct Args {
    /// Which one; leave it out to list them
    name: Option<String>,
}

impl Args {
    pub fn run(self, globals: &Globals) -> Result<()> {
        let Some(name) = self.name else {
            let summary = |text: &'static str| {
                text.lines().next().unwrap_or_default().trim_start_matches("# ")
            };
            let lines: Vec<_> =
                presets::all().map(|(name, text)| format!("{name:<18}{}", summary(text))).collect();
            let names: Vec<_> = presets::all().map(|(name, _)| name).collect();
            return output::result(globals, &json!({"configs": names}), lines.join("\n"));
        };
        let text = presets::text(&name)?;
        let keys: toml::Table =
            text.parse().map_err(|cause| Error::Failure(format!("{name}: {cause}")))?;
        output::result(globals, &keys, text.trim_end())
    }
}
