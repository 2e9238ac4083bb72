//! Results and games, drawn on the board.

use maud::{Markup, PreEscaped, html};
use plotters::prelude::*;

use super::{Canvas, Colour, Drawn, centred, paint_shares, svg};
use crate::Result;
use crate::engine::game::board::Point;
use crate::engine::game::{Bitboard, Game, Position};

/// A grid's spacing, in pixels.
#[derive(Clone, Copy)]
struct Grid(i32);

impl Grid {
    fn at(self, Point(index): Point) -> (i32, i32) {
        (self.0 * i32::from(index % 5) + self.0 / 2, self.0 * i32::from(4 - index / 5) + self.0 / 2)
    }

    fn paint(self, canvas: &Canvas<'_>) -> Drawn {
        let lines = (0..5).flat_map(|n| [[5 * n, 5 * n + 4], [n, n + 20]]);
        lines
            .map(|ends| PathElement::new(ends.map(|end| self.at(Point(end))), Colour::DRAW.0))
            .try_for_each(|line| canvas.draw(&line))
    }
}

/// Some points, each with the shares that the tigers and the children won.
pub fn results_board(shares: &[(Point, [f64; 2])]) -> Result<Markup> {
    let grid = Grid(58);
    svg((290, 300), |canvas| {
        grid.paint(canvas)?;
        for &(point, shares) in shares {
            canvas.draw(&Circle::new(grid.at(point), 25, Colour::of_results(shares).0.filled()))?;
            paint_shares(canvas, grid.at(point), shares)?;
        }
        canvas.draw_text("the children's homes", &centred(), (145, 284))
    })
}

/// A small board with one placement, in the colour of its results.
pub fn placement_board(tigers: Bitboard, shares: [f64; 2]) -> Result<Markup> {
    let grid = Grid(20);
    svg((100, 100), |canvas| {
        grid.paint(canvas)?;
        tigers.points().try_for_each(|point| {
            canvas.draw(&Circle::new(grid.at(point), 9, Colour::of_results(shares).0.filled()))?;
            canvas.draw(&Circle::new(grid.at(point), 9, Colour::INK.0))
        })
    })
}

/// One position, with its coordinates.
pub fn position_board(position: &Position) -> Result<Markup> {
    let grid = Grid(50);
    svg((272, 272), |canvas| {
        let board = canvas.margin(0, 0, 18, 0);
        grid.paint(&board)?;
        for (line, along) in (0..5).zip((25..).step_by(50)) {
            canvas.draw_text(&(5 - line).to_string(), &centred(), (8, along))?;
            board.draw_text(&char::from(b'a' + line).to_string(), &centred(), (along, 260))?;
        }
        for (point, cell) in Point::all().zip(position.cells()).filter(|&(_, cell)| cell != 0) {
            let (colour, ink, label) = if cell < 0 {
                (Colour::TIGERS, &BLACK, "T".into())
            } else {
                (Colour::CHILDREN, &WHITE, cell.to_string())
            };
            board.draw(&Circle::new(grid.at(point), 17, colour.0.filled()))?;
            board.draw_text(&label, &centred().color(ink), grid.at(point))?;
        }
        Ok(())
    })
}

/// A game to step through. Its page needs [`game_script`] once, at the end.
pub fn game(game: &Game) -> Markup {
    let boards: Vec<_> = game.positions().iter().map(|position| position.cells()).collect();
    html! {
        div.game data-boards=(serde_json::json!(boards)) data-moves=(serde_json::json!(game.moves())) {
            svg viewBox="0 0 250 250" width="250" role="img" aria-label="the board" {}
            div {
                button type="button" aria-label="previous move" { "<" }
                input type="range" min="0" max=(game.moves().len()) value="0" aria-label="ply";
                button type="button" aria-label="next move" { ">" }
            }
            output {}
        }
    }
}

pub fn game_script() -> Markup {
    html! { script type="module" { (PreEscaped(include_str!("games.js"))) } }
}
