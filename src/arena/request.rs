//! A match as a user asks for it, from the command line or from Python.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::player::Player;
use super::{Contest, GamesWriter, Openings, Record, Schedule, Sprt};
use crate::engine::game::Rules;
use crate::solve::Tables;
use crate::storage::position_file;
use crate::{Error, Result, Stop};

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

pub struct MatchReport {
    pub json: Value,
    pub text: String,
    pub forfeit_reasons: BTreeSet<String>,
    /// What went wrong beside the games, whose results still stand.
    pub failure: Option<Error>,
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
    ) -> Result<MatchReport> {
        let tables =
            self.tables.as_deref().map(|folder| Tables::open(folder, &rules)).transpose()?;
        let starts = self.starts.as_deref().map(|file| position_file::read_starts(file, &rules));
        let starts = starts.transpose()?.unwrap_or_default();
        let games =
            self.games.unwrap_or(starts.len().max(if self.sprt.is_some() { 5000 } else { 100 }));
        let schedule = Schedule::new(rules, games, self.seed);
        let schedule = Schedule { openings: self.openings, starts: starts.into(), ..schedule };
        let mut contest = Contest::new(player, opponent, schedule);
        (contest.sprt, contest.tables) =
            (self.sprt.map(|elo| Sprt::new(elo.into())), tables.as_ref());
        contest.require_tables()?;
        let mut writer = self.save.as_deref().map(GamesWriter::open).transpose()?;

        let mut played = 0;
        progress(played, games);
        let result = contest.play(stop, |pairs| {
            played += pairs.len();
            progress(played, games);
            let records = pairs.iter().cloned().flat_map(|[first, second]| {
                [Record::new(player, opponent, first), Record::new(opponent, player, second)]
            });
            writer.as_mut().map_or(Ok(()), |writer| writer.append(records))
        })?;

        let (table, pairs) = (result.evaluation.table(), result.evaluation.pairs);
        let (mut json, mut text) = (
            json!(result.evaluation),
            format!("{player} against {opponent}, under {rules}:\n{table}"),
        );
        // A test of fixed size says nothing at a stop that the games chose.
        match result.sprt {
            Some(sprt) => (json["sprt"], text) = (json!(sprt), format!("{text}\n{sprt}")),
            None => text += &format!("\n{}\n{}", pairs.sentence(player, opponent), pairs.elo()),
        }
        if let Some(mistakes) = result.mistakes {
            (json["mistakes"], text) = (json!(mistakes), format!("{text}\n\n{mistakes}"));
        }
        if let Some(wasted) = result.wasted_plies {
            (json["wasted_plies"], text) = (json!(wasted), format!("{text}\n\n{wasted}"));
        }
        Ok(MatchReport {
            json,
            text,
            forfeit_reasons: result.forfeit_reasons,
            failure: result.failure,
        })
    }
}
