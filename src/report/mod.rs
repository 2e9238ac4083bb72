//! Charts and self-contained pages, from plain numbers. All text is escaped on its way in.

mod colour;
mod heat_map;
mod line_chart;

pub use colour::Colour;
pub use heat_map::HeatMap;
pub use line_chart::{LineChart, Series};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::{Error, Result};

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;
const FONT: (&str, u32) = ("sans-serif", 16);

pub fn page(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { h1 { (title) } (body) }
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
    drawn.map_err(|cause| Error::Failure(format!("cannot draw a chart: {cause}")))?;
    Ok(PreEscaped(text))
}
