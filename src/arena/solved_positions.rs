//! A file of positions with known results, to count a player's mistakes in.

use std::path::Path;

use rayon::prelude::*;

use super::Mistakes;
use crate::error::{bad_input, require};
use crate::game::{Game, MoveList, Position, Rules};
use crate::position_file;
use crate::player::Player;
use crate::{Result, Stop, files};

const SHIPPED: &str = include_str!("solved-two-tigers.tsv");

/// Positions in which some move throws the result away, each with the moves that keep it.
pub struct SolvedPositions {
    rules: Rules,
    rows: Vec<(Position, MoveList)>,
}

impl SolvedPositions {
    /// The 2,000 positions built into the binary.
    pub fn shipped(rules: &Rules) -> Result<Self> {
        Self::parse(SHIPPED, "the built-in solved positions", rules)
    }

    pub fn load(path: &Path, rules: &Rules) -> Result<Self> {
        let text = files::read_text(path, position_file::MAX_BYTES)?;
        Self::parse(&text, &path.display().to_string(), rules)
    }

    /// A file is for `two-tigers`, unless a line such as `# rules: two-tigers-home` says otherwise.
    fn parse(text: &str, source: &str, rules: &Rules) -> Result<Self> {
        let stated = text.lines().find_map(|line| line.trim().strip_prefix("# rules:"));
        let solved_for =
            stated.map_or(Ok(Rules::TWO_TIGERS), str::parse).map_err(|error| error.at(source))?;
        require!(
            solved_for.of_play() == rules.of_play(),
            "{source}: solved for {solved_for}, which says nothing about {rules}"
        );
        let parse_row = |cells: &[String]| {
            let [position, _, keeping] = cells else {
                return Err(bad_input!(
                    "write a position, its result and the moves that keep it, between tabs"
                ));
            };
            let position = Position::parse(position, rules)?;
            let mut moves = position.moves(rules);
            let keeping = keeping.split_whitespace().map(|text| position.parse_move(text, rules));
            let keeping = keeping.collect::<Result<Vec<_>>>()?;
            moves.retain(|legal| keeping.contains(legal));
            Ok((position, moves))
        };
        let rows = position_file::rows(text).map(|(line, cells)| {
            parse_row(&cells).map_err(|error| error.at(format!("{source}:{line}")))
        });
        Ok(Self { rules: *rules, rows: rows.collect::<Result<_>>()? })
    }

    pub fn score(&self, player: &Player, seed: u64, stop: &Stop) -> Result<Mistakes> {
        let games: Vec<Game> = self
            .rows
            .par_iter()
            .map(|(position, _)| Game::starting_at(self.rules, *position))
            .collect();
        let choices = player.analyse(&games, seed, stop)?;
        Ok(Mistakes::count(self.rows.iter().zip(choices).map(|((position, keeping), choice)| {
            (*position, choice.is_some_and(|choice| !keeping.contains(&choice.chosen)))
        })))
    }
}
