//! How games ended, as a bar for each set of them.

use maud::{Markup, html};

use super::Colour;
use crate::arena::Tally;
use crate::arena::interval::share;

/// A narrower part of a bar has no room for its number.
const LEAST_LABELLED: f64 = 16.0;

/// Each row has a name, and a tally for each of the `columns`.
pub fn outcome_bars(columns: &[&str], rows: &[(String, Vec<Tally>)]) -> Markup {
    type Count = fn(&Tally) -> usize;
    let parts: [(_, _, _, Count); 3] = [
        ("tigers win", Colour::TIGERS, "#000", |tally| tally.tigers),
        ("drawn", Colour::DRAW, "#000", Tally::draws),
        ("children win", Colour::CHILDREN, "#fff", |tally| tally.children),
    ];
    html! {
        div.legend { @for (name, colour, ..) in parts { span { i style={ "background:" (colour.css()) } {} (name) } } }
        table.bars {
            @if columns.len() > 1 { tr { td {} @for name in columns { th { (name.replace(',', ", ")) } } } }
            @for (name, tallies) in rows {
                tr { th { (name) } @for tally in tallies { td { div {
                    @for (name, colour, ink, count) in parts {
                        @let percent = 100.0 * share(count(tally), tally.played_out());
                        span title=(format!("{name}: {percent:.0}%")) style=(format!("width:{percent:.1}%;background:{};color:{ink}", colour.css())) {
                            @if percent >= LEAST_LABELLED { (format!("{percent:.0}%")) }
                        }
                    }
                } } } }
            }
        }
    }
}
