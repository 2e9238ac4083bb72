//! The result of best play, where it is on record or can be worked out in the time.

use super::progress::Clock;
use super::{BestPlay, Question, Source};
use crate::engine::game::{Game, Rules};
use crate::solve::{AMPLE_PLIES, SolvedResult, Solver, Tables, endless, known_result};
use crate::storage::{files, machine};
use crate::studies::units::Work;
use crate::{Result, Stop};

/// Solving may take this share of the time, and this share of the machine's memory.
const TIME_SHARE: f64 = 0.7;
const MEMORY_SHARE: f64 = 0.5;
/// Of one core.
const PROOF_SECONDS: f64 = 20.0;

#[derive(Debug, Clone, PartialEq)]
pub enum Route {
    Known(BestPlay),
    Solve { with_distances: bool },
    Prove,
    Agents,
}

impl Route {
    /// The best that fits the question's time.
    pub fn choose(rules: &Rules, question: &Question) -> Result<Self> {
        if question.agents_only {
            return Ok(Self::Agents);
        }
        if let Some(result) = known_result(rules) {
            let found = match rules.tigers {
                2 => solved(result, "These rules have been solved, position by position."),
                _ => proved(),
            };
            return Ok(Self::Known(found));
        }
        for folder in &question.tables {
            if Tables::serve(&Tables::stored_rules(folder)?, rules)
                && let Some(found) = look_up(&Tables::open(folder, rules)?)?
            {
                return Ok(Self::Known(found));
            }
        }
        let time = TIME_SHARE
            * 60.0
            * f64::from(question.minutes_each())
            * rayon::current_num_threads() as f64;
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

    /// Of one core, unless it is the agents' work.
    pub fn seconds(&self, rules: &Rules) -> Option<f64> {
        match *self {
            Self::Known(_) => Some(0.0),
            Self::Solve { with_distances } => Some(Solver::cost(rules, with_distances).0),
            Self::Prove => Some(PROOF_SECONDS),
            Self::Agents => None,
        }
    }

    /// Nothing if the agents must answer.
    pub fn follow(
        &self,
        rules: &Rules,
        work: &Work,
        clock: &Clock<'_>,
        stop: &Stop,
    ) -> Result<Option<BestPlay>> {
        match *self {
            Self::Known(ref found) => Ok(Some(found.clone())),
            Self::Solve { with_distances } => solve(rules, with_distances, work, clock, stop),
            Self::Prove => {
                let step = format!("Trying to prove {rules} a draw");
                clock.advance(&step, 0.0);
                let proof = endless::prove(rules, None, stop)?;
                clock.advance(&step, PROOF_SECONDS);
                Ok(proof.start().map(|_| proved()))
            }
            Self::Agents => Ok(None),
        }
    }
}

fn solve(
    rules: &Rules,
    with_distances: bool,
    work: &Work,
    clock: &Clock<'_>,
    stop: &Stop,
) -> Result<Option<BestPlay>> {
    let name = format!("tables-{}", &files::sha256(rules.of_play().to_string().as_bytes())[..8]);
    let (folder, step) = (work.folder.path().join(name), format!("Solving {rules}"));
    let solver = Solver::new(*rules, None, with_distances, &folder)?;
    let effort: u64 = solver.layers.clone().map(|children| solver.effort(children)).sum();
    clock.advance(&step, 0.0);
    for children in solver.layers.clone() {
        solver.layer(children, stop)?;
        if with_distances {
            solver.distances(children, stop, &|_| {})?;
        }
        let share = solver.effort(children) as f64 / effort as f64;
        clock.advance(&step, share * Solver::cost(rules, with_distances).0);
    }
    look_up(&Tables::open(&folder, rules)?)
}

/// Nothing if the tables cannot say whether a win fits a short move limit.
fn look_up(tables: &Tables) -> Result<Option<BestPlay>> {
    let (game, rules) = (Game::new(*tables.rules()), tables.rules());
    let (result, unlimited) = (tables.result_in(&game)?, tables.result(&game.position())?);
    let length = match unlimited.winner() {
        Some(winner) if tables.has_distances(rules.children) => {
            let plies = tables.plies(&game.position())?.unwrap_or_default();
            format!(
                " The {winner} need {plies} plies to win, and the move limit is {}.",
                rules.max_plies
            )
        }
        Some(_) if rules.max_plies < AMPLE_PLIES => return Ok(None),
        _ => String::new(),
    };
    Ok(Some(solved(result, &format!("Every position has been solved.{length}"))))
}

fn solved(result: SolvedResult, evidence: &str) -> BestPlay {
    BestPlay { result: Some(result), source: Source::Solved, evidence: evidence.into() }
}

fn proved() -> BestPlay {
    let evidence = "That is proved: not even endless children can trap these tigers, and the children are safe at home.";
    BestPlay { result: Some(SolvedResult::Draw), source: Source::Proved, evidence: evidence.into() }
}
