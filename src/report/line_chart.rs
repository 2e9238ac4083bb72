//! Curves over a shared x axis.

use maud::Markup;
use plotters::prelude::*;

use super::{Canvas, Colour, Drawn, FONT, svg};
use crate::Result;

const SIZE: (u32, u32) = (440, 320);
const LEGEND_HEIGHT: u32 = 44;
/// Dots on more points than this would hide the line.
const MOST_DOTS: usize = 30;

#[derive(Debug, Clone)]
pub struct Series {
    name: String,
    colour: Colour,
    points: Vec<(f64, f64)>,
    /// For each point, the ends of its error bar; or empty.
    pub intervals: Vec<[f64; 2]>,
}

impl Series {
    pub fn new(name: &str, colour: Colour, points: Vec<(f64, f64)>) -> Self {
        Self { name: name.to_owned(), colour, points, intervals: Vec::new() }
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
        svg(SIZE, |canvas| {
            let (legend, plot) = canvas.split_vertically(LEGEND_HEIGHT);
            self.paint_legend(&legend)?;
            self.paint_plot(&plot)
        })
    }

    fn paint_legend(&self, canvas: &Canvas<'_>) -> Drawn {
        for (series, index) in self.series.iter().zip(0..) {
            let (x, y) = (60 + 170 * (index % 2), 10 + 20 * (index / 2));
            canvas
                .draw(&Rectangle::new([(x, y - 2), (x + 18, y + 3)], series.colour.0.filled()))?;
            canvas.draw(&Text::new(series.name.as_str(), (x + 24, y - 5), FONT))?;
        }
        Ok(())
    }

    fn paint_plot(&self, canvas: &Canvas<'_>) -> Drawn {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let first = points().map(|point| point.0).reduce(f64::min).unwrap_or(0.0);
        let last = points().map(|point| point.0).fold(first + 1.0, f64::max);
        let top = self.y_top.unwrap_or_else(|| points().map(|point| point.1).fold(1e-3, f64::max));
        let margin = (last - first) * 0.04;
        let mut chart = ChartBuilder::on(canvas)
            .margin_right(24)
            .x_label_area_size(44)
            .y_label_area_size(60)
            .build_cartesian_2d(first - margin..last + margin, -0.03 * top..1.05 * top)?;
        let x_text = |&x: &f64| match self.categories.get(x.round() as usize) {
            _ if (x - x.round()).abs() > 1e-6 => String::new(),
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
        if let Some((x, note)) = self.mark {
            chart.draw_series([PathElement::new(
                [(x, 0.0), (x, top)],
                Colour::INK.0.stroke_width(1),
            )])?;
            let offset = if x > (first + last) / 2.0 { -70 } else { 6 };
            chart
                .draw_series([EmptyElement::at((x, top / 2.0))
                    + Text::new(note.to_owned(), (offset, 0), FONT)])?;
        }
        for Series { colour: Colour(colour), points, intervals, .. } in &self.series {
            let bar = |(&(x, _), &[low, high]): (&(f64, f64), &[f64; 2])| {
                PathElement::new([(x, low), (x, high)], colour.mix(0.35).stroke_width(5))
            };
            chart.draw_series(points.iter().zip(intervals).map(bar))?;
            chart.draw_series(LineSeries::new(points.iter().copied(), colour.stroke_width(2)))?;
            let dots = points.iter().filter(|_| points.len() <= MOST_DOTS);
            chart.draw_series(dots.map(|&point| Circle::new(point, 3, colour.filled())))?;
        }
        Ok(())
    }
}
