//! A run's `report.html`.

use maud::{Markup, html};

use super::checkpoint::Checkpoint;
use super::plateau::AgainstHalfway;
use crate::Result;
use crate::arena::Mistakes;
use crate::arena::interval::{share, wilson};
use crate::engine::game::Side;
use crate::engine::text::{abbreviated, count_of};
use crate::report::{Colour, LineChart, Series, figure, live_page, table};
use crate::train::metrics::{Measurement, Metrics, Milestone};

/// More points than a chart can show would only make each iteration slower than the last.
const MOST_POINTS: usize = 200;

pub enum Status {
    Running,
    Stopped,
    Finished(Option<AgainstHalfway>),
}

pub fn report(run: &Checkpoint, status: &Status) -> Result<String> {
    let config = run.config.clone().without_folders();
    let settings = &config.evaluation;
    let milestones = run.milestones();
    let has_played =
        |best: &u32| run.history.iter().any(|at| at.iteration == *best && at.routine.is_some());
    let opponent = &config.opponent_in_words();
    let last = run.history.last().filter(|_| run.is_finished && settings.final_games > 0);
    let closing = Vec::from_iter(last.into_iter().flat_map(|last| {
        let both = [("balanced openings", &last.balanced), ("the real start", &last.evaluation)];
        both.into_iter().filter_map(|(start, played)| Some((start, played.as_ref()?)))
    }));
    let body = html! {
        @match closing.first() {
            Some((_, played)) => p.headline { (played.pairs.sentence("The agent", opponent)) },
            None if run.is_finished => p.headline { "This run had no closing match, so there is no verdict on its agent." },
            None if matches!(status, Status::Stopped) => p.headline { "This run was stopped before its end. To resume it, give the same command again." },
            None => p.headline { "This run is not finished. The page refreshes itself until it is, and then gives the verdict." },
        }
        @for (start, played) in &closing {
            p {
                "From " (start) ", at " (settings.final_simulations) " simulations, it won, drew and lost "
                (played.as_tigers.record()) " as tigers and " (played.as_children.record()) " as children. " (played.pairs.elo())
            }
        }
        p {
            (count_of(run.history.len(), "iteration")) ", " (abbreviated(run.history.last().map_or(0, |last| last.samples))) " positions, " (count_of(run.seconds().round(), "second")) "."
            (fewer_mistakes(&milestones).unwrap_or_default())
        }
        @if let Status::Finished(against_halfway) = status {
            @match against_halfway {
                Some(played) => p { (played) },
                None => p { "Whether learning has levelled off is unknown. That takes closing matches, and a model kept from about halfway." },
            }
        }
        h2 { "Along the way" }
        p.small {
            "Each point is a routine match from balanced openings, at " (settings.simulations) " simulations. Only large differences between them mean anything."
            @if let Some(best) = run.best_iteration().filter(has_played) { " The checkpoint that scored most is number " (best) "." }
        }
        div.grid { (strength_charts(&thinned(&milestones), opponent)?) }
        h2 { "The games behind each point" }
        (games_table(&thinned(&milestones)))
        h2 { "Inside the run" }
        div.grid { (training_charts(&thinned(&run.history))?) }
        details { summary { "Settings" } pre { (config.to_toml()?) } }
    };
    let title = format!("Training under {}", config.rules);
    Ok(live_page(&title, &body, matches!(status, Status::Running)))
}

/// Evenly spaced, and ending with the last.
fn thinned<T>(all: &[T]) -> Vec<&T> {
    all.iter().rev().step_by(all.len().div_ceil(MOST_POINTS).max(1)).rev().collect()
}

fn fewer_mistakes(milestones: &[Milestone]) -> Option<String> {
    let mut counted = milestones.iter().filter_map(|at| at.measured.hard_mistakes.as_ref());
    let percent = |set: &Mistakes| 50.0 * (set.as_tigers.rate() + set.as_children.rate());
    let (then, now) = (percent(counted.next()?), percent(counted.next_back()?));
    Some(format!(" Its mistakes in hard positions went from {then:.0}% to {now:.0}%."))
}

fn strength_charts(milestones: &[&Milestone], opponent: &str) -> Result<Markup> {
    /// A value, and the ends of its band.
    type Reading = (f64, [f64; 2]);
    let chart = |y_label, reading: &dyn Fn(&Measurement, Side) -> Option<Reading>| {
        let series = |side: Side| {
            let point = |at: &&Milestone| {
                let (value, band) = reading(&at.measured, side)?;
                Some(((f64::from(at.iteration), value), band))
            };
            Series::with_intervals(
                &format!("as {side}"),
                side.into(),
                milestones.iter().filter_map(point),
            )
        };
        LineChart::new("iteration", y_label, Side::BOTH.map(series).into())
    };
    let exact = |value: f64| Some((value, [value; 2]));
    let score = chart("score, %", &|measured, side| {
        let played = measured.on_the_curve()?.side(side);
        let (score, games) = (played.percent()?, played.distinct_games);
        Some((score, wilson(score / 100.0, games).map(|end| 100.0 * end)))
    });
    let length = chart("mean plies", &|measured, side| {
        exact(measured.on_the_curve()?.side(side).mean_plies)
    });
    let mistakes = |set: fn(&Measurement) -> Option<&Mistakes>| {
        chart("mistakes, %", &|measured, side| exact(100.0 * set(measured)?.side(side).rate()))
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
        let evaluation = at.measured.on_the_curve()?;
        let [as_tigers, as_children] = Side::BOTH.map(|side| evaluation.side(side).record());
        let games = evaluation.as_tigers.games.to_string();
        Some(vec![at.iteration.to_string(), games, as_tigers, as_children])
    };
    let headings =
        ["iteration", "games a side", "won-drawn-lost as tigers", "won-drawn-lost as children"];
    table(&headings, &milestones.iter().filter_map(row).collect::<Vec<_>>())
}

fn training_charts(history: &[&Metrics]) -> Result<Markup> {
    let series = |name: &str, colour, value: &dyn Fn(&Metrics) -> f64| {
        let points = history.iter().map(|m| (f64::from(m.iteration), value(m)));
        Series::new(name, colour, points.collect())
    };
    let chart = |y_label, series| LineChart::new("iteration", y_label, series);
    let ended = |count: fn(&Metrics) -> usize| {
        move |m: &Metrics| 100.0 * share(count(m), m.selfplay.total())
    };
    let unfinished = ended(|m| m.selfplay.cut_off + m.selfplay.move_limits);
    let endings = vec![
        series("tigers win", Colour::TIGERS, &ended(|m| m.selfplay.tigers)),
        series("children win", Colour::CHILDREN, &ended(|m| m.selfplay.children)),
        series("repetition", Colour::DRAW, &ended(|m| m.selfplay.repetitions)),
        series("cut off or move limit", Colour::OTHER, &unfinished),
    ];
    let losses = vec![
        series("policy", Colour::INK, &|m| m.policy_loss),
        series("value", Colour::OTHER, &|m| m.value_loss),
    ];
    let speeds =
        vec![series("positions", Colour::INK, &|m| m.timing.training_samples_per_second / 1e3)];
    Ok(html! {
        (figure("How self-play games end", "Most begin from varied starts, and one that seems drawn is cut off.", chart("games, %", endings).percentages().draw()?))
        (figure("Losses", "Targets sharpen as play improves, so these need not keep falling.", chart("cross-entropy", losses).draw()?))
        (figure("Speed", "Played and learned from.", chart("thousands a second", speeds).draw()?))
    })
}
