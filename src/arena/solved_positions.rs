//! A file of positions with known results, to count a player's mistakes in.

use std::path::Path;

use rayon::prelude::*;

use super::Mistakes;
use crate::arena::player::Player;
use crate::engine::error::{bad_input, require};
use crate::engine::game::{Game, MoveList, Position, Rules};
use crate::storage::files;
use crate::storage::position_file;
use crate::{Result, Stop};

const USUAL: &str = include_str!("solved-two-tigers.tsv");
const HARD: &str = include_str!("hard-two-tigers.tsv");

/// A player's mistakes in the two sets of 2,000 positions that are built in.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct BuiltInMistakes {
    pub mistakes: Mistakes,
    /// Where at most a quarter of the moves keep the result.
    pub hard_mistakes: Mistakes,
}

impl BuiltInMistakes {
    pub fn count(
        [usual, hard]: &[SolvedPositions; 2],
        player: &Player,
        seed: u64,
        stop: &Stop,
    ) -> Result<Self> {
        Ok(Self {
            mistakes: usual.score(player, seed, stop)?,
            hard_mistakes: hard.score(player, seed, stop)?,
        })
    }
}

impl std::fmt::Display for BuiltInMistakes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "In positions from weak players' games:\n{}\n\nIn hard positions:\n{}",
            self.mistakes, self.hard_mistakes
        )
    }
}

/// Positions in which some move throws the result away, each with the moves that keep it.
pub struct SolvedPositions {
    rules: Rules,
    rows: Vec<(Position, MoveList)>,
}

impl SolvedPositions {
    /// The usual positions that are built in, and the hard ones.
    pub fn shipped(rules: &Rules) -> Result<[Self; 2]> {
        let parse = |text| Self::parse(text, "the built-in solved positions", rules);
        Ok([parse(USUAL)?, parse(HARD)?])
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
            let [position, _, keeping, further @ ..] = cells else {
                return Err(bad_input!(
                    "write a position, its result and the moves that keep it, between tabs"
                ));
            };
            let position = Position::parse(position, rules)?;
            require!(
                further.first().is_none_or(|cell| position.parse_move(cell, rules).is_err()),
                "the fourth column holds a move too; put all that keep the result in the third, between spaces"
            );
            let mut moves = position.moves(rules);
            let keeping = keeping.split_whitespace().map(|text| position.parse_move(text, rules));
            let keeping = keeping.collect::<Result<Vec<_>>>()?;
            moves.retain(|legal| keeping.contains(legal));
            Ok((position, moves))
        };
        let rows = position_file::rows(text).map(|(line, cells)| {
            parse_row(&cells).map_err(|error| error.at(format!("{source}:{line}")))
        });
        let rows: Vec<_> = rows.collect::<Result<_>>()?;
        require!(!rows.is_empty(), "{source}: it holds no positions; write one a line");
        Ok(Self { rules: *rules, rows })
    }

    pub fn score(&self, player: &Player, seed: u64, stop: &Stop) -> Result<Mistakes> {
        let games: Vec<Game> = self
            .rows
            .par_iter()
            .map(|(position, _)| Game::starting_at(self.rules, *position))
            .collect();
        let choices = player.analyse(&games, seed, stop)?;
        let mut mistakes = Mistakes::default();
        for ((position, keeping), choice) in self.rows.iter().zip(choices) {
            mistakes.add(position, choice.is_some_and(|choice| !keeping.contains(&choice.chosen)));
        }
        Ok(mistakes)
    }
}
