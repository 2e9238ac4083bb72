//! Tables: one of plain text, and one of results that is coloured by who wins.

use maud::{Markup, html};

use super::Colour;
use crate::arena::Tally;

/// On a narrow screen, each row of a table with more columns than this becomes a list.
const MOST_COLUMNS_ON_A_PHONE: usize = 4;

pub fn table(headings: &[&str], rows: &[Vec<String>]) -> Markup {
    html! {
        div.scroll { table.text.wide[headings.len() > MOST_COLUMNS_ON_A_PHONE] {
            tr { @for heading in headings { th { (heading) } } }
            @for row in rows {
                tr { @for (cell, heading) in row.iter().zip(headings) { td data-heading=(heading) { (cell) } } }
            }
        } }
    }
}

/// Results by two things that vary.
pub struct Grid<'a> {
    pub row_title: &'a str,
    pub column_title: &'a str,
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    pub cells: Vec<Vec<Option<Tally>>>,
}

impl Grid<'_> {
    /// Each player as tigers against each as children. The columns go by number, so that they fit a phone.
    pub fn cross_table(names: &[String], cells: Vec<Vec<Option<Tally>>>) -> Self {
        Self {
            row_title: "as tigers",
            column_title: "as children",
            rows: names.iter().zip(1..).map(|(name, number)| format!("{number}. {name}")).collect(),
            columns: (1..=names.len()).map(|number| number.to_string()).collect(),
            cells,
        }
    }

    pub fn draw(&self) -> Markup {
        html! {
            div.scroll { table.results {
                tr { td {} th colspan=(self.columns.len()) { (self.column_title) } }
                tr { th { (self.row_title) } @for name in &self.columns { th { (name) } } }
                @for (name, cells) in self.rows.iter().zip(&self.cells) {
                    tr { th { (name) } @for tally in cells { (cell(tally.as_ref())) } }
                }
            } }
            p.small { "T is the share of games that the tigers won, and C the share that the children won. The rest were drawn." }
        }
    }
}

fn cell(tally: Option<&Tally>) -> Markup {
    let Some(tally) = tally else { return html! { td {} } };
    let [tigers, children] = tally.win_shares();
    let ink = if children - tigers > 0.7 { "#fff" } else { "#000" };
    html! {
        td style={ "background:" (Colour::of_results([tigers, children]).css()) ";color:" (ink) } {
            (format!("T {:.0}%", 100.0 * tigers)) br; (format!("C {:.0}%", 100.0 * children))
            @if tally.forfeits() > 0 { br; (tally.forfeits()) " forfeits" }
        }
    }
}
