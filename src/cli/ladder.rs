use std::path::PathBuf;

use super::globals::{one_of, whole};
use super::{Globals, output};
use crate::arena::{Openings, Schedule};
use crate::engine::agent::Spec;
use crate::studies::ladder::{self, Ladder, MAX_PLAYERS};
use crate::{Result, Stop};

/// Rate a run's checkpoints and any other players, as tigers and as children, by a round robin
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  laohu ladder runs/quick:sims=32 heuristic:depth=4 --openings balanced --out ladders/quick"
)]
pub struct Args {
    /// Players, spelt as for `laohu eval`; a run's folder stands for several of its checkpoints
    #[arg(required = true)]
    players: Vec<Spec>,
    /// How many of a run's checkpoints play, evenly spaced from its first to its last
    #[arg(long, value_name = "N", default_value = "6", value_parser = whole::<usize>(1, MAX_PLAYERS as u64))]
    checkpoints: usize,
    /// Games for each player as tigers against each as children
    #[arg(long, value_name = "N", default_value = "20", value_parser = whole::<usize>(1, Schedule::MAX_GAMES as u64))]
    games: usize,
    /// How games begin, as for `laohu eval`: random, placements, balanced or none
    #[arg(long, default_value = "random", value_parser = one_of(&Openings::NAMES))]
    openings: Openings,
    /// A folder for results.csv and report.html, which plots rating against training
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self, globals: &Globals, stop: &Stop) -> Result<()> {
        let specs = ladder::with_checkpoints(&self.players, self.checkpoints)?;
        let (rules, players) = globals.players(&specs.iter().collect::<Vec<_>>(), None)?;
        let schedule = Schedule::new(rules, self.openings, self.games, globals.seed());
        let bar = output::progress_bar(0, players.len().pow(2) as u64, "matches");
        let ladder = Ladder::play(&players, &schedule, self.out.as_deref(), stop, || bar.inc(1))?;
        drop(bar);
        output::forfeits(&ladder.forfeit_reasons);
        ladder.warnings.iter().for_each(output::warning);
        output::result(globals, &ladder.json(), &ladder)
    }
}
