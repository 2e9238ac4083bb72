//! Curves over a shared x axis.

use maud::{Markup, html};
use plotters::prelude::*;

use super::{Canvas, Colour, Drawn, FONT, svg};
use crate::Result;

const SIZE: (u32, u32) = (440, 280);
/// Longer names than this stand on end, so that they do not run into each other.
const LONGEST_FLAT_LABEL: usize = 4;
/// Dots on more points than this would hide the line.
const MOST_DOTS: usize = 30;

#[derive(Debug, Clone)]
pub struct Series {
    name: String,
    colour: Colour,
    points: Vec<(f64, f64)>,
    /// For each point, the ends of its band, or of its bar among categories; or empty.
    intervals: Vec<[f64; 2]>,
}

impl Series {
    pub fn new(name: &str, colour: Colour, points: Vec<(f64, f64)>) -> Self {
        Self { name: name.to_owned(), colour, points, intervals: Vec::new() }
    }

    /// Each point comes with the ends of its interval.
    pub fn with_intervals(
        name: &str,
        colour: Colour,
        all: impl Iterator<Item = ((f64, f64), [f64; 2])>,
    ) -> Self {
        let (points, intervals) = all.unzip();
        Self { intervals, ..Self::new(name, colour, points) }
    }
}

pub struct LineChart<'a> {
    x_label: &'a str,
    y_label: &'a str,
    series: Vec<Series>,
    y_top: Option<f64>,
    /// Names for x = 0, 1, 2 and so on, in place of numbers.
    pub categories: Vec<String>,
    /// An x to point out, with a word on why.
    pub mark: Option<(f64, &'a str)>,
}

impl<'a> LineChart<'a> {
    pub const fn new(x_label: &'a str, y_label: &'a str, series: Vec<Series>) -> Self {
        Self { x_label, y_label, series, y_top: None, categories: Vec::new(), mark: None }
    }

    pub fn percentages(self) -> Self {
        Self { y_top: Some(100.0), ..self }
    }

    pub fn draw(&self) -> Result<Markup> {
        let plot = svg((SIZE.0, SIZE.1 + self.label_room()), |canvas| self.paint_plot(canvas))?;
        Ok(html! {
            div.legend {
                @for series in &self.series {
                    span { i style={ "background:" (series.colour.css()) } {} (series.name) }
                }
            }
            (plot)
        })
    }

    /// The height that names on end take.
    fn label_room(&self) -> u32 {
        let longest = self.categories.iter().map(|name| name.chars().count()).max().unwrap_or(0);
        if longest > LONGEST_FLAT_LABEL { 8 * longest.min(24) as u32 } else { 0 }
    }

    fn paint_plot(&self, canvas: &Canvas<'_>) -> Drawn {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let first = points().map(|point| point.0).reduce(f64::min).unwrap_or(0.0);
        let last = points().map(|point| point.0).fold(first + 1.0, f64::max);
        let top = self.y_top.unwrap_or_else(|| {
            let ends = self.series.iter().flat_map(|series| &series.intervals).map(|ends| ends[1]);
            points().map(|point| point.1).chain(ends).fold(1e-3, f64::max)
        });
        let lows = self.series.iter().flat_map(|series| &series.intervals).map(|ends| ends[0]);
        let bottom = points().map(|point| point.1).chain(lows).fold(0.0, f64::min);
        let (margin, height) = ((last - first) * 0.04, top - bottom);
        let (floor, ceiling) = (bottom - 0.03 * height, top + 0.05 * height);
        let mut chart = ChartBuilder::on(canvas)
            .margin_right(24)
            .margin_top(6)
            .x_label_area_size(44 + self.label_room())
            .y_label_area_size(60)
            .build_cartesian_2d(first - margin..last + margin, floor..ceiling)?;
        let x_text = |&x: &f64| match self.categories.get(x.round() as usize) {
            _ if (x - x.round()).abs() > 1e-6 || self.label_room() > 0 => String::new(),
            Some(name) => name.clone(),
            None => format!("{x:.0}"),
        };
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(RGBColor(230, 230, 230))
            .x_labels((self.categories.len() + 1).clamp(7, 22))
            .y_labels(6)
            .x_label_formatter(&x_text)
            .y_label_formatter(&|y| format!("{}", (y * 1e3).round() / 1e3 + 0.0))
            .x_desc(self.x_label)
            .y_desc(self.y_label)
            .label_style(FONT)
            .draw()?;
        let on_end = TextStyle::from(FONT.into_font().transform(FontTransform::Rotate90));
        for (name, x) in self.categories.iter().zip(0..).filter(|_| self.label_room() > 0) {
            let (across, down) = chart.backend_coord(&(f64::from(x), floor));
            canvas.draw_text(name, &on_end, (across + 6, down + 8))?;
        }
        if let Some((x, note)) = self.mark {
            chart.draw_series([PathElement::new([(x, 0.0), (x, top)], Colour::INK.0)])?;
            let offset = if x > (first + last) / 2.0 { -70 } else { 6 };
            let label = Text::new(note.to_owned(), (offset, 0), FONT);
            chart.draw_series([EmptyElement::at((x, top / 2.0)) + label])?;
        }
        for Series { colour: Colour(colour), points, intervals, .. } in &self.series {
            let bar = |(&(x, _), &[low, high]): (&(f64, f64), &[f64; 2])| {
                PathElement::new([(x, low), (x, high)], colour.mix(0.35).stroke_width(5))
            };
            if self.categories.is_empty() && points.len() > 1 {
                let edge = |end: usize| {
                    points.iter().zip(intervals).map(move |(point, ends)| (point.0, ends[end]))
                };
                let outline: Vec<_> = edge(0).chain(edge(1).rev()).collect();
                chart.draw_series([Polygon::new(outline, colour.mix(0.18))])?;
            } else {
                chart.draw_series(points.iter().zip(intervals).map(bar))?;
            }
            chart.draw_series(LineSeries::new(points.iter().copied(), colour.stroke_width(2)))?;
            let dots = points.iter().filter(|_| points.len() <= MOST_DOTS);
            chart.draw_series(dots.map(|&point| Circle::new(point, 3, colour.filled())))?;
        }
        Ok(())
    }
}
