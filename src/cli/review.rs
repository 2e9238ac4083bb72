use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use super::globals::whole;
use super::replay::{for_each_game, heading};
use super::{Globals, output};
use crate::arena::player::{Player, Review, ReviewedMove};
use crate::engine::agent::Spec;
use crate::engine::game::Rules;
use crate::engine::judge::{JudgedMove, Outlook};
use crate::solve::Tables;
use crate::{Result, Stop};

/// Judge each move of saved games, and name the one that decided each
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
        let mut loaded: Option<(Rules, Player, Option<Arc<Tables>>)> = None;
        for_each_game(&self.file, self.game, |number, record| {
            let (game, rules) = (&record.played.game, *record.played.game.rules());
            let (_, judge, tables) = match loaded.take().filter(|(known, ..)| *known == rules) {
                Some(same) => loaded.insert(same),
                None => {
                    let judge = Player::from_spec(&self.by, &rules, &globals.ugi())?;
                    output::caveats(std::slice::from_ref(&judge));
                    let tables = self.tables.as_deref().map(|folder| Tables::open(folder, &rules));
                    loaded.insert((rules, judge, tables.transpose()?.map(Arc::new)))
                }
            };
            let review = judge.review(game, 0, tables.as_ref(), globals.seed(), stop)?;
            let is_shown = |each: &&ReviewedMove| self.game.is_some() || each.judged.turning_point;
            let shown = review.moves.iter().filter(is_shown);
            let lines: String = shown.map(|each| format!("\n  {}", line(each))).collect();
            let text = format!(
                "{}\n{}\nturning points: {}; inaccuracies: {}{lines}",
                heading(number, record),
                headline(&review),
                review.turning_points().count(),
                review.moves.iter().filter(|each| each.judged.inaccuracy).count(),
            );
            output::result(globals, &review.json(record.heading(number)), text)
        })
    }
}

fn headline(review: &Review) -> String {
    let at_first = review.moves.first().map(|first| first.judged.outlook_before);
    match (review.decisive(), at_first) {
        (Some(decisive), _) => format!("Decided by: {}", line(decisive).trim_start()),
        (None, Some(Outlook::Win(side))) if review.turning_points().next().is_none() => {
            format!("The judge has the {side} winning from the start.")
        }
        _ => "No single move decided it.".into(),
    }
}

fn line(ReviewedMove { judged, solved }: &ReviewedMove) -> String {
    let JudgedMove { ply, played, side, value_before, value, best, reason, .. } = judged;
    let mut text = format!("{ply:>3}. {side:<9}{played}  {value:+.2}");
    if judged.turning_point || judged.inaccuracy {
        let mark = if judged.turning_point { "turning point" } else { "inaccuracy" };
        let reason = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
        text += &format!("  was {value_before:+.2}; {mark}{reason}; {best} is better");
    }
    if (judged.turning_point || judged.inaccuracy) && judged.line.len() > 1 {
        let sequel = judged.line[1..].iter().join(" ");
        let link = if judged.line[0] == *played { "; it is met by" } else { ", and then" };
        text += &format!("{link} {sequel}");
    }
    if let Some([before, after]) = solved.filter(|[before, after]| before != after) {
        text += &format!(" (solved: {before}, then {after})");
    }
    text
}
