//! Positions in which only one move keeps the result.
//!
//! They come from games between fallible players, so they look like positions that people meet.
//! Such games seldom end in a trap that must be timed exactly, so some positions are made near one.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::path::Path;

use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;

use crate::engine::agent::{Agent, Session, heuristic_moves};
use crate::engine::error::{bad_input, require};
use crate::engine::game::scatter::{near_trap, scattered};
use crate::engine::game::{Game, Move, Position, Rules, Side};
use crate::engine::random::{Purpose, Random, stream};
use crate::solve::Tables;
use crate::storage::files;
use crate::{Result, Stop};

const VERSION: u32 = 1;
/// The depths of `heuristic` that find the first four difficulties. None of them finds the fifth.
const DEPTHS: [u32; 4] = [2, 4, 6, 8];
const PLAYER: &str = "heuristic:depth=3,blunder=0.1";
const MOST_PLIES: u32 = 80;
/// With fewer moves to choose among, a guess would do.
const FEWEST_MOVES: usize = 4;
const TRAPS_TRIED: usize = 16;
const MOST_PLIES_BEFORE_TRAP: usize = 16;
const GAMES_AT_ONCE: u64 = 256;
/// The candidates beyond those that are asked for, so that the rare kinds turn up.
const SPARE: usize = 1500;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Goal {
    Win,
    Draw,
}

#[derive(Debug, Serialize)]
pub struct Puzzle {
    version: u32,
    position: Position,
    solution: Move,
    difficulty: u8,
    rules: String,
    goal: Goal,
    /// How long the win takes, where the tables have distances.
    plies: Option<u32>,
}

/// Up to `count` puzzles, from easy to hard, shared evenly among sides, difficulties and goals.
/// `progress` hears how many candidates there are, and how many are wanted.
pub fn find(
    tables: &Tables,
    count: usize,
    seed: u64,
    stop: &Stop,
    progress: impl Fn(usize, usize),
) -> Result<Vec<Puzzle>> {
    let most = tables
        .most_children()
        .ok_or_else(|| bad_input!("the tables lack their smallest layer; solve there again"))?;
    let children = most.min(tables.rules().children);
    let short = Rules {
        children,
        home_capacity: Some(tables.rules().home_capacity()),
        max_plies: MOST_PLIES,
        ..*tables.rules()
    };
    let (player, wanted) = (Agent::new(PLAYER, &short)?, count + SPARE.min(15 * count));
    let (mut kinds, mut seen) = (BTreeMap::<_, VecDeque<Puzzle>>::new(), HashSet::new());
    for round in 0..(20 * wanted as u64).div_ceil(GAMES_AT_ONCE) {
        let games = (round * GAMES_AT_ONCE..(round + 1) * GAMES_AT_ONCE).into_par_iter();
        let found = games.map(|index| {
            in_a_game(tables, short, &player, stream(seed, Purpose::Analysis, index), stop)
        });
        for puzzle in found.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            let Puzzle { position, difficulty, goal, .. } = puzzle;
            if seen.insert(position.key().min(position.mirrored().key())) {
                let kind = (difficulty, position.to_move() as u8, goal);
                kinds.entry(kind).or_default().push_back(puzzle);
            }
        }
        progress(seen.len().min(wanted), wanted);
        if seen.len() >= wanted {
            break;
        }
    }
    // The rarest kinds are not left out of a small set: it takes a kind of each difficulty in turn.
    let mut kinds = Vec::from_iter(kinds);
    kinds.sort_by_key(|&((difficulty, side, goal), _)| (goal, (difficulty + side) % 2));
    // A short win can be seen to its end, and so makes the better puzzle.
    kinds
        .iter_mut()
        .for_each(|(_, kind)| kind.make_contiguous().sort_by_key(|puzzle| puzzle.plies));
    let (mut puzzles, top_level) = (Vec::new(), Agent::new("trained:level=8", tables.rules())?);
    while puzzles.len() < count && kinds.iter().any(|(_, kind)| !kind.is_empty()) {
        for puzzle in kinds.iter_mut().filter_map(|(_, kind)| kind.pop_front()) {
            // The page's own best player must be able to show the way.
            let game = Game::starting_at(*tables.rules(), puzzle.position);
            let chosen = Session::new(&top_level).choose(&game, seed, stop)?.map(|it| it.chosen);
            if puzzles.len() < count && chosen == Some(puzzle.solution) {
                puzzles.push(puzzle);
            }
        }
    }
    puzzles.sort_by_key(|puzzle| puzzle.difficulty);
    Ok(puzzles)
}

/// At most one puzzle for each side, since those of one game are much alike, and one near a trap.
fn in_a_game(
    tables: &Tables,
    rules: Rules,
    player: &Agent,
    mut random: Random,
    stop: &Stop,
) -> Result<Vec<Puzzle>> {
    // Small layers hold little but draws and losses, so the larger of two starts is taken.
    let starts = [(); 2].map(|()| scattered(&rules, &mut random));
    let Some(start) = starts.into_iter().flatten().max_by_key(Position::child_count) else {
        return Ok(Vec::new());
    };
    let (mut game, mut session, seed) =
        (Game::starting_at(rules, start), Session::new(player), random.random());
    while let Some(choice) = session.choose(&game, seed, stop)? {
        game.play_unchecked(choice.chosen);
    }
    let mut positions = game.positions().to_vec();
    positions.shuffle(&mut random);
    let for_side = |side: Side| {
        let turns = positions.iter().filter(|position| position.to_move() == side);
        turns.filter_map(|position| puzzle(tables, position, stop).transpose()).next()
    };
    stop.check()?;
    let near_traps =
        (0..TRAPS_TRIED).filter_map(|_| near_trap(&rules, MOST_PLIES_BEFORE_TRAP, &mut random));
    let near_traps = near_traps.filter(|position| position.to_move() == Side::Children);
    let traps = near_traps.filter_map(|position| puzzle(tables, &position, stop).transpose());
    Side::BOTH.into_iter().filter_map(for_side).chain(traps.take(1)).collect()
}

fn puzzle(tables: &Tables, position: &Position, stop: &Stop) -> Result<Option<Puzzle>> {
    let (rules, moves) = (tables.rules(), position.moves(tables.rules()));
    let game = Game::starting_at(*rules, *position);
    let &[solution] = tables.keeping_moves_in(&game)?.as_slice() else { return Ok(None) };
    if moves.len() < FEWEST_MOVES {
        return Ok(None);
    }
    let misses =
        |&&depth: &&u32| heuristic_moves(&game, &moves, depth, stop).0.as_slice() != [solution];
    let is_won = tables.result_in(&game)?.winner().is_some();
    let has_distances = tables.has_distances(position.child_count());
    Ok(Some(Puzzle {
        version: VERSION,
        position: *position,
        solution,
        difficulty: 1 + DEPTHS.iter().take_while(misses).count() as u8,
        rules: rules.to_string(),
        goal: if is_won { Goal::Win } else { Goal::Draw },
        plies: if is_won && has_distances { tables.plies(position)? } else { None },
    }))
}

/// Refuses, before any work, a file that holds something else or cannot be written.
pub fn require_replaceable(out: &Path) -> Result<()> {
    files::require_replaceable(out, "puzzles", |file| {
        let mut lines = serde_json::Deserializer::from_reader(std::io::BufReader::new(file))
            .into_iter::<serde_json::Value>();
        lines.all(|line| {
            line.is_ok_and(|line| line["solution"].is_string() && line["difficulty"].is_u64())
        })
    })
}

pub fn write(puzzles: &[Puzzle], out: &Path) -> Result<()> {
    require!(!puzzles.is_empty(), "no position in these tables makes a puzzle; solve more layers");
    let lines: String =
        puzzles.iter().map(|puzzle| format!("{}\n", serde_json::json!(puzzle))).collect();
    files::write_output(out, |file| file.write_all(lines.as_bytes()))
}
