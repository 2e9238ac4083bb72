//! The part of a study's report that says how long the wins take with best play.

use std::path::PathBuf;

use maud::{Markup, html};
use serde::Serialize;

use super::Study;
use crate::Result;
use crate::engine::game::Rules;
use crate::engine::text::count_of;
use crate::report::{self, Colour, LineChart, Series, figure};
use crate::solve::{Lengths, LongestWin, Tables, known_lengths};

/// One game's lengths, for each number of children.
#[derive(Debug, Serialize)]
pub struct InPlies {
    rules: String,
    home_capacity: u8,
    move_limit: u32,
    lengths: Vec<Lengths>,
}

impl InPlies {
    /// For each of the tables that has distances, and for the usual game if the study has it.
    pub fn gather(study: &Study, folders: &[PathBuf]) -> Result<Vec<Self>> {
        let (rule_sets, mut all) = (study.rules(), Vec::new());
        let largest_served = |solved_for: &Rules| {
            // The first of the largest, since a study tends to begin with its plainest rules.
            let served = rule_sets.iter().rev().filter(|rules| Tables::serve(solved_for, rules));
            served.max_by_key(|rules| rules.children)
        };
        for folder in folders {
            let Some(rules) = largest_served(&Tables::stored_rules(folder)?) else { continue };
            let tables = Tables::open(folder, rules)?;
            if tables.has_distances(rules.children) {
                all.push(Self::new(rules, tables.lengths(rules.children)?));
            }
        }
        let usual = Rules::TWO_TIGERS;
        if largest_served(&usual).is_some()
            && all.iter().all(|found| found.rules != usual.to_string())
        {
            all.push(Self::new(&usual, known_lengths()));
        }
        Ok(all)
    }

    fn new(rules: &Rules, lengths: Vec<Lengths>) -> Self {
        let (home_capacity, move_limit) = (rules.home_capacity(), rules.max_plies);
        Self { rules: rules.to_string(), home_capacity, move_limit, lengths }
    }

    pub fn section(&self) -> Result<Markup> {
        let headings = [
            "children",
            "the start",
            "plies",
            "fits the move limit",
            "the tigers' best placements",
            "longest win: children",
            "tigers",
        ];
        let of_both = |each: &Lengths| [each.longest_children_win, each.longest_tigers_win];
        let longest = self.lengths.iter().flat_map(of_both);
        let caption = format!(
            "The winner hurries and the loser delays. The move limit is {} plies, and a home holds {} throughout.",
            self.move_limit, self.home_capacity
        );
        Ok(html! {
            h2 { "How long a perfect win takes: " (self.rules) }
            div.grid {
                (figure("Plies to the end", &caption, self.chart().draw()?))
                @if let Some(LongestWin { plies, position }) = longest.flatten().max_by_key(|longest| longest.plies) {
                    (figure(
                        "The longest win in the game",
                        &format!("It takes {}, with the {} to move.", count_of(plies, "ply"), position.to_move()),
                        report::position_board(&position)?,
                    ))
                }
            }
            (report::table(&headings, &self.lengths.iter().map(row).collect::<Vec<_>>()))
        })
    }

    fn chart(&self) -> LineChart<'static> {
        let series = |name, colour, plies: &dyn Fn(&Lengths) -> Option<u32>| {
            let point = |each: &Lengths| Some((f64::from(each.children), f64::from(plies(each)?)));
            Series::new(name, colour, self.lengths.iter().filter_map(point).collect())
        };
        let children = |each: &Lengths| Some(each.longest_children_win?.plies);
        let tigers = |each: &Lengths| Some(each.longest_tigers_win?.plies);
        let all = vec![
            series("the children's longest win", Colour::CHILDREN, &children),
            series("the tigers' longest", Colour::TIGERS, &tigers),
            series("from the start", Colour::DRAW, &|each| each.start.as_ref()?.plies),
        ];
        LineChart::new("children", "plies", all)
    }
}

fn row(
    Lengths { children, start, longest_children_win, longest_tigers_win }: &Lengths,
) -> Vec<String> {
    let start = start.as_ref();
    let cells = [
        Some(children.to_string()),
        start.map(|start| start.value.to_string()),
        start.and_then(|start| Some(start.plies?.to_string())),
        start.and_then(|start| Some(if start.fits_move_limit? { "yes" } else { "no" }.into())),
        start.map(|start| start.stubborn_placements.join(" ")),
        longest_children_win.map(|longest| longest.plies.to_string()),
        longest_tigers_win.map(|longest| longest.plies.to_string()),
    ];
    cells.map(Option::unwrap_or_default).into()
}
