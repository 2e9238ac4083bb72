//! Charts and self-contained pages, from plain numbers. All text is escaped on its way in.

mod bars;
mod boards;
mod colour;
mod csv;
mod grid;
mod language;
mod line_chart;
#[cfg(test)]
mod tests;

pub use bars::outcome_bars;
pub use boards::{game, game_script, placement_board, position_board, results_board};
pub use colour::Colour;
pub use csv::csv;
pub use grid::{Grid, table};
pub use language::Language;
pub(crate) use language::say;
pub use line_chart::{LineChart, Series};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::Result;
use crate::engine::error::failure;

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;
const FONT: (&str, u32) = ("sans-serif", 18);

pub fn page(title: &str, body: &Markup) -> String {
    live_page(title, body, false)
}

/// While its work `goes_on`, the page loads itself again every few seconds.
pub fn live_page(title: &str, body: &Markup, goes_on: bool) -> String {
    document(title, &html! { h1 { (title) } (body) }, goes_on)
}

/// A page in the reader's language, with a button for the other. It holds the whole `game`, a page of its
/// own, which any link with a fragment opens.
pub fn page_to_send(title: &str, body: impl Fn(Language) -> Markup, game: &str) -> String {
    // Nothing in the game may end the script that it stands in.
    let game = serde_json::json!(game).to_string().replace('<', "\\u003c");
    let both = html! {
        noscript { style { "main { display: block !important; } .button { display: none; }" } }
        @for language in Language::BOTH {
            main lang=(language.tag()) {
                button.button.language type="button" { (language.choose("中文", "English")) }
                (body(language))
            }
        }
        script #game type="application/json" { (PreEscaped(game)) }
        script type="module" { (PreEscaped(include_str!("sent.js"))) }
    };
    document(title, &both, false)
}

fn document(title: &str, body: &Markup, goes_on: bool) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                @if goes_on { meta http-equiv="refresh" content="5"; }
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { (body) }
        }
    };
    page.into_string()
}

pub fn figure(title: &str, caption: &str, content: Markup) -> Markup {
    html! { figure { h3 { (title) } (content) figcaption { (caption) } } }
}

/// An inline SVG of what `paint` draws.
fn svg(size: (u32, u32), paint: impl FnOnce(&Canvas<'_>) -> Drawn) -> Result<Markup> {
    let mut text = String::new();
    let canvas = SVGBackend::with_string(&mut text, size).into_drawing_area();
    let drawn = canvas.fill(&WHITE).and_then(|()| paint(&canvas)).and_then(|()| canvas.present());
    drop(canvas);
    drawn.map_err(|cause| failure!("cannot draw a chart: {cause}"))?;
    Ok(PreEscaped(text))
}

fn centred() -> TextStyle<'static> {
    TextStyle::from(FONT).pos(Pos::new(HPos::Center, VPos::Center))
}

/// The shares that the tigers and the children won, on a patch of their colour.
fn paint_shares(canvas: &Canvas<'_>, (x, y): (i32, i32), shares: [f64; 2]) -> Drawn {
    let style = TextStyle::from((FONT.0, 15)).pos(Pos::new(HPos::Center, VPos::Center));
    let style = style.color(if shares[1] - shares[0] > 0.7 { &WHITE } else { &BLACK });
    let mut lines = shares.into_iter().zip([("T", y - 7), ("C", y + 8)]);
    lines.try_for_each(|(share, (side, y))| {
        canvas.draw_text(&format!("{side} {:.0}%", 100.0 * share), &style, (x, y))
    })
}
