//! What `balance` and `sweep` share: their folder, and who runs their units of work.

use std::path::PathBuf;

use super::{Globals, output};
use crate::storage::files::FolderKind;
use crate::studies::units::{EarlierResults, Report, Unit, Work};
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
    pub replay_engines: bool,
}

impl Scheduling {
    pub const fn runs_here(&self) -> bool {
        !self.list_units && !self.assemble
    }

    /// Shows the stored results in place of any work, if the folder is of this kind and of another
    /// recipe. Returns whether it is.
    pub fn show_earlier_results(&self, kind: FolderKind, globals: &Globals) -> Result<bool> {
        let Some(stored) = EarlierResults::of_folder(&self.out, kind)? else { return Ok(false) };
        output::remark(stored.caveat());
        if !self.list_units {
            output::result(globals, &stored.json, stored.text())?;
        }
        Ok(true)
    }

    /// Lists or runs the units, as the flags ask. Returns whether results are to follow.
    pub fn work_through<'a>(
        &self,
        work: &Work,
        units: impl Iterator<Item = &'a Unit>,
        stop: &Stop,
    ) -> Result<bool> {
        work.folder.warnings().iter().for_each(output::warning);
        if self.assemble {
            return Ok(true);
        }
        let status = work.status(units, self.replay_engines);
        if status.iter().any(|(unit, finished)| *finished && unit.has_outside_engine()) {
            output::note(
                "note: earlier games of ugi: players are reused, and laohu cannot see whether those \
                 programs or their models have changed; --replay-engines plays them again",
            );
        }
        if self.list_units {
            return Work::listing(&status).try_for_each(|line| output::line(line?)).map(|()| false);
        }
        let due = status.iter().filter(|(_, finished)| !finished).count();
        output::note(format_args!("{due} of {} units of work remain.", status.len()));
        let bar = output::progress_bar(0, due as u64, "units");
        work.run(&status, stop, || bar.inc(1)).map(|()| true)
    }

    /// Prints the results, whether or not they can be saved.
    pub fn report(&self, work: &Work, results: &impl Report, globals: &Globals) -> Result<()> {
        output::forfeits(&results.provenance().forfeit_reasons);
        let saved = work.save(results);
        saved.iter().flatten().for_each(output::warning);
        output::result(globals, &results.json(), results.text())?;
        saved?;
        output::note(format_args!("\nreport.html and results.csv are in {}.", self.out.display()));
        Ok(())
    }
}
