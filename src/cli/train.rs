use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Globals, output};
use crate::engine::options::Table;
use crate::storage::presets;
use crate::{Config, Metrics, Result, Stop, Trainer};

/// Train an agent by self-play; the same command again resumes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  laohu train quick --out runs/quick --set train.iterations=60
  laohu train quick finetune --out runs/both")]
pub struct Args {
    /// A built-in config (see `laohu config`), or a TOML or JSON file. Several are stages, each of
    /// which starts from the model of the one before
    #[arg(required = true, value_name = "CONFIG")]
    configs: Vec<PathBuf>,
    /// The run's folder. With several configs it holds stage-1, stage-2 and so on
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        let stages: Vec<Table> =
            self.configs.iter().map(|name| presets::load(name)).collect::<Result<_>>()?;
        // A fault in a later stage is refused before any time goes into the first.
        for stage in &stages {
            globals.training(stage.clone())?;
        }
        for (index, stage) in stages.iter().enumerate() {
            let folder = self.folder_of(index);
            let config = match index.checked_sub(1) {
                Some(before) => globals.training_on(stage.clone(), &self.folder_of(before))?,
                None => globals.training(stage.clone())?,
            };
            let is_last = index + 1 == stages.len();
            let mut trainer = Trainer::open(config.clone(), &folder)?;
            trainer.warnings().iter().for_each(output::warning);
            if !trainer.is_finished() {
                iterate(&mut trainer, &config, stop)?;
            } else if is_last {
                output::note(format_args!(
                    "This run is already finished. To extend it, add --set train.iterations={}.",
                    2 * trainer.history().len()
                ));
            }
            if is_last || !trainer.is_finished() {
                return summarise(&trainer, &config, &folder, globals);
            }
            output::note(format_args!("Stage {} is finished.\n", index + 1));
        }
        Ok(())
    }

    fn folder_of(&self, stage: usize) -> PathBuf {
        match self.configs.len() {
            1 => self.out.clone(),
            _ => self.out.join(format!("stage-{}", stage + 1)),
        }
    }
}

fn summarise(trainer: &Trainer, config: &Config, folder: &Path, globals: &Globals) -> Result<()> {
    let (history, out) = (trainer.history(), folder.display());
    let Some(last) = history.last() else { return Ok(()) };
    let seconds: f64 = history.iter().map(|metrics| metrics.timing.seconds).sum();
    let Metrics { iteration, samples, simulations, evaluation, balanced, .. } = last;
    let mut text = format!(
        "\n{iteration} iterations and {samples} positions in {seconds:.0} seconds. \
         The models and report.html are in {out}."
    );
    for (start, evaluation) in [("the real start", evaluation), ("balanced openings", balanced)] {
        let Some(evaluation) = evaluation else { continue };
        let opponent = match config.evaluation.opponent.as_str() {
            "heuristic" => "the baseline (heuristic)",
            other => other,
        };
        let verdict = evaluation.pairs.sentence("The agent", opponent);
        text += &format!(
            "\n\nFrom {start}:\n{}\n{verdict}\n{}",
            evaluation.table(),
            evaluation.pairs.elo()
        );
    }
    let json = json!({
        "iterations": iteration, "samples": samples, "simulations": simulations, "seconds": seconds,
        "finished": trainer.is_finished(), "evaluation": evaluation, "balanced": balanced,
        "verdict": evaluation.as_ref().map(|evaluation| evaluation.verdict),
    });
    output::result(globals, &json, text)
}

/// Prints the first iteration and those that are measured. The bar shows the rest.
fn iterate(trainer: &mut Trainer, config: &Config, stop: &Stop) -> Result<()> {
    let (done, mut warned) = (trainer.history().len(), trainer.warnings().len());
    let verb =
        if done == 0 { "Training".into() } else { format!("Resuming after iteration {done},") };
    output::note(format_args!(
        "{verb} under {}; scores are against {}.",
        config.rules, config.evaluation.opponent
    ));
    output::note(Metrics::HEADINGS);
    let bar = output::progress_bar(done as u64, config.train.iterations.into(), "iterations");
    while let Some(metrics) = trainer.step(stop)? {
        let is_first = metrics.iteration as usize == done + 1;
        if is_first
            || metrics.evaluation.is_some()
            || metrics.iteration.is_multiple_of(config.evaluation.every)
        {
            bar.suspend(|| output::note(metrics));
        }
        bar.set_message(format!("iterations, {} positions", metrics.samples));
        bar.inc(1);
        bar.suspend(|| trainer.warnings()[warned..].iter().for_each(output::warning));
        warned = trainer.warnings().len();
    }
    if !trainer.is_finished() {
        bar.suspend(|| output::note("Stopped at train.minutes; the same command resumes."));
    }
    Ok(())
}
