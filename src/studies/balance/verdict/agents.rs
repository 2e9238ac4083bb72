//! The result of best play, as far as agents can tell.
//!
//! The shipped model first searches every placement, and the games begin from the tigers' best. Each side
//! has three players: the shipped model, that model after self-play under these very rules, and
//! a challenger that was trained for this side alone, against the shipped model on the other. A result is
//! given only if it stands against all three, and the agent that knows the rules best
//! does not expect another. It must be sure of a draw.

use itertools::iproduct;

use super::super::plan::fine_tuning;
use super::Question;
use super::best_play::{BestPlay, Evidence, Finding};
use crate::arena::player::{Player, UgiSettings};
use crate::arena::{Openings, Schedule, Tally};
use crate::engine::agent::{Agent, ModelSource};
use crate::engine::error::failure;
use crate::engine::game::{Bitboard, Game, Placement, Rules, Side, Value};
use crate::engine::judge::{Judge, Outlook};
use crate::engine::search::Proof;
use crate::solve::SolvedResult;
use crate::studies::units::{Entrant, Inputs, Unit, Work};
use crate::{Result, Stop};

const PLAYER: &str = "sims=400";
const PLACEMENT_SEARCH: &str = "trained:sims=2000,contempt=0";
/// More of their games begin as real ones than in the recipe, since the question is about the start.
const SPECIALIST: [&str; 1] = ["starts.scattered=0.46"];
const CHALLENGER: [&str; 3] =
    ["starts.scattered=0.3", "opponents.share=1", "opponents.players=trained:sims=8"];
/// A side wins if one of its players wins this share against each of the other's, and holds if one loses
/// no more than that share to any.
const WINNING: f64 = 0.7;
const HOLDING: f64 = 0.05;
const FEWEST_DISTINCT_GAMES: usize = 10;

pub struct Playoff {
    /// With the tigers on their best points.
    rules: Rules,
    /// The search has proved that the tigers win from there, so there are no units.
    is_forced_win: bool,
    /// The one of self-play, then the tigers' challenger and the children's.
    agents: Vec<Unit>,
    /// By the tigers' player, then the children's.
    cells: Vec<Unit>,
}

impl Playoff {
    pub fn plan(rules: &Rules, question: &Question, inputs: &mut Inputs) -> Result<Self> {
        let (placement, proof) = best_placement(rules)?;
        let placed = with_tigers_on(rules, placement);
        if proof == Some(Proof::Win(Side::Tigers)) {
            return Ok(Self {
                rules: placed,
                is_forced_win: true,
                agents: Vec::new(),
                cells: Vec::new(),
            });
        }
        let (long, short) = (question.scaled(6.0, 1, 100_000), question.scaled(1.5, 1, 100_000));
        let mut agent = |iterations: usize, overrides: &[&str]| {
            let (parent, seed) = (&ModelSource::Trained, question.seed);
            let config = fine_tuning(parent, *rules, seed, iterations as u32, overrides)?;
            Unit::agent(config, 1, inputs)
        };
        let mut agents = vec![agent(long, &SPECIALIST)?];
        for side in Side::BOTH {
            let side = format!("opponents.side={side}");
            agents.push(agent(short, &[&CHALLENGER[..], &[&side]].concat())?);
        }
        let shipped = inputs.add(&ModelSource::Trained, rules)?.file_name.clone();
        let [tigers, children] = [1, 2].map(|challenger| {
            [&shipped, &agents[0].outputs[0], &agents[challenger].outputs[0]].map(|model| Entrant {
                player: format!("trained:{PLAYER}"),
                model: Some(model.clone()),
            })
        });
        let games = question.scaled(6.0, 12, 1000);
        let schedule = Schedule::new(placed, Openings::None, games, question.seed);
        let cell = |pair: (_, _)| Unit::cell(&schedule, pair.into(), &UgiSettings::default());
        let cells = iproduct!(tigers, children).map(cell).collect();
        Ok(Self { rules: placed, is_forced_win: false, agents, cells })
    }

    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        self.agents.iter().chain(&self.cells)
    }

    /// Runs those of its units that are not finished.
    pub fn best_play(&self, work: &Work, stop: &Stop) -> Result<BestPlay> {
        if self.is_forced_win {
            let evidence = Evidence::ForcedWin(self.rules.placement_points());
            return Ok(BestPlay::new(SolvedResult::Tigers, evidence));
        }
        work.run(&work.status(self.units(), false), stop, || {})?;
        if let Some(cause) = self.agents.iter().find_map(|agent| work.failure(agent)) {
            return Err(failure!("training under {} failed: {cause}", self.rules));
        }
        let tallies = self.cells.iter().map(|cell| Ok(Tally::of(&work.result(cell)?.games)));
        let specialist = Agent::with_model(&work.model(&self.agents[0])?, PLAYER)?;
        let expected = Judge::new(&specialist, None, 1, stop)?.outlook(&Game::new(self.rules))?;
        Ok(decide(tallies.collect::<Result<Vec<_>>>()?.as_chunks().0, expected))
    }
}

/// The same game from after its placements, which counted towards its move limit.
fn with_tigers_on(rules: &Rules, points: Bitboard) -> Rules {
    let placements = if rules.placement == Placement::Free { rules.tigers } else { 0 };
    let max_plies = rules.max_plies - u32::from(placements);
    Rules { placement: Placement::Fixed(points), max_plies, ..*rules }
}

/// The placement that a search finds best for the tigers, with its result if that is proved.
fn best_placement(rules: &Rules) -> Result<(Bitboard, Option<Proof>)> {
    let placements = rules.placements();
    let games =
        Vec::from_iter(placements.iter().map(|&points| Game::new(with_tigers_on(rules, points))));
    let choices = Player::load(PLACEMENT_SEARCH, rules)?.analyse(&games, 1, &Stop::default())?;
    let judged = games.iter().zip(choices).map(|(game, choice)| match choice {
        Some(choice) => (choice.value.unwrap_or_default(), choice.proof),
        None => {
            let winner = game.outcome().and_then(|outcome| outcome.winner());
            (winner.map_or(0.0, |side| Value::win_for(side).0), winner.map(Proof::Win))
        }
    });
    let order = |(value, proof): (f32, Option<Proof>)| {
        if proof == Some(Proof::Win(Side::Tigers)) { value - 2.0 } else { value }
    };
    let best = placements.into_iter().zip(judged).min_by(|a, b| order(a.1).total_cmp(&order(b.1)));
    Ok(best.map(|(points, (_, proof))| (points, proof)).unwrap_or_default())
}

/// `rows` has a row for each of the tigers' players, and `expected` is the specialist's view of the start.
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
    let (result, finding) = match shown {
        _ if all.distinct_games < FEWEST_DISTINCT_GAMES * rows.len() => {
            (None, Finding::TooFewDiffer)
        }
        None => (None, Finding::DependsOnAgents),
        // Games show a win, but a draw may only be a win that nobody found.
        Some(shown)
            if shown != expected && (shown == Outlook::Draw || expected != Outlook::NotSure) =>
        {
            (None, Finding::NotExpected)
        }
        Some(Outlook::Win(side)) => (Some(SolvedResult::win_for(side)), Finding::WinStood),
        Some(_) => (Some(SolvedResult::Draw), Finding::BothHeld),
    };
    BestPlay { result, evidence: Evidence::Agents(all, finding) }
}
