use std::path::PathBuf;
use std::time::Instant;

use serde_json::json;

use super::{Globals, output};
use crate::{Config, Metrics, Result, Stop, Trainer, presets};

/// Train an agent by self-play; the same command again resumes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laohu train quick --out runs/quick --set train.iterations=60")]
pub struct Args {
    /// A built-in config (see `laohu config`), or a TOML or JSON file
    config: PathBuf,
    /// The run's folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        let config = globals.training(presets::load(&self.config)?)?;
        let mut trainer = Trainer::open(config.clone(), &self.out)?;
        trainer
            .warnings()
            .iter()
            .for_each(|warning| output::note(format_args!("warning: {warning}")));
        if !trainer.is_finished() {
            iterate(&mut trainer, &config, stop)?;
        }
        self.summarise(&trainer, &config, globals)
    }

    fn summarise(&self, trainer: &Trainer, config: &Config, globals: &Globals) -> Result<()> {
        let (history, out) = (trainer.history(), self.out.display());
        let Some(last) = history.last() else { return Ok(()) };
        let seconds: f64 = history.iter().map(|metrics| metrics.timing.seconds).sum();
        let Metrics { iteration, samples, simulations, evaluation, .. } = last;
        let mut text =
            format!("\n{iteration} iterations and {samples} positions in {seconds:.0} seconds.\n");
        if let Some(evaluation) = evaluation {
            text += &format!("The agent against {}:\n{evaluation}\n", config.evaluation.opponent);
        }
        text += &format!("The models and report.html are in {out}.");
        let json = json!({
            "iterations": iteration, "samples": samples, "simulations": simulations, "seconds": seconds,
            "finished": trainer.is_finished(), "evaluation": evaluation,
        });
        output::result(globals, &json, text)
    }
}

/// Runs until the end, or until another iteration would pass `train.minutes`.
fn iterate(trainer: &mut Trainer, config: &Config, stop: &Stop) -> Result<()> {
    let (began, done) = (Instant::now(), trainer.history().len());
    let verb =
        if done == 0 { "Training".into() } else { format!("Resuming after iteration {done},") };
    output::note(format_args!(
        "{verb} under {}; scores are against {}.",
        config.rules, config.evaluation.opponent
    ));
    output::note(Metrics::HEADINGS);
    let bar = output::progress_bar(done as u64, config.train.iterations.into(), "iterations");
    let minutes = config.train.minutes;
    while let Some(metrics) = trainer.step(stop)? {
        bar.suspend(|| output::note(metrics));
        bar.inc(1);
        let next_ends = began.elapsed().as_secs_f64() + metrics.timing.seconds;
        if minutes > 0.0 && next_ends > 60.0 * f64::from(minutes) && !trainer.is_finished() {
            bar.suspend(|| output::note("Stopped at train.minutes; the same command resumes."));
            break;
        }
    }
    Ok(())
}
