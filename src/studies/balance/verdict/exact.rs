//! The result of best play, where it is on record or can be worked out in the time.

use super::Question;
use super::best_play::{BestPlay, Evidence};
use crate::engine::game::{Game, Rules};
use crate::solve::{AMPLE_PLIES, SolvedResult, Solver, Tables, endless, known_result};
use crate::storage::{files, machine};
use crate::studies::units::Work;
use crate::{Result, Stop};

/// Solving may take this share of the machine's memory.
const MEMORY_SHARE: f64 = 0.5;
/// Of one core.
const PROOF_SECONDS: f64 = 20.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Route {
    Known(BestPlay),
    Solve { with_distances: bool },
    Prove,
    Agents,
}

impl Route {
    /// The best that fits this share of the time that the question has for a rule set.
    pub fn choose(rules: &Rules, question: &Question, time_share: f64) -> Result<Self> {
        if question.agents_only {
            return Ok(Self::Agents);
        }
        if let Some(result) = known_result(rules) {
            let evidence = if rules.tigers == 2 { Evidence::Solved } else { Evidence::Proved };
            return Ok(Self::Known(BestPlay::new(result, evidence)));
        }
        for folder in &question.tables {
            if Tables::serve(&Tables::stored_rules(folder)?, rules)
                && let Some(found) = look_up(&Tables::open(folder, rules)?)?
            {
                return Ok(Self::Known(found));
            }
        }
        let seconds = time_share * 60.0 * f64::from(question.minutes_each());
        let time = seconds * rayon::current_num_threads() as f64;
        if rules.tigers == 3 {
            let may_hold = rules.layout.is_none() && !rules.must_capture;
            return Ok(if may_hold && PROOF_SECONDS <= time { Self::Prove } else { Self::Agents });
        }
        let memory = machine::total_memory()
            .map_or(Solver::MOST_MEMORY, |all| (MEMORY_SHARE * all as f64) as u64);
        let fits = |&with_distances: &bool| {
            let (seconds, bytes) = Solver::cost(rules, with_distances);
            seconds <= time && bytes <= memory.min(Solver::MOST_MEMORY)
        };
        let wanted = [rules.max_plies < AMPLE_PLIES, false].into_iter().find(fits);
        Ok(wanted.map_or(Self::Agents, |with_distances| Self::Solve { with_distances }))
    }

    /// What following it does, in words.
    pub fn step(&self, rules: &Rules) -> String {
        match self {
            Self::Prove => format!("Trying to prove {rules} a draw"),
            _ => format!("Solving {rules}"),
        }
    }

    /// Nothing if the agents must answer.
    pub fn follow(&self, rules: &Rules, work: &Work, stop: &Stop) -> Result<Option<BestPlay>> {
        match *self {
            Self::Known(found) => Ok(Some(found)),
            Self::Solve { with_distances } => solve(rules, with_distances, work, stop),
            Self::Prove => {
                let start = endless::prove(rules, None, stop)?.start();
                Ok(start.map(|_| BestPlay::new(SolvedResult::Draw, Evidence::Proved)))
            }
            Self::Agents => Ok(None),
        }
    }
}

fn solve(
    rules: &Rules,
    with_distances: bool,
    work: &Work,
    stop: &Stop,
) -> Result<Option<BestPlay>> {
    let name = format!("tables-{}", &files::sha256(rules.of_play().to_string().as_bytes())[..8]);
    let folder = work.folder.path().join(name);
    let solver = Solver::new(*rules, None, with_distances, &folder)?;
    for children in solver.layers.clone() {
        solver.layer(children, stop)?;
        if with_distances {
            solver.distances(children, stop, &|_| {})?;
        }
    }
    look_up(&Tables::open(&folder, rules)?)
}

/// Nothing if the tables cannot say whether a win fits a short move limit.
fn look_up(tables: &Tables) -> Result<Option<BestPlay>> {
    let (game, rules) = (Game::new(*tables.rules()), tables.rules());
    let evidence = match tables.result(&game.position())?.winner() {
        Some(winner) if tables.has_distances(rules.children) => {
            Evidence::SolvedInPlies(winner, tables.plies(&game.position())?.unwrap_or_default())
        }
        Some(_) if rules.max_plies < AMPLE_PLIES => return Ok(None),
        _ => Evidence::Solved,
    };
    Ok(Some(BestPlay::new(tables.result_in(&game)?, evidence)))
}
