//! How games ended, as a bar for each set of them.

use maud::{Markup, html};

use super::{Colour, Language};
use crate::arena::Tally;
use crate::arena::interval::share;

/// A narrower part of a bar has no room for its number.
const LEAST_LABELLED: f64 = 16.0;

/// Each row has a name, and a tally for each of the `columns`.
pub fn outcome_bars(language: Language, columns: &[&str], rows: &[(String, Vec<Tally>)]) -> Markup {
    type Count = fn(&Tally) -> usize;
    let parts: [(_, _, _, Count); 3] = [
        (language.choose("tigers win", "老虎胜"), Colour::TIGERS, "#000", |tally| tally.tigers),
        (language.choose("drawn", "和棋"), Colour::DRAW, "#000", Tally::draws),
        (language.choose("children win", "小孩胜"), Colour::CHILDREN, "#fff", |tally| {
            tally.children
        }),
    ];
    html! {
        div.legend { @for (name, colour, ..) in parts { span { i style={ "background:" (colour.css()) } {} (name) } } }
        table.bars {
            @if columns.len() > 1 { tr { td {} @for name in columns { th { (name) } } } }
            @for (name, tallies) in rows {
                tr { th { (name) } @for tally in tallies { td { div {
                    @for (name, colour, ink, count) in parts {
                        @let percent = 100.0 * share(count(tally), tally.played_out());
                        span title=(format!("{name}: {percent:.0}%")) style=(format!("width:{percent:.1}%;background:{};color:{ink}", colour.css())) {
                            @if percent >= LEAST_LABELLED { (format!("{percent:.0}%")) }
                        }
                    }
                } } @if columns.len() == 1 { td.games { (tally.games) (language.choose(" games", " 局")) } } } }
            }
        }
    }
}
