//! Tables: one of plain text, and one of results that is coloured by who wins.

use maud::{Markup, html};

use super::Colour;
use crate::arena::Tally;

/// On a narrow screen it scrolls sideways within the page.
pub fn table(headings: &[&str], rows: &[Vec<String>]) -> Markup {
    html! {
        div.scroll { table {
            tr { @for heading in headings { th { (heading) } } }
            @for row in rows { tr { @for cell in row { td { (cell) } } } }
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
