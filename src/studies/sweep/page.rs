//! A sweep's `report.html`.

use maud::{Markup, html};

use super::SweepResults;
use super::results::{SettingResults, mean, mistakes};
use crate::Result;
use crate::engine::game::Side;
use crate::report::{self, Colour, Grid, LineChart, Series, figure, table};
use crate::train::Milestone;

pub fn page(results: &SweepResults) -> Result<String> {
    let findings = results.conclude().findings;
    let names: Vec<String> =
        results.settings.iter().map(|each| each.setting.name.clone()).collect();
    let cross_table = Grid::cross_table(&names, results.cross_table.clone());
    let routine = format!("Routine matches against {}", results.opponent_in_words());
    let score = |at: &Milestone| {
        let measured = at.measured.on_the_curve();
        mean(Side::BOTH.into_iter().filter_map(|side| measured?.side(side).percent()))
    };
    let body = html! {
        p.headline { (findings[0]) }
        ul { @for finding in &findings[1..] { li { (finding) } } }
        p { "Each setting is a change to the config " code { (results.config_name) } "." }
        h2 { "While they learn" }
        p.small { "A line is the mean over the seeds, and its band runs from the lowest seed to the highest. Routine matches are short ones from balanced openings." }
        div.grid {
            (curves(results, &routine, "score over both sides, %", &score)?)
            (curves(results, "Mistakes in solved positions", "mistakes, %", &mistakes)?)
        }
        h2 { "The final agents, and their cost" }
        p.small { (results.key_to_scores()) }
        (table(&SweepResults::headings(), &results.summary_rows()))
        @if results.cross_table.iter().flatten().any(Option::is_some) {
            (figure("Against each other", "Agents of the same seed meet, and all seeds are pooled here.", cross_table.draw()))
        }
    };
    Ok(report::page("Which training setting is better?", &body))
}

/// A measure against the positions played, and against the seconds taken.
fn curves(
    results: &SweepResults,
    title: &str,
    y_label: &str,
    measure: &dyn Fn(&Milestone) -> Option<f64>,
) -> Result<Markup> {
    let is_measured =
        |each: &SettingResults| each.runs[0].milestones.iter().any(|at| measure(at).is_some());
    if !results.settings.iter().any(is_measured) {
        return Ok(html! {});
    }
    let chart = |x_label: &str, cost: fn(&Milestone) -> f64| {
        let series = |(index, SettingResults { setting, runs }): (usize, &SettingResults)| {
            // Runs of one setting are measured at the same iterations.
            let points = (0..runs[0].milestones.len()).filter_map(|step| {
                let seeds = || runs.iter().filter_map(move |run| run.milestones.get(step));
                let values = || seeds().filter_map(measure);
                let band = [values().reduce(f64::min)?, values().reduce(f64::max)?];
                Some(((mean(seeds().map(cost))?, mean(values())?), band))
            });
            Series::with_intervals(&setting.name, Colour::of_setting(index), points)
        };
        LineChart::new(x_label, y_label, results.settings.iter().enumerate().map(series).collect())
            .draw()
    };
    Ok(html! {
        (figure(&format!("{title}, by positions"), "", chart("thousands of positions", |at| at.samples as f64 / 1e3)?))
        (figure(&format!("{title}, by time"), "", chart("seconds", |at| at.seconds)?))
    })
}
