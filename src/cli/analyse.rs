use std::path::PathBuf;

use itertools::Itertools;
use serde_json::json;

use super::output::extend;
use super::{Globals, output};
use crate::engine::agent::Spec;
use crate::engine::game::{Game, Move, Position};
use crate::engine::search::{Candidate, Choice};
use crate::solve::{SolvedResult, Tables};
use crate::storage::position_file;
use crate::{Result, Stop};

/// Enough to keep every core busy, while results still appear as they are found.
const POSITIONS_AT_ONCE: usize = 1024;
const CANDIDATES_SHOWN: usize = 5;

/// Show a player's move, its estimate, its candidates and the line that it expects in each of some positions
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  echo '...../.T.T./...../...../33333 c' | laohu analyse trained --positions -"
)]
pub struct Args {
    /// Any player, spelt as for `laohu eval`
    player: Spec,
    /// One position a line; - for standard input
    #[arg(long, value_name = "FILE")]
    positions: PathBuf,
    /// Solved tables, to mark each legal move with its result
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        let (rules, player) = globals.player(&self.player, self.tables.as_deref())?;
        let tables = self.tables.map(|folder| Tables::open(&folder, &rules)).transpose()?;
        for positions in position_file::read(&self.positions, &rules)?.chunks(POSITIONS_AT_ONCE) {
            let games: Vec<Game> =
                positions.iter().map(|&at| Game::starting_at(rules, at)).collect();
            for (position, choice) in
                positions.iter().zip(player.analyse(&games, globals.seed(), stop)?)
            {
                let nothing = json!({"move": null, "value": null, "chances": null, "candidates": [], "line": []});
                let mut json = json!({"position": position});
                extend(&mut json, choice.as_ref().map_or(nothing, |choice| json!(choice)));
                let mut text =
                    format!("{position}  {}", choice.as_ref().map_or("game over".into(), describe));
                if let Some(tables) = tables.as_ref().or(player.tables()) {
                    mark(position, tables, &mut json, &mut text)?;
                }
                output::result(globals, &json, text)?;
            }
        }
        Ok(())
    }
}

/// The move and its value, then the expected line and the best few candidates.
fn describe(choice: &Choice) -> String {
    let signed =
        |value: Option<f32>| value.map(|value| format!("  {value:+.3}")).unwrap_or_default();
    let mut text = format!("{}{}", choice.chosen, signed(choice.value));
    if let Some(chances) = choice.chances {
        let percents =
            [chances.tigers, chances.draw, chances.children].map(|chance| 100.0 * chance);
        let [tigers, draw, children] = percents.map(|percent| format!("{percent:.0}%"));
        text += &format!("\n  with best play  tigers {tigers}, draw {draw}, children {children}");
    }
    if choice.line.len() > 1 {
        text += &format!("\n  line  {}", choice.line.iter().join(" "));
    }
    let candidate = |Candidate { legal, visits, prior, value, .. }: &Candidate| {
        format!("\n  {legal}  prior {:>3.0}%  visits {visits:<6}{}", 100.0 * prior, signed(*value))
    };
    text.extend(choice.candidates.iter().take(CANDIDATES_SHOWN).map(candidate));
    text
}

/// Adds the solved result of the position, and of each of its moves.
fn mark(
    position: &Position,
    tables: &Tables,
    json: &mut serde_json::Value,
    text: &mut String,
) -> Result<()> {
    let game = Game::starting_at(*tables.rules(), *position);
    let after = tables.after_each_move_in(&game)?;
    json["solved"] = json!(tables.result_in(&game)?);
    json["solved_moves"] =
        after.iter().map(|(legal, result)| (legal.to_string(), json!(result))).collect();
    for wanted in [SolvedResult::Tigers, SolvedResult::Draw, SolvedResult::Children] {
        let moves: Vec<Move> =
            after.iter().filter(|(_, result)| *result == wanted).map(|&(m, _)| m).collect();
        if !moves.is_empty() {
            *text += &format!("\n  {wanted:<12}  {}", Move::names(&moves).join(" "));
        }
    }
    Ok(())
}
