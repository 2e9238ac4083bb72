//! A study's `report.html`.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;
use maud::{Markup, html};

use super::break_even::break_even;
use super::findings::{about_placements, findings, headline, most_even, recommendations};
use super::results::{Cell, Measured};
use super::rule_sets::Family;
use super::{Results, Study};
use crate::Result;
use crate::arena::Tally;
use crate::arena::interval::share;
use crate::engine::game::board::Point;
use crate::engine::text::count_of;

use crate::report::{self, Colour, Grid, LineChart, Series, figure};

/// A sweep of more rule sets than this shows no charts for each.
const MOST_DETAILED: usize = 16;

pub fn page(results: &Results) -> Result<String> {
    let (study, settings) = (&results.study, &results.study.settings);
    let body = html! {
        @for caveat in &results.caveats { p.caveat { "Mind that " (caveat) "." } }
        p.headline { (headline(results)) }
        h3 { "For an even game" }
        ul { @for sentence in recommendations(results) { li { (sentence) } } }
        details { summary { "Every finding" } @for finding in findings(results) { p { (finding) } } }
        p.small {
            "Each cell is " (count_of(settings.games * settings.seeds.len(), "game")) ". Bars and brackets are 95% intervals, and a side is "
            "said to be ahead only when its share of the decided games is above half at that confidence."
        }
        h2 { "The players, weakest first" }
        ul { @for level in 0..study.players.len() { li { (study.name(level)) } } }
        @for (family, members) in results.families() {
            h2 { (family.name) }
            @if let [only] = members.as_slice() {
                (rule_set(only, study)?)
            } @else {
                (sweep(family, &members, study)?)
                @for member in members.iter().filter(|_| members.len() <= MOST_DETAILED) {
                    details { summary { (member.set.name) } (rule_set(member, study)?) }
                }
            }
        }
        @for game in &results.in_plies { (game.section()?) }
        h2 { "Every cell" }
        details { summary { "The numbers, as in results.csv" } pre { (results) } }
        (report::game_script())
    };
    Ok(report::page("Tigers or children: who has the advantage?", &body))
}

fn rule_set(measured: &Measured<'_>, study: &Study) -> Result<Markup> {
    let levels = 0..study.players.len();
    let labels: Vec<String> = levels.clone().map(|level| study.label(level)).collect();
    let equal: Vec<&Cell> = measured.equal_skill().collect();
    let tallies = equal.iter().map(|cell| cell.tally).collect();
    let skill = results_chart("the player of both sides", labels.clone(), tallies);
    let row = |tigers| {
        levels.clone().map(|children| Some(measured.cell(tigers, children)?.tally)).collect()
    };
    let grid = Grid {
        row_title: "the tigers' player",
        column_title: "the children's player",
        rows: labels.clone(),
        columns: labels,
        cells: levels.clone().map(row).collect(),
    };
    let needs = break_even(measured, &study.players);
    // The weakest, a middling and the strongest player.
    let mut shown = vec![0, equal.len() / 2, equal.len() - 1];
    shown.dedup();
    Ok(html! {
        @if let Some(result) = measured.exact() { p { "With best play: " b { (result) } "." } }
        div.grid {
            (figure("Equally skilled sides", "How games end as both sides climb the ladder.", skill.draw()?))
            (placements(&equal)?)
        }
        @if !study.settings.equal_skill_only {
            (figure("Tigers' skill against children's", "", grid.draw()))
        }
        @if !needs.is_empty() {
            h3 { "How much more search it takes to break even" }
            ul { @for sentence in needs { li { (sentence) } } }
        }
        div.grid {
            @for (level, played) in shown.into_iter().filter_map(|level| Some((level, equal[level].typical.as_ref()?))) {
                (figure(
                    &format!("A typical game of {}", study.name(level)),
                    &format!("It is {} plies long, and ends: {}.", played.game.moves().len(), played.result()),
                    report::game(&played.game),
                ))
            }
        }
    })
}

fn sweep(family: &Family, members: &[Measured<'_>], study: &Study) -> Result<Markup> {
    let top = study.players.len() - 1;
    if family.swept.len() > 1 && !family.sweeps_placements() {
        return Ok(
            html! { @for level in 0..=top { (two_options(family, members, level, study)) } },
        );
    }
    if family.sweeps_placements() {
        let equal: Vec<&Cell> = members.iter().flat_map(Measured::equal_skill).collect();
        return Ok(html! {
            p { (about_placements(family, members, &study.players)) }
            div.grid { (placements(&equal)?) }
            details { summary { "Each placement, with " (study.name(top)) " on both sides" }
            div.boards {
                @for (member, cell) in members.iter().filter_map(|member| Some((member, member.cell(top, top)?))) {
                    figure {
                        (report::placement_board(member.set.rules.placement_points(), cell.tally.win_shares())?)
                        figcaption {
                            (member.set.setting()) br; "wins: tigers " (cell.tally.tigers) ", children " (cell.tally.children)
                            @if let Some(result) = member.exact() { br; "with best play: " (result) }
                        }
                    }
                }
            } }
        });
    }
    let option = family.swept.join(", ");
    let curve = |level: usize| {
        let settings = members.iter().map(|member| member.set.setting()).collect();
        let tallies = members.iter().filter_map(|member| Some(member.cell(level, level)?.tally));
        let mut chart = results_chart(&option, settings, tallies.collect());
        chart.mark = most_even(members, level).map(|index| (index as f64, "most even"));
        let caption = match chart.mark {
            Some(_) => "The most even setting is where the side that wins less wins most.",
            None => "In no setting did both sides win often.",
        };
        let title = format!("Handicap curve of {}", study.name(level));
        chart.draw().map(|chart| figure(&title, caption, chart))
    };
    Ok(html! { div.grid { @for level in 0..=top { (curve(level)?) } } })
}

/// One player's results, with the last swept option across and the others down.
fn two_options(family: &Family, members: &[Measured<'_>], level: usize, study: &Study) -> Markup {
    let last = family.swept.len() - 1;
    let place = |member: &Measured<'_>| {
        [member.set.values[..last].join(", "), member.set.values[last].clone()]
    };
    let names = |axis: usize| members.iter().map(move |member| place(member)[axis].clone());
    let [rows, columns] = [0, 1].map(|axis| names(axis).unique().collect_vec());
    let tally = |member| Some((place(member), member.cell(level, level)?.tally));
    let tallies: HashMap<_, _> = members.iter().filter_map(tally).collect();
    let row = |row: &String| {
        columns.iter().map(|column| tallies.get(&[row.clone(), column.clone()]).copied()).collect()
    };
    let (cells, row_title) = (rows.iter().map(row).collect(), &family.swept[..last].join(", "));
    let grid = Grid { row_title, column_title: family.swept[last], rows, columns, cells };
    figure(&format!("With {} on both sides", study.name(level)), "", grid.draw())
}

fn results_chart(x_label: &str, categories: Vec<String>, tallies: Vec<Tally>) -> LineChart<'_> {
    let series = |name, colour, count: fn(&Tally) -> usize| {
        let points = tallies.iter().zip(0..).map(|(tally, x)| {
            let percent = 100.0 * share(count(tally), tally.played_out());
            ((f64::from(x), percent), tally.interval(count(tally)).map(|end| 100.0 * end))
        });
        Series::with_intervals(name, colour, points)
    };
    let all = vec![
        series("tigers win", Colour::TIGERS, |tally| tally.tigers),
        series("children win", Colour::CHILDREN, |tally| tally.children),
        series("drawn", Colour::DRAW, Tally::draws),
    ];
    let mut chart = LineChart::new(x_label, "games, %", all).percentages();
    chart.categories = categories;
    chart
}

fn placements(cells: &[&Cell]) -> Result<Markup> {
    let mut by_point: BTreeMap<Point, [usize; 3]> = BTreeMap::new();
    for (&tigers, counts) in cells.iter().flat_map(|cell| &cell.by_placement) {
        for point in tigers.points() {
            let sums = by_point.entry(point).or_default();
            sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        }
    }
    let shares = by_point.into_iter().map(|(point, [games, tigers, children])| {
        (point, [tigers, children].map(|wins| share(wins, games)))
    });
    let caption = "For games between equals in which a tiger started on the point: the shares that the tigers (T) and the children (C) won. Small differences are chance.";
    Ok(figure("Where the tigers start", caption, report::results_board(&shares.collect_vec())?))
}
