//! A file of positions with known results, to count a player's mistakes in.

use std::fmt;
use std::path::Path;

use super::Mistakes;
use crate::arena::player::Player;
use crate::engine::error::{bad_input, require};
use crate::engine::game::{Game, MoveList, Position, Rules};
use crate::storage::files;
use crate::storage::position_file;
use crate::{Result, Stop};

const USUAL: &str = include_str!("solved-two-tigers.tsv");
const HARD: &str = include_str!("hard-two-tigers.tsv");

/// A player's mistakes in solved positions.
#[derive(serde::Serialize)]
pub struct SolvedMistakes {
    pub mistakes: Mistakes,
    /// In the built-in positions where at most a quarter of the moves keep the result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hard_mistakes: Option<Mistakes>,
}

impl SolvedMistakes {
    /// Whether the built-in positions were solved for these rules.
    pub fn can_be_counted(rules: &Rules) -> bool {
        rules.of_play() == Rules::TWO_TIGERS.of_play()
    }

    /// In a file's positions, or else in the two sets of 2,000 that are built in.
    pub fn count(
        player: &Player,
        rules: &Rules,
        file: Option<&Path>,
        seed: u64,
        stop: &Stop,
    ) -> Result<Self> {
        let score = |text: &str, source: &str| {
            score(&parse(text, source, rules)?, player, rules, seed, stop)
        };
        let Some(file) = file else {
            let [usual, hard] =
                [USUAL, HARD].map(|text| score(text, "the built-in solved positions"));
            return Ok(Self { mistakes: usual?, hard_mistakes: Some(hard?) });
        };
        let text = files::read_text(file, position_file::MAX_BYTES)?;
        Ok(Self { mistakes: score(&text, &file.to_string_lossy())?, hard_mistakes: None })
    }
}

impl fmt::Display for SolvedMistakes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let usual = &self.mistakes;
        match &self.hard_mistakes {
            Some(hard) => write!(
                f,
                "In positions from weak players' games:\n{usual}\n\nIn hard positions:\n{hard}"
            ),
            None => usual.fmt(f),
        }
    }
}

/// A position in which some move throws the result away, and the moves that keep it.
type Row = (Position, MoveList);

/// A file is for `two-tigers`, unless a line such as `# rules: two-tigers-home` says otherwise.
fn parse(text: &str, source: &str, rules: &Rules) -> Result<Vec<Row>> {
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
    Ok(rows)
}

fn score(rows: &[Row], player: &Player, rules: &Rules, seed: u64, stop: &Stop) -> Result<Mistakes> {
    let games = Vec::from_iter(rows.iter().map(|&(at, _)| Game::starting_at(*rules, at)));
    let mut mistakes = Mistakes::default();
    for ((position, keeping), choice) in rows.iter().zip(player.analyse(&games, seed, stop)?) {
        mistakes.add(position, choice.is_some_and(|choice| !keeping.contains(&choice.chosen)));
    }
    Ok(mistakes)
}
