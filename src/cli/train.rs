use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::HumanDuration;
use serde_json::json;

use super::{Globals, output};
use crate::engine::text::{abbreviated, count_of};
use crate::storage::presets;
use crate::{Config, Metrics, Result, Stop, Trainer};

/// Train an agent by self-play; the same command again resumes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  laohu train --out runs/first
  laohu train --rules two-tigers,children=12 --minutes 5 --out runs/twelve")]
pub struct Args {
    /// A built-in config (see `laohu config`), or a TOML or JSON file [default: the recipe]
    config: Option<PathBuf>,
    /// The run's folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The whole run's time, matches included. More extends a run [default: 2, or the config's]
    #[arg(long, value_name = "N")]
    minutes: Option<String>,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        let config = self.config.as_deref().map(presets::load).transpose()?.unwrap_or_default();
        let mut config = globals.applied(config, "train.seed")?;
        if let Some(minutes) = self.minutes {
            Config::assign(&mut config, &format!("train.minutes={minutes}"), "--minutes".into())?;
        }
        let mut trainer = Trainer::open(Config::read(&config)?, &self.out)?;
        trainer.notes().into_iter().for_each(output::remark);
        trainer.warnings().iter().for_each(output::warning);
        if trainer.is_finished() {
            let more = match trainer.config().train.iterations {
                Some(_) => format!("--set train.iterations={}", 2 * trainer.history().len()),
                None => format!("--minutes {}", (seconds_of(&trainer) / 30.0).ceil()),
            };
            output::note(format_args!("This run is already finished. To extend it, add {more}."));
        } else {
            iterate(&mut trainer, stop)?;
        }
        summarise(&trainer, &self.out, globals)
    }
}

fn seconds_of(trainer: &Trainer) -> f64 {
    trainer.history().iter().map(|metrics| metrics.timing.seconds).sum()
}

fn summarise(trainer: &Trainer, folder: &Path, globals: &Globals) -> Result<()> {
    let (history, out) = (trainer.history(), folder.display());
    let Some(last) = history.last() else { return Ok(()) };
    let (config, seconds) = (trainer.config(), seconds_of(trainer));
    let match_seconds: f64 = history.iter().map(|metrics| metrics.timing.match_seconds).sum();
    let Metrics { iteration, samples, searched_samples, simulations, evaluation, balanced, .. } =
        last;
    let mut text = format!(
        "\nIt played {} positions in {}. The models and report.html are in {out}.",
        abbreviated(*samples),
        count_of(seconds.round(), "second")
    );
    let opponent = config.opponent_in_words();
    let closing = [("the real start", evaluation), ("balanced openings", balanced)]
        .into_iter()
        .filter(|_| config.evaluation.final_games > 0)
        .filter_map(|(start, played)| Some((start, played.as_ref()?)));
    for (start, played) in closing.clone() {
        text += &format!(
            "\nFrom {start}, against {opponent}, it won-drew-lost {} as tigers and {} as children.",
            played.as_tigers.record(),
            played.as_children.record()
        );
    }
    if let Some((start, played)) = closing.clone().next_back() {
        let (verdict, elo) = (played.pairs.sentence("the agent", opponent), played.pairs.elo());
        text += &format!("\n\nThe verdict, from {start}: {verdict}\n{elo}");
    }
    let json = json!({
        "iterations": iteration, "samples": samples, "searched_samples": searched_samples, "simulations": simulations, "seconds": seconds,
        "match_seconds": match_seconds, "finished": trainer.is_finished(), "evaluation": evaluation, "balanced": balanced,
        "verdict": balanced.as_ref().or(evaluation.as_ref()).map(|played| played.verdict),
    });
    output::result(globals, &json, text)
}

/// Prints the first iteration and those that are measured. The bar shows the rest.
fn iterate(trainer: &mut Trainer, stop: &Stop) -> Result<()> {
    let (done, mut warned) = (trainer.history().len(), trainer.warnings().len());
    let verb =
        if done == 0 { "Training".into() } else { format!("Resuming after iteration {done},") };
    let (rules, opponent) = (trainer.config().rules, trainer.config().opponent_in_words());
    output::note(format_args!("{verb} under {rules}, with short matches against {opponent}."));
    output::note(format_args!("{}  time left", Metrics::HEADINGS));
    let bar = output::time_bar();
    while let Some(metrics) = trainer.step(stop)?.cloned() {
        let left = trainer.time_left();
        if metrics.iteration as usize == done + 1 || metrics.is_measured() {
            let (minutes, seconds) = (left.as_secs() / 60, left.as_secs() % 60);
            bar.suspend(|| output::note(format_args!("{metrics} {minutes}:{seconds:02}")));
        }
        let spent = Duration::from_secs_f64(seconds_of(trainer));
        output::advance(&bar, spent.as_millis() as usize, (spent + left).as_millis() as usize);
        let positions = abbreviated(metrics.samples);
        bar.set_message(format!("{positions} positions, {} left", HumanDuration(left)));
        bar.suspend(|| trainer.warnings()[warned..].iter().for_each(output::warning));
        warned = trainer.warnings().len();
    }
    Ok(())
}
