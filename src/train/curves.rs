//! A run's `report.html`.

use maud::{Markup, html};

use super::checkpoint::Checkpoint;
use super::settings::Followed;
use super::{Measurement, Metrics, Milestone};
use crate::Result;
use crate::arena::Mistakes;
use crate::arena::interval::{share, wilson};
use crate::engine::game::Side;
use crate::report::{Colour, LineChart, Series, figure, live_page, table};

/// More points than a chart can show would only make each iteration slower than the last.
const MOST_POINTS: usize = 200;

pub fn report(run: &Checkpoint) -> Result<String> {
    let (config, followed) = (&run.config, run.config.evaluation.openings);
    let settings = &config.evaluation;
    let each = |view: &dyn Fn(Measurement) -> Measurement| -> Vec<Milestone> {
        let all = run.milestones().into_iter();
        all.map(|at| Milestone { measured: view(at.measured), ..at }).collect()
    };
    let milestones = each(&|measured| measured.on_the_curve(settings));
    let last = each(&|measured| measured.following(followed)).pop();
    let closing = last.filter(|_| run.is_finished() && settings.final_games > 0);
    let closing = closing.and_then(|at| at.measured.evaluation);
    let opponent = match followed {
        Followed::Start => config.evaluation.opponent.clone(),
        Followed::Balanced => format!("{} from balanced openings", config.evaluation.opponent),
    };
    let seconds: f64 = run.history.iter().map(|metrics| metrics.timing.seconds).sum();
    let body = html! {
        p.headline { (what_it_learned(&milestones, &opponent)) }
        p {
            (run.history.len()) " of " (config.train.iterations) " iterations, " (run.state.training.samples)
            " positions, " (format!("{seconds:.0}")) " seconds."
            @if !run.history.is_empty() { " The best checkpoint is number " (run.best_iteration()) "." }
            @if !run.is_finished() { " This page refreshes itself until the run is finished." }
        }
        @if let Some(closing) = &closing {
            p {
                "In its final match, at " (settings.final_simulations) " simulations, it won, drew and lost "
                (closing.as_tigers.record()) " as tigers and " (closing.as_children.record()) " as children. "
                (closing.pairs.sentence("It", &opponent)) " " (closing.pairs.elo())
            }
        }
        p.small { "The headline and every point below are at " (settings.simulations) " simulations." }
        div.grid { (strength_charts(&thinned(&milestones), &opponent)?) }
        h2 { "The games behind each point" }
        (games_table(&thinned(&milestones)))
        h2 { "Inside the run" }
        div.grid { (training_charts(&thinned(&run.history))?) }
        details { summary { "Settings" } pre { (config.to_toml()?) } }
    };
    Ok(live_page(&format!("Training under {}", config.rules), &body, !run.is_finished()))
}

/// Evenly spaced, and ending with the last.
fn thinned<T>(all: &[T]) -> Vec<&T> {
    all.iter().rev().step_by(all.len().div_ceil(MOST_POINTS).max(1)).rev().collect()
}

fn what_it_learned(milestones: &[Milestone], opponent: &str) -> String {
    let measured = || milestones.iter().filter(|at| at.measured.evaluation.is_some());
    let (Some(first), Some(last)) = (measured().next(), measured().next_back()) else {
        return "The agent has not been measured.".into();
    };
    let wins = |milestone: &Milestone| {
        let scores = milestone.measured.evaluation.iter().map(|all| &all.as_children);
        scores.map(|score| format!("{} of {}", score.wins, score.games)).collect::<String>()
    };
    let mut text = match first.iteration {
        0 => format!(
            "Before this training, the agent won {} games as children against {opponent}.",
            wins(first)
        ),
        n => format!(
            "After iteration {n}, the agent won {} games as children against {opponent}.",
            wins(first)
        ),
    };
    if last.iteration == first.iteration {
        return text;
    }
    text += &format!(" After iteration {} it wins {}.", last.iteration, wins(last));
    if let (Some(then), Some(now)) = (&first.measured.hard_mistakes, &last.measured.hard_mistakes) {
        let percent = |set: &Mistakes| 50.0 * (set.as_tigers.rate() + set.as_children.rate());
        text += &format!(
            " Its mistakes in hard positions went from {:.0}% to {:.0}%.",
            percent(then),
            percent(now)
        );
    }
    text
}

fn strength_charts(milestones: &[&Milestone], opponent: &str) -> Result<Markup> {
    /// A value, and the ends of its band if it has one.
    type Reading = (f64, Option<[f64; 2]>);
    let chart = |y_label, value: &dyn Fn(&Measurement, Side) -> Option<Reading>| {
        let series = |side: Side| {
            let found = milestones
                .iter()
                .filter_map(|at| Some((f64::from(at.iteration), value(&at.measured, side)?)));
            let mut series = Series::new(
                &format!("as {side}"),
                side.into(),
                found.clone().map(|(x, (y, _))| (x, y)).collect(),
            );
            series.intervals = found.filter_map(|(_, (_, ends))| ends).collect();
            series
        };
        LineChart::new("iteration", y_label, Side::BOTH.map(series).into())
    };
    let score = chart("score, %", &|measured, side| {
        let (score, games) =
            (measured.score(side)?, measured.evaluation.as_ref()?.side(side).distinct_games);
        Some((score, Some(wilson(score / 100.0, games).map(|end| 100.0 * end))))
    });
    let length = chart("mean plies", &|measured, side| {
        Some((measured.evaluation.as_ref()?.side(side).mean_plies, None))
    });
    let mistakes = |set: fn(&Measurement) -> Option<&Mistakes>| {
        chart("mistakes, %", &|measured, side| {
            Some((100.0 * set(measured)?.side(side).rate(), None))
        })
        .draw()
    };
    Ok(html! {
        (figure(&format!("Score against {opponent}"), "A win counts 100 and a draw 50. Bands are 95% intervals.", score.percentages().draw()?))
        (figure("Length of those games", "The losing side does well to last long.", length.draw()?))
        @if milestones.iter().any(|at| at.measured.mistakes.is_some()) {
            (figure("Mistakes in usual positions", "Moves that throw away the result of best play, in 1,000 solved positions a side.", mistakes(|at| at.mistakes.as_ref())?))
            (figure("Mistakes in hard positions", "The same, where at most a quarter of the moves keep the result.", mistakes(|at| at.hard_mistakes.as_ref())?))
        } @else {
            (figure("Mistakes in solved positions", "Left out: they are measured in evaluations under two-tigers, the rules that the positions were solved for.", html! {}))
        }
    })
}

fn games_table(milestones: &[&Milestone]) -> Markup {
    let row = |at: &&Milestone| {
        let evaluation = at.measured.evaluation.as_ref()?;
        let [as_tigers, as_children] = Side::BOTH.map(|side| evaluation.side(side).record());
        Some(vec![
            at.iteration.to_string(),
            evaluation.as_tigers.games.to_string(),
            as_tigers,
            as_children,
        ])
    };
    let headings =
        ["iteration", "games a side", "won-drawn-lost as tigers", "won-drawn-lost as children"];
    table(&headings, &milestones.iter().filter_map(row).collect::<Vec<_>>())
}

fn training_charts(history: &[&Metrics]) -> Result<Markup> {
    let series = |name: &str, colour, value: &dyn Fn(&Metrics) -> f64| {
        Series::new(
            name,
            colour,
            history.iter().map(|m| (f64::from(m.iteration), value(m))).collect(),
        )
    };
    let chart = |y_label, series| LineChart::new("iteration", y_label, series);
    let ended = |count: fn(&Metrics) -> usize| {
        move |m: &Metrics| 100.0 * share(count(m), m.selfplay.total())
    };
    let endings = vec![
        series("tigers win", Colour::TIGERS, &ended(|m| m.selfplay.tigers)),
        series("children win", Colour::CHILDREN, &ended(|m| m.selfplay.children)),
        series("repetition", Colour::DRAW, &ended(|m| m.selfplay.repetitions)),
        series(
            "cut off or move limit",
            Colour::OTHER,
            &ended(|m| m.selfplay.cut_off + m.selfplay.move_limits),
        ),
    ];
    let losses = vec![
        series("policy", Colour::INK, &|m| m.policy_loss),
        series("value", Colour::OTHER, &|m| m.value_loss),
    ];
    let speeds = vec![
        series("simulations", Colour::INK, &|m| m.timing.selfplay_simulations_per_second / 1e3),
        series("training samples", Colour::OTHER, &|m| m.timing.training_samples_per_second / 1e3),
    ];
    Ok(html! {
        (figure("How self-play games end", "Most begin from varied starts, and are cut off early.", chart("games, %", endings).percentages().draw()?))
        (figure("Losses", "Targets sharpen as play improves, so these need not keep falling.", chart("cross-entropy", losses).draw()?))
        (figure("Speed", "Of self-play and of the learner, each while it runs.", chart("thousands a second", speeds).draw()?))
    })
}
