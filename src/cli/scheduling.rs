//! What `balance` and `sweep` share: their folder, and who runs their units of work.

use std::fmt::Display;
use std::path::PathBuf;

use super::{Globals, output};
use crate::studies::units::{Unit, Work};
use crate::{Result, Stop};

#[derive(clap::Args)]
pub struct Scheduling {
    /// The folder for the units of work and the results
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Run nothing, but list the units of work as JSON lines, for `laohu unit`
    #[arg(long, conflicts_with = "assemble")]
    list_units: bool,
    /// Run nothing, but make the report from units that are finished
    #[arg(long)]
    assemble: bool,
    /// Play the games of ugi: players again, as after changing the program or its model
    #[arg(long, conflicts_with = "assemble")]
    replay_engines: bool,
}

impl Scheduling {
    pub const fn runs_here(&self) -> bool {
        !self.list_units && !self.assemble
    }

    /// Lists or runs the units, as the flags ask. Returns whether results are to follow.
    pub fn work_through<'a>(
        &self,
        work: &Work,
        units: impl Iterator<Item = &'a Unit>,
        stop: &Stop,
    ) -> Result<bool> {
        if self.assemble {
            return Ok(true);
        }
        let mut status = work.status(units);
        let mut kept =
            status.iter_mut().filter(|(unit, finished)| *finished && unit.has_outside_engine());
        if self.replay_engines {
            kept.for_each(|(_, finished)| *finished = false);
        } else if kept.next().is_some() {
            output::note(
                "note: earlier games of ugi: players are reused, and laohu cannot see whether those \
                 programs or their models have changed; --replay-engines plays them again",
            );
        }
        if self.list_units {
            return Work::listing(&status).try_for_each(|line| output::line(line?)).map(|()| false);
        }
        let due: Vec<&Unit> =
            status.iter().filter(|(_, finished)| !finished).map(|&(unit, _)| unit).collect();
        output::note(format_args!("{} of {} units of work remain.", due.len(), status.len()));
        let bar = output::progress_bar(0, due.len() as u64, "units");
        work.run(&due, stop, || bar.inc(1)).map(|()| true)
    }

    /// Prints the results, whether or not they could be `saved`.
    pub fn report(
        &self,
        globals: &Globals,
        json: &serde_json::Value,
        text: impl Display,
        saved: Result<Vec<String>>,
    ) -> Result<()> {
        saved.iter().flatten().for_each(output::warning);
        output::result(globals, json, text)?;
        saved?;
        output::note(format_args!("\nreport.html and results.csv are in {}.", self.out.display()));
        Ok(())
    }
}
