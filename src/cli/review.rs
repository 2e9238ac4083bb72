use std::path::PathBuf;

use serde_json::json;

use super::globals::whole;
use super::replay::{for_each_game, heading};
use super::{Globals, output};
use crate::arena::player::{Player, ReviewedMove};
use crate::engine::agent::Spec;
use crate::engine::game::Rules;
use crate::engine::review::JudgedMove;
use crate::solve::Tables;
use crate::{Result, Stop};

/// Judge each move of saved games, and show their turning points
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laohu review games.jsonl --game 1")]
pub struct Args {
    /// A file that `laohu eval --save` wrote
    file: PathBuf,
    /// The one game to judge, from 1, with all its moves shown
    #[arg(long, value_name = "N", value_parser = whole::<usize>(1, u32::MAX.into()))]
    game: Option<usize>,
    /// The judge: a model, spelt as for `laohu eval`
    #[arg(long, value_name = "PLAYER", default_value = "trained")]
    by: Spec,
    /// Solved tables, by which the turning points are exact
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        // Each game brings its own rules, and the judge is loaded again only when they change.
        let mut loaded: Option<(Rules, Player, Option<Tables>)> = None;
        for_each_game(&self.file, self.game, |number, record| {
            let (game, rules) = (&record.played.game, *record.played.game.rules());
            let (_, judge, tables) = match loaded.take().filter(|(known, ..)| *known == rules) {
                Some(same) => loaded.insert(same),
                None => {
                    let judge = Player::from_spec(&self.by, &rules, &globals.ugi())?;
                    output::caveats(std::slice::from_ref(&judge));
                    let tables = self.tables.as_deref().map(|folder| Tables::open(folder, &rules));
                    loaded.insert((rules, judge, tables.transpose()?))
                }
            };
            let moves = judge.review(game, tables.as_ref(), globals.seed(), stop)?;
            let turning = || moves.iter().filter(|each| each.judged.turning_point);
            let shown =
                moves.iter().filter(|each| self.game.is_some() || each.judged.turning_point);
            let lines: String = shown.map(line).collect();
            let text = format!(
                "{}; turning points: {}{lines}",
                heading(number, record),
                turning().count()
            );
            let json = json!({
                "game": number, "tigers": record.tigers, "children": record.children,
                "outcome": record.played.outcome, "forfeit": record.played.forfeit, "moves": moves,
                "turning_points": turning().map(|each| each.judged.ply).collect::<Vec<_>>(),
            });
            output::result(globals, &json, text)
        })
    }
}

fn line(ReviewedMove { judged, solved }: &ReviewedMove) -> String {
    let JudgedMove { ply, played, side, value_before, value, best, turning_point, .. } = judged;
    let mut text = format!("\n  {ply:>3}. {side:<9}{played}  {value:+.2}");
    if *turning_point {
        text += &format!("  was {value_before:+.2}; {best} is better");
    }
    if let Some([before, after]) = solved.filter(|[before, after]| before != after) {
        text += &format!(" (solved: {before}, then {after})");
    }
    text
}
