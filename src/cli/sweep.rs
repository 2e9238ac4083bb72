use std::path::{Path, PathBuf};

use super::globals::whole;
use super::scheduling::Scheduling;
use super::{Globals, output};
use crate::engine::options::{RawValue, Table};
use crate::storage::files::FolderKind;
use crate::storage::presets;
use crate::studies::sweep::{Sweep, SweepPlan, SweepResults};
use crate::{Result, Stop};

/// Compare training settings over seeds; the same command again resumes
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  laohu sweep quick --vary network.width=64,128 --seeds 3 --out sweeps/width"
)]
pub struct Args {
    /// A built-in config (see `laohu config`), or a TOML or JSON file
    config: PathBuf,
    #[command(flatten)]
    flags: SweepFlags,
    #[command(flatten)]
    scheduling: Scheduling,
}

#[derive(clap::Args)]
pub struct SweepFlags {
    /// Train with each of these values of a config key; repeats and multiplies out
    #[arg(long, value_name = "SECTION.KEY=A,B")]
    vary: Vec<String>,
    /// The runs of each setting [default: 3, or the config's]
    #[arg(long, value_name = "N", value_parser = whole::<u64>(1, 100))]
    seeds: Option<u64>,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        self.flags.run(&self.config, presets::load(&self.config)?, &self.scheduling, globals, stop)
    }
}

impl SweepFlags {
    pub fn are_given(&self) -> bool {
        !self.vary.is_empty() || self.seeds.is_some()
    }

    pub fn run(
        &self,
        name: &Path,
        config: Table,
        scheduling: &Scheduling,
        globals: &Globals,
        stop: &Stop,
    ) -> Result<()> {
        if scheduling.show_earlier_results(FolderKind::SWEEP, globals)? {
            return Ok(());
        }
        let mut config = globals.applied(config, "train.seed")?;
        if !self.vary.is_empty() {
            let list = RawValue::List(self.vary.iter().cloned().map(RawValue::Scalar).collect());
            config.set_in("sweep", "vary", list, "--vary".into())?;
        }
        if let Some(seeds) = self.seeds {
            let seeds = RawValue::Scalar(seeds.to_string());
            config.set_in("sweep", "seeds", seeds, "--seeds".into())?;
        }
        let sweep = Sweep::read(&config)?;
        output::unused_keys(&sweep.unused_keys());
        let plan = SweepPlan::new(sweep, &scheduling.out)?;
        if !scheduling.work_through(&plan.work, plan.units(), stop)? {
            return Ok(());
        }
        scheduling.report(&plan.work, &SweepResults::gather(&plan, name)?, globals)
    }
}
