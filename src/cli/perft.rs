use itertools::Itertools;
use serde_json::json;

use super::globals::whole;
use super::{Globals, output};
use crate::engine::game::{Position, perft};
use crate::{Result, Stop};

/// Count the move sequences of each length
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laohu perft 6 --rules three-tigers")]
pub struct Args {
    /// The longest sequences to count
    #[arg(value_parser = whole::<usize>(0, 64))]
    depth: usize,
    /// Where to count from [default: the start]
    #[arg(long)]
    position: Option<String>,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        let rules = globals.rules(|| Ok(None))?;
        let given = self.position.map(|text| Position::parse(&text, &rules)).transpose()?;
        let position = given.unwrap_or(Position::start(&rules));
        let counts = perft(position, &rules, self.depth, stop)?;
        let mut lines =
            counts.iter().zip(1..).map(|(count, depth)| format!("depth {depth}: {count}"));
        output::result(globals, &json!({"counts": counts}), lines.join("\n"))
    }
}
