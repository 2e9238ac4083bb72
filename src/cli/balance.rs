use std::path::PathBuf;

use serde_json::json;

use super::{Globals, output};
use crate::balance::{Plan, Results, Unit, findings};
use crate::error::require;
use crate::game::{Position, Rules};
use crate::solve::{Tables, Verdict};
use crate::{Result, Stop, presets};

/// Compare the tigers' and the children's chances; the same command again resumes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laohu balance handicap --out studies/handicap")]
pub struct Args {
    /// A built-in study (balance, handicap, variants), or a TOML or JSON file
    config: PathBuf,
    /// The study's folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Solved tables, to show the exact result beside the measured one; repeatable
    #[arg(long, value_name = "DIR")]
    tables: Vec<PathBuf>,
    /// Run nothing, but list the units of work as JSON lines, for `laohu unit`
    #[arg(long, conflicts_with = "assemble")]
    list_units: bool,
    /// Run nothing, but make the report from units that are finished
    #[arg(long)]
    assemble: bool,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        let study = globals.study(presets::load(&self.config)?)?;
        let solved = self.solved(&study.rules())?;
        let plan = Plan::new(study, &self.out)?;
        plan.caveats.iter().for_each(|caveat| output::note(format_args!("note: {caveat}")));
        if self.list_units {
            return list(&plan);
        }
        if !self.assemble {
            let units = plan.units();
            let due: Vec<&Unit> =
                units.iter().filter(|(_, finished)| !finished).map(|&(unit, _)| unit).collect();
            output::note(format_args!("{} of {} units of work remain.", due.len(), units.len()));
            let bar = output::progress_bar(0, due.len() as u64, "units");
            plan.run(&due, stop, || bar.inc(1))?;
        }
        let results = Results::gather(&plan, solved)?;
        results.save(&plan)?;
        let text = format!(
            "{results}{}\n\nreport.html and results.csv are in {}.",
            findings(&results).join("\n\n"),
            self.out.display()
        );
        output::result(globals, &results.json(), text)
    }

    /// The start's result under each rule set that some tables serve.
    fn solved(&self, rule_sets: &[Rules]) -> Result<Vec<Option<Verdict>>> {
        let mut verdicts = vec![None; rule_sets.len()];
        for folder in &self.tables {
            let stored = Tables::stored_rules(folder)?;
            let served: Vec<_> = rule_sets
                .iter()
                .zip(&mut verdicts)
                .filter(|(rules, _)| Tables::serve(&stored, rules))
                .collect();
            require!(
                !served.is_empty(),
                "{} was solved for {stored}, which serves none of the study's rule sets",
                folder.display()
            );
            for (rules, verdict) in served {
                *verdict = Some(Tables::open(folder, rules)?.verdict(&Position::start(rules))?);
            }
        }
        Ok(verdicts)
    }
}

fn list(plan: &Plan) -> Result<()> {
    let units = plan.units();
    let agents: Vec<&Unit> =
        units.iter().map(|&(unit, _)| unit).filter(|unit| unit.trains()).collect();
    units.iter().try_for_each(|(unit, finished)| {
        let needs = agents.iter().filter(|agent| unit.inputs.contains(&agent.outputs[0]));
        let mut line = json!(unit);
        (line["needs"], line["finished"]) =
            (needs.map(|agent| agent.id.as_str()).collect(), json!(finished));
        output::line(line)
    })
}
