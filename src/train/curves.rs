//! A run's `report.html`.

use maud::html;

use super::Metrics;
use super::checkpoint::Checkpoint;
use crate::Result;
use crate::arena::interval::share;
use crate::game::Side;
use crate::report::{Colour, LineChart, Series, figure, page};

/// More points than a chart can show would only make each iteration slower than the last.
const MOST_POINTS: usize = 200;

pub fn report(run: &Checkpoint) -> Result<String> {
    let (config, history) = (&run.config, run.history.as_slice());
    let series = |name: &str, colour, value: &dyn Fn(&Metrics) -> Option<f64>| {
        let all: Vec<_> =
            history.iter().filter_map(|m| Some((f64::from(m.iteration), value(m)?))).collect();
        let thinned = all.iter().rev().step_by(all.len().div_ceil(MOST_POINTS).max(1)).rev();
        Series::new(name, colour, thinned.copied().collect())
    };
    let by_side = |value: &dyn Fn(&Metrics, Side) -> Option<f64>| {
        Side::BOTH
            .map(|side| series(&format!("as {side}"), side.into(), &|m| value(m, side)))
            .to_vec()
    };
    let chart = |y_label, series| LineChart::new("iteration", y_label, series);
    let ended = |count: fn(&Metrics) -> usize| {
        move |m: &Metrics| Some(100.0 * share(count(m), m.selfplay.total()))
    };

    let opponent = &config.evaluation.opponent;
    let score = chart(
        "score, %",
        by_side(&|m, side| Some(100.0 * m.evaluation.as_ref()?.side(side).points())),
    );
    let length =
        chart("mean plies", by_side(&|m, side| Some(m.evaluation.as_ref()?.side(side).mean_plies)));
    let mistakes = chart(
        "mistakes, %",
        by_side(&|m, side| Some(100.0 * m.mistakes.as_ref()?.side(side).rate())),
    );
    let selfplay = chart(
        "games, %",
        vec![
            series("tigers win", Colour::TIGERS, &ended(|m| m.selfplay.tigers)),
            series("children win", Colour::CHILDREN, &ended(|m| m.selfplay.children)),
            series("repetition", Colour::DRAW, &ended(|m| m.selfplay.repetitions)),
            series(
                "cut off or move limit",
                Colour::OTHER,
                &ended(|m| m.selfplay.cut_off + m.selfplay.move_limits),
            ),
        ],
    );
    let loss = chart(
        "cross-entropy",
        vec![
            series("policy", Colour::INK, &|m| Some(m.policy_loss)),
            series("value", Colour::OTHER, &|m| Some(m.value_loss)),
        ],
    );
    let speed = chart(
        "thousands a second",
        vec![
            series("simulations", Colour::INK, &|m| {
                Some(m.timing.selfplay_simulations_per_second / 1e3)
            }),
            series("training samples", Colour::OTHER, &|m| {
                Some(m.timing.training_samples_per_second / 1e3)
            }),
        ],
    );

    let seconds: f64 = history.iter().map(|metrics| metrics.timing.seconds).sum();
    let latest = history.iter().rev().find_map(|m| Some((m.iteration, m.evaluation.as_ref()?)));
    let body = html! {
        p {
            (history.len()) " of " (config.train.iterations) " iterations, " (run.state.training.samples)
            " positions, " (format!("{seconds:.0}")) " seconds. The best checkpoint is number " (run.best_iteration()) "."
        }
        @if let Some((iteration, evaluation)) = latest {
            h2 { "Checkpoint " (iteration) " against " (opponent) }
            pre { (evaluation) }
        }
        div.grid {
            (figure(&format!("Score against {opponent}"), "A win counts 100 and a draw 50.", score.percentages().draw()?))
            (figure("Length of those games", "The losing side does well to last long.", length.draw()?))
            @if history.iter().any(|metrics| metrics.mistakes.is_some()) {
                (figure("Mistakes in solved positions", "Moves that throw away the result of best play.", mistakes.draw()?))
            } @else {
                (figure("Mistakes in solved positions", "Left out: they are measured in evaluations under two-tigers, the rules that the positions were solved for.", html! {}))
            }
            (figure("How self-play games end", "Most begin from varied starts, and are cut off early.", selfplay.percentages().draw()?))
            (figure("Losses", "Targets sharpen as play improves, so these need not keep falling.", loss.draw()?))
            (figure("Speed", "Of self-play and of the learner, each while it runs.", speed.draw()?))
        }
        details { summary { "Settings" } pre { (config.to_toml()?) } }
    };
    Ok(page(&format!("Training under {}", config.rules), &body))
}
