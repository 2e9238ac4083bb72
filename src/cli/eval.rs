use std::path::PathBuf;

use serde_json::json;

use super::globals::whole;
use super::{Globals, output};
use crate::arena::mistakes::SolvedPositions;
use crate::arena::{Evaluation, Openings, Schedule};
use crate::player::Spec;
use crate::{Result, Stop};

/// Pit one player against another, on both sides
#[derive(clap::Args)]
pub struct Args {
    player: Spec,
    #[arg(long, value_name = "PLAYER", default_value = "heuristic")]
    against: Spec,
    #[arg(long, value_name = "N", default_value = "100", value_parser = whole::<usize>(1, Schedule::MAX_GAMES as u64))]
    games: usize,
    #[arg(long, value_enum, default_value = "random")]
    openings: Openings,
    #[arg(long, value_name = "FILE")]
    solved: Option<Option<PathBuf>>,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        let (rules, players) = globals.players(&[&self.player, &self.against], None)?;
        if let Some(file) = &self.solved {
            let solved = file.as_ref().map_or_else(|| SolvedPositions::shipped(&rules), |path| SolvedPositions::load(path, &rules))?;
            let mistakes = solved.score(&players[0], globals.seed(), stop)?;
            return output::result(globals, &json!({"mistakes": mistakes}), &mistakes);
        }
        let schedule = Schedule { openings: self.openings, ..Schedule::new(rules, self.games, globals.seed()) };
        let evaluation = Evaluation::of(&schedule.both_sides(&players[0], &players[1], stop)?);
        output::result(globals, &evaluation, &evaluation)
    }
}
