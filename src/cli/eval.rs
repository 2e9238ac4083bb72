use std::path::{Path, PathBuf};

use serde_json::json;

use super::globals::{one_of, whole};
use super::{Globals, output};
use crate::arena::{Evaluation, Openings, Played, Record, Schedule, Sprt};
use crate::arena::{Mistakes, SolvedPositions};
use crate::agent::Spec;
use crate::player::Player;
use crate::solve::Tables;
use crate::{Result, Stop};

const HELP: &str = "\
Players:
  random                  any legal move
  heuristic[:depth=6]     the baseline: alpha-beta over a fixed score
  rollouts[:sims=1000]    plain MCTS with random playouts
  trained[:sims=200]      the shipped model; sims=0 is its bare policy
  PATH[:sims=200]         a model file, or a run's folder
  ugi:COMMAND             another program, over the Universal Game Interface
  Add tables=DIR to hold a player to the moves that keep the solved result.

Examples:
  laohu eval trained --against heuristic:depth=4 --games 50
  laohu eval trained:sims=800 --solved";

/// Pit one player against another on both sides, or score it on solved positions
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// The player to measure
    player: Spec,
    /// Its opponent
    #[arg(long, value_name = "PLAYER", default_value = "heuristic")]
    against: Spec,
    /// Games on each side [default: 100; with --sprt, at most 5000]
    #[arg(long, value_name = "N", value_parser = whole::<usize>(1, Schedule::MAX_GAMES as u64))]
    games: Option<usize>,
    /// How games begin: random (a placement, then a move each), placements (each in turn) or none
    #[arg(long, default_value = "random", value_parser = one_of(&Openings::NAMES))]
    openings: Openings,
    /// Stop once a sequential test shows the player to be this many Elo stronger, or no stronger
    #[arg(long, value_name = "ELO", num_args = 0..=1, default_missing_value = "30", value_parser = whole::<u32>(1, 1000))]
    sprt: Option<u32>,
    /// Count the player's mistakes in its games, by these tables
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
    /// Add the games to a file of JSON lines, for `laohu replay`
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Play no games, but count mistakes in solved positions: the 2,000 built in, or a file's
    #[arg(long, value_name = "FILE", conflicts_with_all = ["against", "games", "openings", "sprt", "tables", "save"])]
    #[expect(clippy::option_option, reason = "clap's way to make a flag's value optional")]
    solved: Option<Option<PathBuf>>,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        if let Some(file) = &self.solved {
            return self.score(file.as_deref(), globals, stop);
        }
        let (rules, players) =
            globals.players(&[&self.player, &self.against], self.tables.as_deref())?;
        let (player, opponent) = (&players[0], &players[1]);
        let tables =
            self.tables.as_deref().map(|folder| Tables::open(folder, &rules)).transpose()?;
        self.save.as_deref().map(Record::require_writable).transpose()?;
        let mut sprt = self.sprt.map(|elo| Sprt::new(elo.into()));
        let games = self.games.unwrap_or(if sprt.is_some() { 5000 } else { 100 });
        let schedule =
            Schedule { openings: self.openings, ..Schedule::new(rules, games, globals.seed()) };
        let played = match &mut sprt {
            Some(sprt) => sprt.run(player, opponent, &schedule, stop)?,
            None => play_with_a_bar(player, opponent, &schedule, stop)?,
        };

        output::forfeits(played.iter().flatten());
        if let Some(path) = &self.save {
            let as_tigers =
                played[0].iter().map(|game| Record::new(player, opponent, game.clone()));
            let as_children =
                played[1].iter().map(|game| Record::new(opponent, player, game.clone()));
            Record::append(path, as_tigers.chain(as_children))?;
        }
        let evaluation = Evaluation::of(&played);
        let mut json = json!(evaluation);
        let mut text = format!("{player} against {opponent}, under {rules}:\n{evaluation}");
        if let Some(sprt) = sprt {
            (json["sprt"], text) = (json!(sprt), format!("{text}\n{sprt}"));
        }
        if let Some(tables) = tables {
            let mistakes = Mistakes::in_games(&played, &tables, stop)?;
            (json["mistakes"], text) = (json!(mistakes), format!("{text}\n\n{mistakes}"));
        }
        output::result(globals, &json, text)
    }

    fn score(&self, file: Option<&Path>, globals: &Globals, stop: &Stop) -> Result<()> {
        let (rules, player) = globals.player(&self.player, None)?;
        let solved = file.map_or_else(
            || SolvedPositions::shipped(&rules),
            |path| SolvedPositions::load(path, &rules),
        )?;
        let mistakes = solved.score(&player, globals.seed(), stop)?;
        output::result(globals, &json!({"mistakes": mistakes}), &mistakes)
    }
}

fn play_with_a_bar(
    player: &Player,
    opponent: &Player,
    schedule: &Schedule,
    stop: &Stop,
) -> Result<[Vec<Played>; 2]> {
    let bar = output::progress_bar(0, schedule.games.len() as u64, "games a side");
    let mut all = [Vec::new(), Vec::new()];
    for round in schedule.rounds(32 * rayon::current_num_threads()) {
        all.iter_mut()
            .zip(round.both_sides(player, opponent, stop)?)
            .for_each(|(all, games)| all.extend(games));
        bar.inc(round.games.len() as u64);
    }
    Ok(all)
}
