use std::mem;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use indicatif::HumanDuration;

use super::scheduling::Scheduling;
use super::sweep::SweepFlags;
use super::{Globals, output};
use crate::arena::rule_choice;
use crate::engine::error::require;
use crate::engine::options::{Allowed, RawValue};
use crate::solve::Tables;
use crate::storage::presets;
use crate::studies::balance::{self, InPlies, Inquiry, Plan, Progress, Question, Results, Study};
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
    /// The time that a verdict may take [default: 4]
    #[arg(long, value_name = "N", conflicts_with = "config", value_parser = minutes)]
    minutes: Option<f32>,
    /// Other rules, or changes such as must_capture=true, for a verdict on both side by side
    #[arg(long, value_name = "RULES", conflicts_with = "config")]
    compare: Option<String>,
    /// Give the agents' verdict even where an exact one can be had
    #[arg(long, conflicts_with = "config")]
    agents_only: bool,
    #[command(
        flatten,
        next_help_heading = "Options that make it a sweep, for schedulers that call only this command"
    )]
    sweep: SweepFlags,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        let Some(name) = &self.config else { return self.verdict(globals, stop) };
        let (config, scheduling) = (presets::load(name)?, &self.scheduling);
        if Sweep::is_in(&config) || self.sweep.are_given() {
            return self.sweep.run(name, config, scheduling, globals, stop);
        }
        let study = globals.study(config)?;
        output::retired_keys(&study.retired_keys());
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

    fn verdict(&self, globals: &Globals, stop: &Stop) -> Result<()> {
        require!(!self.sweep.are_given(), "a sweep needs a config; name one, such as quick");
        let rules = globals
            .rules(|| self.tables.first().map(|folder| Tables::stored_rules(folder)).transpose())?;
        let other = self
            .compare
            .as_ref()
            .map(|name| rule_choice::beside(&rules, name, Study::require_known));
        let question = Question {
            rule_sets: [rules]
                .into_iter()
                .chain(other.transpose().map_err(|error| error.at("--compare"))?)
                .collect(),
            minutes: self.minutes.unwrap_or(Question::USUAL_MINUTES),
            seed: globals.seed(),
            tables: self.tables.clone(),
            agents_only: self.agents_only,
        };
        let (inquiry, scheduling) =
            (Inquiry::new(question, &self.scheduling.out)?, &self.scheduling);
        if scheduling.runs_here() {
            inquiry.work().folder.warnings().iter().for_each(output::warning);
        } else if scheduling.work_through(inquiry.work(), inquiry.units(), stop)? {
            inquiry.units().try_for_each(|unit| inquiry.work().receipt(unit).map(drop))?;
        } else {
            return Ok(());
        }
        let (bar, told) = (output::time_bar(), Mutex::new(String::new()));
        bar.set_length(1000);
        let verdict = inquiry.answer(stop, &|Progress { step, share_done, time_left }| {
            let left = format!("about {} left", HumanDuration(time_left));
            if mem::replace(&mut *told.lock().unwrap_or_else(PoisonError::into_inner), step.into())
                != step
            {
                bar.suspend(|| output::note(format_args!("{step} ({left} in all).")));
            }
            bar.set_position((1e3 * share_done) as u64);
            bar.set_message(left);
        })?;
        bar.finish_and_clear();
        scheduling.report(inquiry.work(), &verdict, globals)
    }
}

fn minutes(text: &str) -> Result<f32, String> {
    let allowed = Question::MINUTES;
    allowed
        .read(&RawValue::Scalar(text.into()))
        .ok_or_else(|| format!("must be {}", allowed.describe()))
}

fn note_caveats(plan: &Plan) {
    plan.caveats.iter().for_each(output::remark);
}
