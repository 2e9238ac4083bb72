//! A ladder's `report.html`.

use maud::{Markup, html};

use super::Ladder;
use crate::Result;
use crate::arena::player::names::public_path;
use crate::engine::game::Side;
use crate::report::{self, Grid, LineChart, Series, figure, table};

pub fn page(ladder: &Ladder) -> Result<String> {
    let row = |player: usize| {
        let [as_tigers, as_children] = ladder.ratings[player].map(|rating| rating.to_string());
        vec![format!("{}. {}", player + 1, ladder.names[player]), as_tigers, as_children]
    };
    let rows = Vec::from_iter((0..ladder.names.len()).map(row));
    let cells = ladder.table.iter().map(|row| row.iter().copied().map(Some).collect()).collect();
    let caption = "Later checkpoints should turn each column more orange going down, and each row more \
        blue going right. Where that reverses, the later one has forgotten something.";
    let body = html! {
        p.headline { (ladder.headline()) }
        div.grid { (learning_curves(ladder)?) }
        (table(&["player", "Elo as tigers (95%)", "Elo as children (95%)"], &rows))
        (figure("Cross table", caption, Grid::cross_table(&ladder.names, cells).draw()))
    };
    Ok(report::page(&ladder.title, &body))
}

/// A chart for each run that has several checkpoints on the ladder.
fn learning_curves(ladder: &Ladder) -> Result<Markup> {
    let kept = ladder.checkpoints.iter().zip(&ladder.ratings);
    let mut kept =
        Vec::from_iter(kept.filter_map(|(kept, ratings)| Some((kept.as_ref()?, ratings))));
    kept.sort_by_key(|(kept, _)| (&kept.run, kept.positions));
    let mut charts = Vec::new();
    for run in kept.chunk_by(|a, b| a.0.run == b.0.run).filter(|run| run.len() > 1) {
        let (unit, x_label) = match run[run.len() - 1].0.positions {
            ..5_000_000 => (1e3, "thousands of positions"),
            _ => (1e6, "millions of positions"),
        };
        let series = |side: Side| {
            let each = run.iter().map(|(kept, ratings)| {
                let rating = ratings[side as usize];
                let ends = [rating.low, rating.high].map(|end| end.unwrap_or(rating.elo));
                ((kept.positions as f64 / unit, rating.elo), ends)
            });
            Series::with_intervals(&format!("as {side}"), side.into(), each)
        };
        let chart = LineChart::new(x_label, "Elo", Side::BOTH.map(series).into()).draw()?;
        let title = format!("Rating against training: {}", public_path(&run[0].0.run));
        charts.push(figure(&title, "Bands are 95% intervals.", chart));
    }
    Ok(html! { @for chart in charts { (chart) } })
}
