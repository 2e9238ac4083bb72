use std::path::PathBuf;

use super::scheduling::Scheduling;
use super::sweep::SweepFlags;
use super::verdict::VerdictFlags;
use super::{Globals, output};
use crate::engine::error::require;
use crate::storage::files::FolderKind;
use crate::storage::presets;
use crate::studies::balance::{self, InPlies, Plan, Results};
use crate::studies::sweep::Sweep;
use crate::{Result, Stop};

/// Say who has the advantage under some rules, or run a study; the same command again resumes
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  laohu balance --rules two-tigers,children=13 --out studies/thirteen\n  laohu balance --compare must_capture=true --out studies/must\n  laohu balance handicap --out studies/handicap\n  laohu balance fair --out studies/fair"
)]
pub struct Args {
    /// A built-in study (balance, fair, handicap, guesses, variants), or a TOML or JSON file. With
    /// none, it gives the verdict on --rules
    config: Option<PathBuf>,
    #[command(flatten)]
    scheduling: Scheduling,
    /// Solved tables, to show the exact result beside the measured one; repeatable
    #[arg(long, value_name = "DIR")]
    tables: Vec<PathBuf>,
    #[command(flatten)]
    verdict: VerdictFlags,
    #[command(
        flatten,
        next_help_heading = "Options that make it a sweep, for schedulers that call only this command"
    )]
    sweep: SweepFlags,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        if self.scheduling.show_earlier_results(FolderKind::STUDY, globals)? {
            return Ok(());
        }
        let Some(name) = &self.config else {
            require!(!self.sweep.are_given(), "a sweep needs a config; name one, such as quick");
            return self.verdict.run(&self.tables, &self.scheduling, globals, stop);
        };
        let (config, scheduling) = (presets::load(name)?, &self.scheduling);
        if Sweep::is_in(&config) || self.sweep.are_given() {
            return self.sweep.run(name, config, scheduling, globals, stop);
        }
        let study = globals.study(config)?;
        output::unused_keys(&study.unused_keys());
        let (plan, results) = if study.is_search() {
            require!(
                scheduling.runs_here() && self.tables.is_empty(),
                "a search for fair rules picks its games as it goes, so it has no list of units and \
                 takes no tables; leave out --list-units, --assemble and --tables"
            );
            let (plan, results) = balance::search_for_fair_rules(
                &study,
                &scheduling.out,
                scheduling.replay_engines,
                stop,
                output::note,
            )?;
            note_caveats(&plan);
            plan.work.folder.warnings().iter().for_each(output::warning);
            (plan, results)
        } else {
            let solved = Results::solve_starts(&study, &self.tables)?;
            let in_plies = InPlies::gather(&study, &self.tables)?;
            let plan = Plan::new(study, &scheduling.out)?;
            note_caveats(&plan);
            if !scheduling.work_through(&plan.work, plan.units(), stop)? {
                return Ok(());
            }
            let mut results = Results::gather(&plan, solved)?;
            results.in_plies = in_plies;
            (plan, results)
        };
        scheduling.report(&plan.work, &results, globals)
    }
}

fn note_caveats(plan: &Plan) {
    plan.caveats().iter().for_each(output::remark);
}
