use std::path::PathBuf;

use super::globals::{one_of, whole};
use super::{Globals, output};
use crate::arena::{MatchRequest, Openings, Schedule, SolvedMistakes};
use crate::engine::agent::Spec;
use crate::{Result, Stop};

const HELP: &str = "\
Players:
  random                  any legal move
  heuristic[:depth=6]     the baseline: alpha-beta over a fixed score
  rollouts[:sims=1000]    plain MCTS with random playouts
  trained[:sims=200]      the shipped model; sims=0 is its bare policy
  trained:level=3         one of eight levels, from a small child to full strength
  PATH[:sims=200]         a model file, or a run's or an export's folder
  FILE.onnx[:sims=200]    any network with the exported graph's inputs and outputs (feature onnx)
  perfect:tables=DIR      the shortest win and the longest loss, from tables with distances
  ugi:COMMAND             another program, over the Universal Game Interface
  Add blunder=0.1 to make that share of moves random, or tables=DIR to hold a player to the moves
  that keep the solved result. A model also takes temperature, variety and the search options.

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
    /// Games on each side [default: 100, or one for each start if more; with --sprt, at most 5000]
    #[arg(long, value_name = "N", value_parser = whole::<usize>(1, Schedule::MAX_GAMES as u64))]
    games: Option<usize>,
    /// How games begin: random (a placement, then a move each), placements (each in turn), balanced
    /// (positions whose result is in doubt) or none
    #[arg(long, default_value = "random", value_parser = one_of(&Openings::NAMES))]
    openings: Openings,
    /// Begin games from these positions in turn, one a line
    #[arg(long, value_name = "FILE", conflicts_with = "openings")]
    starts: Option<PathBuf>,
    /// Stop once a sequential test shows the player to be this many Elo stronger, or no stronger
    #[arg(long, value_name = "ELO", num_args = 0..=1, default_missing_value = "30", value_parser = whole::<u32>(1, MatchRequest::MAX_SPRT_ELO.into()))]
    sprt: Option<u32>,
    /// Count the player's mistakes in its games by these tables, and with distances its wasted plies
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
    /// Add the games to a file of JSON lines, for `laohu replay`
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Play no games, but count mistakes in solved positions: the two sets built in, or a file's
    #[arg(long, value_name = "FILE", conflicts_with_all = ["against", "games", "openings", "starts", "sprt", "tables", "save"])]
    #[expect(clippy::option_option, reason = "clap's way to make a flag's value optional")]
    solved: Option<Option<PathBuf>>,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        if let Some(file) = &self.solved {
            let (rules, player) = globals.player(&self.player, None)?;
            let found =
                SolvedMistakes::count(&player, &rules, file.as_deref(), globals.seed(), stop)?;
            return output::result(globals, &found, &found);
        }
        let (rules, players) =
            globals.players(&[&self.player, &self.against], self.tables.as_deref())?;
        let Self { games, openings, starts, sprt, tables, save, .. } = self;
        let request =
            MatchRequest { games, openings, starts, sprt, tables, save, seed: globals.seed() };
        let bar = output::progress_bar(0, 1, "games a side");
        let players @ [player, opponent] = [&players[0], &players[1]];
        let result = request
            .play(players, rules, stop, |played, games| output::advance(&bar, played, games))?;
        drop(bar);
        output::forfeits(&result.forfeit_reasons);
        let text = format!("{player} against {opponent}, under {rules}:\n{}", result.text(players));
        match request.save.filter(|_| !globals.json) {
            Some(games) => output::result_beside(&games, globals, &result, text)?,
            None => output::result(globals, &result, text)?,
        }
        result.failure.map_or(Ok(()), Err)
    }
}
