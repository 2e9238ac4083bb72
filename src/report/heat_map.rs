//! Every player as tigers against every player as children.

use maud::Markup;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Canvas, Colour, Drawn, FONT, svg};
use crate::Result;

const CELL: i32 = 56;
const LINE: i32 = 17;

pub struct HeatMap<'a> {
    /// A name may have a second line.
    pub players: &'a [String],
    /// By the tigers' player, then the children's: the shares that the tigers and the children won.
    pub shares: Vec<Vec<[f64; 2]>>,
}

impl HeatMap<'_> {
    pub fn draw(&self) -> Result<Markup> {
        let longest = self.players.iter().flat_map(|name| name.lines()).map(|line| line.chars().count()).max();
        let label = 7 * longest.unwrap_or(0) as i32 + 6;
        let (count, width) = (self.players.len() as i32, label.max(CELL));
        let left = label + 34;
        let size = ((left + count * width + 4).max(240) as u32, (count * CELL + 4 * LINE) as u32);
        svg(size, |canvas| self.paint(canvas, left, width))
    }

    fn paint(&self, canvas: &Canvas<'_>, left: i32, width: i32) -> Drawn {
        let centred = |size: u32| TextStyle::from((FONT.0, size)).pos(Pos::new(HPos::Center, VPos::Center));
        let lines = |text: &str, (x, y): (i32, i32), style: &TextStyle<'_>| {
            let top = y - (text.lines().count() as i32 - 1) * LINE / 2;
            text.lines().zip(0..).try_for_each(|(line, n)| canvas.draw_text(line, style, (x, top + n * LINE)))
        };
        let count = self.players.len() as i32;
        let bottom = count * CELL;
        for ((name, row), index) in self.players.iter().zip(&self.shares).zip(0..) {
            let y = bottom - index * CELL - CELL / 2;
            lines(name, ((left + 28) / 2, y), &centred(15))?;
            lines(name, (left + index * width + width / 2, bottom + LINE + 4), &centred(15))?;
            for (&[tigers, children], column) in row.iter().zip(0..) {
                let (x, fill) = (left + column * width, Colour::of_results(tigers, children));
                canvas.draw(&Rectangle::new([(x + 1, y - CELL / 2 + 1), (x + width - 1, y + CELL / 2 - 1)], fill.0.filled()))?;
                let text = format!("{:.0}\n{:.0}", 100.0 * tigers, 100.0 * children);
                lines(&text, (x + width / 2, y), &centred(FONT.1).color(if children > 0.7 { &WHITE } else { &BLACK }))?;
            }
        }
        canvas.draw_text("children's player", &centred(FONT.1), (left + count * width / 2, bottom + 3 * LINE + 4))?;
        canvas.draw_text("tigers' player", &centred(FONT.1).transform(FontTransform::Rotate270), (10, bottom / 2))
    }
}
