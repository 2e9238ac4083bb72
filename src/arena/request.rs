//! A match as a user asks for it, from the command line or from Python.

use std::path::PathBuf;

use super::player::Player;
use super::{GamesWriter, Match, MatchResult, Openings, SavedGame, Schedule, Sprt};
use crate::engine::game::Rules;
use crate::solve::Tables;
use crate::storage::position_file;
use crate::{Result, Stop};

pub struct MatchRequest {
    /// On each side.
    pub games: Option<usize>,
    pub openings: Openings,
    /// A file of positions, which take the place of the openings.
    pub starts: Option<PathBuf>,
    /// The Elo that a sequential test looks for.
    pub sprt: Option<u32>,
    pub tables: Option<PathBuf>,
    /// A file to add the games to.
    pub save: Option<PathBuf>,
    pub seed: u64,
}

impl MatchRequest {
    pub const MAX_SPRT_ELO: u32 = 1000;

    /// `progress` hears how many games a side have been played, and of how many.
    pub fn play(
        &self,
        [player, opponent]: [&Player; 2],
        rules: Rules,
        stop: &Stop,
        progress: impl Fn(usize, usize),
    ) -> Result<MatchResult> {
        let tables =
            self.tables.as_deref().map(|folder| Tables::open(folder, &rules)).transpose()?;
        let starts = self.starts.as_deref().map(|file| position_file::read_starts(file, &rules));
        let starts = starts.transpose()?.unwrap_or_default();
        let games =
            self.games.unwrap_or(starts.len().max(if self.sprt.is_some() { 5000 } else { 100 }));
        let mut schedule = Schedule::new(rules, self.openings, games, self.seed);
        schedule.starts = starts.into();
        let mut meeting = Match::new(player, opponent, schedule);
        meeting.sprt = self.sprt.map(|elo| Sprt::new(elo.into()));
        meeting.tables = tables.as_ref();
        meeting.require_tables()?;
        let mut writer = self.save.as_deref().map(GamesWriter::open).transpose()?;

        let mut played = 0;
        progress(played, games);
        meeting.play(stop, |pairs| {
            played += pairs.len();
            progress(played, games);
            let saved = pairs.iter().cloned().flat_map(|[first, second]| {
                [SavedGame::new(player, opponent, first), SavedGame::new(opponent, player, second)]
            });
            writer.as_mut().map_or(Ok(()), |writer| writer.append(saved))
        })
    }
}
