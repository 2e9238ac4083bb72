//! A study's `report.html`.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::break_even::break_even;
use super::findings::most_even;
use super::results::{Cell, Measured};
use super::rule_sets::Family;
use super::{Results, findings};
use crate::Result;
use crate::arena::Tally;
use crate::arena::interval::share;
use crate::game::board::{Point, points};
use crate::agent::Spec;
use crate::report::{self, Colour, HeatMap, LineChart, Series, figure};

/// A sweep of more rule sets than this shows no charts for each.
const MOST_DETAILED: usize = 16;

pub fn page(results: &Results) -> Result<String> {
    let (settings, players) = (&results.study.settings, results.study.players.as_slice());
    let body = html! {
        @for finding in findings(results) { p { (finding) } }
        p.small {
            "Each cell is " (settings.games * settings.seeds.len()) " games. Bars and brackets are 95% intervals, and a side is "
            "said to be ahead only when its share of the decided games is above half at that confidence."
        }
        h2 { "The ladder of skill" }
        ol { @for player in players { li { (player) } } }
        @for (family, members) in results.families() {
            h2 { (family.name) }
            @if let [only] = members.as_slice() {
                (rule_set(only, players)?)
            } @else {
                (sweep(family, &members, players)?)
                @for member in members.iter().filter(|_| members.len() <= MOST_DETAILED) {
                    details { summary { (member.set.name) } (rule_set(member, players)?) }
                }
            }
        }
        h2 { "Every cell" }
        details { summary { "The numbers, as in results.csv" } pre { (results) } }
        (report::game_script())
    };
    Ok(report::page("Tigers or children: who has the advantage?", &body))
}

fn rule_set(measured: &Measured<'_>, players: &[Spec]) -> Result<Markup> {
    let levels: Vec<String> = (1..=players.len()).map(|level| level.to_string()).collect();
    let equal: Vec<&Cell> = measured.equal_skill().collect();
    let skill = results_chart(
        "both sides' place on the ladder",
        levels,
        equal.iter().map(|cell| cell.tally),
    );
    let row = |tigers| {
        (0..players.len())
            .map(|children| Some(measured.cell(tigers, children)?.tally.win_shares()))
            .collect()
    };
    let shares: Option<Vec<Vec<_>>> = (0..players.len()).map(row).collect();
    let needs = break_even(measured, players);
    // The weakest, a middling and the strongest player.
    let mut shown = vec![0, equal.len() / 2, equal.len() - 1];
    shown.dedup();
    Ok(html! {
        @if let Some(verdict) = measured.solved { p { "Solved, with perfect play: " b { (verdict) } "." } }
        div.grid {
            (figure("Equally skilled sides", "How games end as both sides climb the ladder.", skill.draw()?))
            @if let Some(shares) = shares {
                (figure("Tigers' skill against children's", "The tigers' wins over the children's wins, in percent. The rest are draws.", HeatMap { shares }.draw()?))
            }
            (placements(&equal)?)
        }
        @if !needs.is_empty() {
            h3 { "How much more search it takes to break even" }
            ul { @for sentence in needs { li { (sentence) } } }
        }
        div.grid {
            @for (level, played) in shown.into_iter().filter_map(|level| Some((level, equal[level].typical.as_ref()?))) {
                (figure(
                    &format!("A typical game of {}", players[level]),
                    &format!("It is {} plies long, and ends: {}.", played.game.moves().len(), played.outcome),
                    report::game(&played.game),
                ))
            }
        }
    })
}

fn sweep(family: &Family, members: &[Measured<'_>], players: &[Spec]) -> Result<Markup> {
    let top = players.len() - 1;
    if family.sweeps_placements() {
        let equal: Vec<&Cell> = members.iter().flat_map(Measured::equal_skill).collect();
        return Ok(html! {
            div.grid { (placements(&equal)?) }
            h3 { "Each placement, with " (players[top]) " on both sides" }
            div.boards {
                @for (member, cell) in members.iter().filter_map(|member| Some((member, member.cell(top, top)?))) {
                    figure {
                        (report::placement_board(member.set.rules.placement_points(), cell.tally.win_shares())?)
                        figcaption {
                            (member.set.setting) br; "tigers " (cell.tally.tigers) ", children " (cell.tally.children)
                            @if let Some(verdict) = member.solved { br; "solved: " (verdict) }
                        }
                    }
                }
            }
        });
    }
    let option = family.swept.join(", ");
    let curve = |level: usize| {
        let settings = members.iter().map(|member| member.set.setting.clone()).collect();
        let tallies = members.iter().filter_map(|member| Some(member.cell(level, level)?.tally));
        let mut chart = results_chart(&option, settings, tallies);
        chart.mark = most_even(members, level).map(|index| (index as f64, "most even"));
        let caption = if chart.mark.is_some() {
            "The most even setting is where the side that wins less wins most."
        } else {
            "No setting gave both sides a win."
        };
        Result::<Markup>::Ok(figure(&format!("Handicap curve of {}", players[level]), caption, chart.draw()?))
    };
    Ok(html! { div.grid { @for level in 0..=top { (curve(level)?) } } })
}

fn results_chart(
    x_label: &str,
    categories: Vec<String>,
    tallies: impl Iterator<Item = Tally>,
) -> LineChart<'_> {
    let tallies: Vec<Tally> = tallies.collect();
    let series = |name, colour, count: fn(&Tally) -> usize| {
        let points = tallies
            .iter()
            .zip(0..)
            .map(|(tally, x)| (f64::from(x), 100.0 * share(count(tally), tally.games)));
        let mut series = Series::new(name, colour, points.collect());
        series.intervals = tallies
            .iter()
            .map(|tally| tally.interval(count(tally)).map(|end| 100.0 * end))
            .collect();
        series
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
        for point in points(tigers) {
            by_point
                .entry(point)
                .or_default()
                .iter_mut()
                .zip(counts)
                .for_each(|(sum, count)| *sum += count);
        }
    }
    let shares = by_point.into_iter().map(|(point, [games, tigers, children])| {
        (point, [tigers, children].map(|wins| share(wins, games)))
    });
    let caption = "For games between equals in which a tiger started on the point: the tigers' wins over the children's wins, in percent.";
    Ok(figure(
        "Where the tigers start",
        caption,
        report::results_board(&shares.collect::<Vec<_>>())?,
    ))
}
