//! `laohu balance` with no study named.

use std::mem;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use indicatif::HumanDuration;

use super::globals::within;
use super::scheduling::Scheduling;
use super::{Globals, output};
use crate::studies::balance::{Inquiry, Progress, Question};
use crate::{Result, Stop};

#[derive(clap::Args)]
pub struct VerdictFlags {
    /// The time that a verdict may take [default: 4]
    #[arg(long, value_name = "N", conflicts_with = "config", value_parser = within(Question::MINUTES))]
    minutes: Option<f32>,
    /// Other rules, or changes such as must_capture=true, for a verdict on both side by side
    #[arg(long, value_name = "RULES", conflicts_with = "config")]
    compare: Option<String>,
    /// Give the agents' verdict even where an exact one can be had
    #[arg(long, conflicts_with = "config")]
    agents_only: bool,
}

impl VerdictFlags {
    pub fn run(
        &self,
        tables: &[PathBuf],
        scheduling: &Scheduling,
        globals: &Globals,
        stop: &Stop,
    ) -> Result<()> {
        let rules = globals.rules(|| Question::rules_of(tables))?;
        let question = Question {
            rule_sets: Question::rule_sets(rules, self.compare.as_deref())
                .map_err(|error| error.at("--compare"))?,
            minutes: self.minutes.unwrap_or(Question::USUAL_MINUTES),
            seed: globals.seed(),
            tables: tables.into(),
            agents_only: self.agents_only,
        };
        let inquiry = Inquiry::new(question, &scheduling.out)?;
        if scheduling.runs_here() {
            inquiry.work().folder.warnings().iter().for_each(output::warning);
        } else if scheduling.work_through(inquiry.work(), inquiry.units(), stop)? {
            inquiry.units().try_for_each(|unit| inquiry.work().result(unit).map(drop))?;
        } else {
            return Ok(());
        }
        let (bar, told) = (output::time_bar(), Mutex::new(String::new()));
        bar.set_length(1000);
        let verdict = inquiry.answer(stop, &|Progress { step, share_done, time_left }| {
            let left = format!("at most {} left", HumanDuration(time_left));
            if mem::replace(&mut *told.lock().unwrap_or_else(PoisonError::into_inner), step.into())
                != step
            {
                bar.suspend(|| output::note(format_args!("{step} ({left}).")));
            }
            bar.set_position((1e3 * share_done) as u64);
            bar.set_message(left);
        })?;
        bar.finish_and_clear();
        scheduling.report(inquiry.work(), &verdict, globals)
    }
}
