//! The result of best play, as far as agents can tell.
//!
//! Each side has three players: the shipped model, that model after self-play under these very rules, and
//! a challenger that was trained for this side alone, against the shipped model on the other. A result is
//! given only if it stands against all three, and the agent that knows the rules best
//! does not expect another. It must be sure of a draw.

use super::super::plan::fine_tuning;
use super::{BestPlay, Question, Source};
use crate::arena::player::UgiSettings;
use crate::arena::{Openings, Tally};
use crate::engine::agent::{Agent, ModelSource};
use crate::engine::game::{Game, Rules, Side};
use crate::engine::judge::{Judge, Outlook};
use crate::solve::SolvedResult;
use crate::studies::units::{Entrant, Inputs, Unit, Work};
use crate::{Error, Result, Stop};

const PLAYER: &str = "sims=400";
/// More of their games begin as real ones than in the recipe, since the question is about the start.
const STUDENT: [&str; 1] = ["starts.scattered=0.46"];
const CHALLENGER: [&str; 3] =
    ["starts.scattered=0.3", "opponents.share=1", "opponents.players=trained:sims=8"];
/// A side wins if one of its players wins this share against each of the other's, and holds if one loses
/// no more than that share to any.
const WINNING: f64 = 0.7;
const HOLDING: f64 = 0.05;
const FEWEST_DISTINCT_GAMES: usize = 10;
// Roughly, in seconds of one core.
const ITERATION_SECONDS: f64 = 4.0;
const GAME_SECONDS: f64 = 0.15;

pub struct Contest {
    rules: Rules,
    /// The one of self-play, then the tigers' challenger and the children's.
    agents: Vec<Unit>,
    /// By the tigers' player, then the children's.
    cells: Vec<Unit>,
    seconds: f64,
}

impl Contest {
    pub fn plan(rules: &Rules, question: &Question, inputs: &mut Inputs) -> Result<Self> {
        let (long, short) = (question.scaled(6.0, 1, 100_000), question.scaled(1.5, 1, 100_000));
        let mut agent = |iterations: usize, overrides: &[&str]| {
            let config = fine_tuning(
                &ModelSource::Trained,
                *rules,
                question.seed,
                iterations as u32,
                overrides,
            )?;
            Unit::agent(config, 1, inputs)
        };
        let mut agents = vec![agent(long, &STUDENT)?];
        for side in Side::BOTH {
            agents.push(agent(
                short,
                &[&CHALLENGER[..], &[&format!("opponents.side={side}")]].concat(),
            )?);
        }
        let shipped = inputs.add(&ModelSource::Trained, rules)?.file_name.clone();
        let [tigers, children] = [1, 2].map(|challenger| {
            [&shipped, &agents[0].outputs[0], &agents[challenger].outputs[0]].map(|model| Entrant {
                player: format!("trained:{PLAYER}"),
                model: Some(model.clone()),
            })
        });
        let games = question.scaled(6.0, 12, 1000);
        let cell = |pair| {
            Unit::cell(*rules, pair, games, Openings::None, question.seed, &UgiSettings::default())
        };
        let pairs =
            tigers.iter().flat_map(|one| children.iter().map(|other| [one.clone(), other.clone()]));
        let cells = Vec::from_iter(pairs.map(cell));
        let seconds = ITERATION_SECONDS * (long + 4 * short) as f64
            + GAME_SECONDS * (games * cells.len()) as f64;
        Ok(Self { rules: *rules, agents, cells, seconds })
    }

    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        self.agents.iter().chain(&self.cells)
    }

    /// Roughly, of one core.
    pub const fn seconds(&self) -> f64 {
        self.seconds
    }

    /// Its units must have been run.
    pub fn best_play(&self, work: &Work, stop: &Stop) -> Result<BestPlay> {
        if let Some(cause) = self.agents.iter().find_map(|agent| work.failure(agent)) {
            return Err(Error::Failure(format!("training under {} failed: {cause}", self.rules)));
        }
        let tallies = self.cells.iter().map(|cell| Ok(Tally::of(&work.receipt(cell)?.games)));
        let student = Agent::with_model(&work.model(&self.agents[0])?, PLAYER)?;
        let expected = Judge::new(&student, None, 1, stop)?.outlook(&Game::new(self.rules))?;
        Ok(decide(tallies.collect::<Result<Vec<_>>>()?.as_chunks().0, expected))
    }
}

/// `rows` has a row for each of the tigers' players, and `expected` is the student's view of the start.
pub fn decide(rows: &[[Tally; 3]], expected: Outlook) -> BestPlay {
    let has_player = |side: Side, is_good: &dyn Fn([f64; 2]) -> bool| {
        let cell = |own: usize, other: usize| {
            if side == Side::Tigers { rows[own][other] } else { rows[other][own] }
        };
        (0..rows.len())
            .any(|own| (0..rows.len()).all(|other| is_good(cell(own, other).win_shares())))
    };
    let wins = |side: Side| has_player(side, &|shares| shares[side as usize] >= WINNING);
    let holds =
        |side: Side| has_player(side, &|shares| shares[side.opponent() as usize] <= HOLDING);
    let shown = match Side::BOTH.into_iter().find(|&side| wins(side)) {
        Some(winner) => Some(Outlook::Win(winner)),
        None => Side::BOTH.into_iter().all(holds).then_some(Outlook::Draw),
    };
    let all = Tally::pooled(rows.as_flattened());
    let (result, why) = match shown {
        _ if all.distinct_games < FEWEST_DISTINCT_GAMES * rows.len() => {
            (None, "Too few of them differ to tell.")
        }
        None => (None, "The result depends on which agents meet."),
        // Games show a win, but a draw may only be a win that nobody found.
        Some(shown)
            if shown != expected && (shown == Outlook::Draw || expected != Outlook::NotSure) =>
        {
            (None, "Their own view of the start does not bear that out.")
        }
        Some(Outlook::Win(side)) => (
            Some(SolvedResult::win_for(side)),
            "The win stood against an agent that was trained to stop it.",
        ),
        Some(_) => (
            Some(SolvedResult::Draw),
            "Each side held against an agent that was trained to beat it.",
        ),
    };
    let evidence = format!(
        "This is from agents, and is no proof: of their {} games the tigers won {} and the children {}. {why}",
        all.games, all.tigers, all.children
    );
    BestPlay { result, source: Source::Agents, evidence }
}
