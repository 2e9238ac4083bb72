//! Every player as tigers against every player as children.

use maud::Markup;
use plotters::prelude::*;

use super::{Colour, centred, paint_shares, svg};
use crate::Result;

const CELL: i32 = 42;
/// Room for the axes' labels.
const MARGIN: i32 = 50;

pub struct HeatMap {
    /// By the tigers' player, then the children's, who are shown numbered from 1: the shares that
    /// the tigers and the children won.
    pub shares: Vec<Vec<[f64; 2]>>,
}

impl HeatMap {
    pub fn draw(&self) -> Result<Markup> {
        let side = self.shares.len() as i32 * CELL;
        let size = (side + MARGIN).max(130) as u32;
        svg((size, size), |canvas| {
            for (row, index) in self.shares.iter().zip(0..) {
                let (number, along) = ((index + 1).to_string(), index * CELL + CELL / 2);
                canvas.draw_text(&number, &centred(), (MARGIN - 14, side - along))?;
                canvas.draw_text(&number, &centred(), (MARGIN + along, side + 14))?;
                for (&shares, column) in row.iter().zip(0..) {
                    let (x, y) = (MARGIN + column * CELL, side - (index + 1) * CELL);
                    let corners = [(x + 1, y + 1), (x + CELL - 1, y + CELL - 1)];
                    canvas.draw(&Rectangle::new(corners, Colour::of_results(shares).0.filled()))?;
                    paint_shares(canvas, (x + CELL / 2, y + CELL / 2), shares)?;
                }
            }
            canvas.draw_text("children's player", &centred(), (MARGIN + side / 2, side + 36))?;
            canvas.draw_text(
                "tigers' player",
                &centred().transform(FontTransform::Rotate270),
                (12, (side / 2).max(45)),
            )
        })
    }
}
