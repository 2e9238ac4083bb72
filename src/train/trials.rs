//! Games that put a value to the test. They teach the weights nothing: they show how often a value turns
//! into a win when both sides search, which gives the model its chances.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Config;
use super::starts::Start;
use super::surprises::Surprises;
use crate::engine::agent::{Agent, Session, Spec};
use crate::engine::game::{Game, Outcome, Rules, Side, Value};
use crate::engine::net::{Calibration, Network, WinCurve};
use crate::engine::random::{Purpose, Random, stream};
use crate::{Result, Stop};

const POSITIONS_A_TRIAL: u64 = 65_536;
/// The side that is ahead searches more, since a win takes a hundred right moves and a defence far fewer.
/// With equal search, half of the long wins would pass for draws.
const ATTACKER: &str = "sims=256";
const DEFENDER: &str = "sims=48";
/// The values that are worth a trial.
const DOUBTFUL: std::ops::Range<f32> = 0.04..0.95;
const ATTEMPTS: usize = 50;
/// A real win comes nearer. One that has not for so many plies is taken to be none.
const PATIENCE: usize = 80;
/// The share of a trial's weight that outlasts the next one.
const MEMORY: f32 = 0.998;
/// Values are counted in steps of their log odds, from about 0.01 to 0.99.
const BINS: usize = 24;
const BIN_WIDTH: f32 = 0.4;

/// A side's value at the start of a game, and whether it went on to win.
pub struct Trial {
    side: Side,
    q: f32,
    was_won: bool,
}

/// For each side and bin: the trials, and those of them that were won.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct TrialCounts([[[f32; 2]; BINS]; 2]);

pub fn play(
    config: &Config,
    network: &Arc<dyn Network>,
    surprises: &Surprises,
    round: u64,
    stop: &Stop,
) -> Result<Vec<Trial>> {
    let due_by = |round: u64| round * config.selfplay.positions as u64 / POSITIONS_A_TRIAL;
    let agent = |options| Agent::from_spec(&Spec::of_network(options)?, |_| Ok(network.clone()));
    let (attacker, defender) = (agent(ATTACKER)?, agent(DEFENDER)?);
    let mut random = stream(config.train.seed, Purpose::Trial, round);
    let starts = (due_by(round)..due_by(round + 1))
        .filter_map(|_| doubtful_start(config, &**network, surprises, &mut random));
    starts.map(|(game, side)| play_out(game, side, [&attacker, &defender], stop)).collect()
}

/// A game, and the side that seems ahead. Only its start is counted: the later positions were chosen
/// for their values, which therefore flatter.
fn doubtful_start(
    config: &Config,
    network: &dyn Network,
    surprises: &Surprises,
    random: &mut Random,
) -> Option<(Game, Side)> {
    let mut evaluator = network.evaluator();
    (0..ATTEMPTS).find_map(|_| {
        let (Start(start, variant), _) = Start::draw(config, surprises, random);
        // Best play knows no move limit.
        let rules = Rules { max_plies: u32::MAX, ..config.rules.in_variant(variant) };
        let value = evaluator.evaluate(&[start], &rules)[0].value();
        let ahead =
            Side::BOTH.into_iter().find(|&side| DOUBTFUL.contains(&value.for_side(side)))?;
        Some((Game::starting_at(rules, start), ahead))
    })
}

/// `agents` are the one of `side`, and its opponent.
fn play_out(mut game: Game, side: Side, agents: [&Agent; 2], stop: &Stop) -> Result<Trial> {
    let (mut sessions, mut first) = (agents.map(Session::new), None);
    let (mut highest, mut reached_at) = (0.0, 0);
    while game.moves().len() < reached_at + PATIENCE
        && let Some(choice) =
            sessions[usize::from(game.position().to_move() != side)].choose(&game, 0, stop)?
    {
        let q = Value(choice.value.unwrap_or(0.0)).for_side(side);
        if q > highest {
            (highest, reached_at) = (q, game.moves().len());
        }
        first.get_or_insert(q);
        game.play_unchecked(choice.chosen);
    }
    let was_won = game.outcome() == Some(Outcome::Win(side));
    stop.check().map(|()| Trial { side, q: first.unwrap_or(0.0), was_won })
}

impl TrialCounts {
    pub fn count(&mut self, &Trial { side, q, was_won }: &Trial) {
        self.0.as_flattened_mut().as_flattened_mut().iter_mut().for_each(|count| *count *= MEMORY);
        if let Some([trials, wins]) = bin_of(q).map(|bin| &mut self.0[side as usize][bin]) {
            (*trials, *wins) = (*trials + 1.0, *wins + f32::from(was_won));
        }
    }

    /// Where the trials are few, it stays near to `prior`.
    pub fn calibration(&self, prior: Calibration) -> Calibration {
        let Calibration { tigers, children } = prior;
        Calibration { tigers: fit(&self.0[0], tigers), children: fit(&self.0[1], children) }
    }
}

fn bin_of(q: f32) -> Option<usize> {
    let place = libm::logf(q / (1.0 - q)) / BIN_WIDTH + (BINS / 2) as f32;
    (q > 0.0 && place >= 0.0).then(|| (place as usize).min(BINS - 1))
}

fn middle_of(bin: usize) -> f32 {
    from_log_odds((bin as f32 + 0.5 - (BINS / 2) as f32) * BIN_WIDTH)
}

fn from_log_odds(log_odds: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-log_odds))
}

/// The curve with the least squared error. Each bin also counts one game that went as `usual` expects.
fn fit(bins: &[[f32; 2]; BINS], usual: WinCurve) -> WinCurve {
    let observed = |bin: usize| {
        let ([games, wins], value) = (bins[bin], middle_of(bin));
        (value, games + 1.0, (wins + usual.chance(value)) / (games + 1.0))
    };
    let observed: [_; BINS] = std::array::from_fn(observed);
    let error = |curve: &WinCurve| -> f32 {
        observed
            .iter()
            .map(|&(value, games, share)| games * (curve.chance(value) - share).powi(2))
            .sum()
    };
    let curves = (-40..=30_i8).flat_map(|tenths| {
        let even_at = (1e3 * f64::from(from_log_odds(f32::from(tenths) / 10.0))).round() / 1e3;
        (2..=16_u8).map(move |quarters| WinCurve { even_at, steepness: f64::from(quarters) / 4.0 })
    });
    let rated = curves.map(|curve| (error(&curve), curve));
    rated.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(usual, |(_, curve)| curve)
}
