//! Calibration games. They teach the weights nothing: they show how often a value turns into a win when
//! both sides search, which gives the model its chances.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::priorities::{Priorities, Start};
use super::starts;
use crate::engine::agent::{Agent, Session, Spec};
use crate::engine::game::{Game, Outcome, Rules, Side, Value};
use crate::engine::net::{Calibration, Network, WinCurve};
use crate::engine::random::{Purpose, Random, stream};
use crate::train::Config;
use crate::train::config::CalibrationSettings;
use crate::{Result, Stop};

/// The values that are worth a game.
const DOUBTFUL: std::ops::Range<f32> = 0.04..0.6;
const ATTEMPTS: usize = 50;
/// Values are counted in steps of their log odds, from about 0.01 to 0.99.
const BINS: usize = 24;
const BIN_WIDTH: f32 = 0.4;

/// A side's value at the start of a game, and whether it went on to win.
pub struct CalibrationGame {
    pub side: Side,
    pub q: f32,
    pub was_won: bool,
}

/// For each side and bin: the games, and those of them that were won.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct WinCounts([[[f32; 2]; BINS]; 2]);

/// The games that are due in a round.
pub fn play(
    config: &Config,
    network: &Arc<dyn Network>,
    priorities: &Priorities,
    round: u64,
    stop: &Stop,
) -> Result<Vec<CalibrationGame>> {
    let due_by =
        |round: u64| round * config.selfplay.positions as u64 / config.calibration.interval;
    let mut random = stream(config.train.seed, Purpose::Calibration, round);
    let starts = (due_by(round)..due_by(round + 1))
        .filter_map(|_| doubtful_start(config, &**network, priorities, &mut random));
    starts.map(|(game, side)| play_out(game, side, network, &config.calibration, stop)).collect()
}

/// A game, and the side that seems ahead. Only its start is counted: the later positions were chosen
/// for their values, which therefore flatter.
fn doubtful_start(
    config: &Config,
    network: &dyn Network,
    priorities: &Priorities,
    random: &mut Random,
) -> Option<(Game, Side)> {
    let mut evaluator = network.evaluator();
    (0..ATTEMPTS).find_map(|_| {
        let (Start(start, variant), _) = starts::draw(config, priorities, random);
        // Best play knows no move limit.
        let rules = Rules { max_plies: u32::MAX, ..config.rules.in_variant(variant) };
        let value = evaluator.evaluate(&[start], &rules)[0].value();
        let ahead =
            Side::BOTH.into_iter().find(|&side| DOUBTFUL.contains(&value.for_side(side)))?;
        Some((Game::starting_at(rules, start), ahead))
    })
}

/// A real win comes nearer, so one that has not for a while is taken to be none.
fn play_out(
    mut game: Game,
    side: Side,
    network: &Arc<dyn Network>,
    settings: &CalibrationSettings,
    stop: &Stop,
) -> Result<CalibrationGame> {
    let spec = Spec::of_network(&format!("sims={}", settings.simulations))?;
    let agent = Agent::from_spec(&spec, |_| Ok(network.clone()))?;
    let (mut sessions, mut first) = ([Session::new(&agent), Session::new(&agent)], None);
    let (mut highest, mut reached_at) = (0.0, 0);
    while game.moves().len() < reached_at + settings.patience
        && let Some(choice) = sessions[game.position().to_move() as usize].choose(&game, 0, stop)?
    {
        let q = Value(choice.value.unwrap_or(0.0)).for_side(side);
        if q > highest {
            (highest, reached_at) = (q, game.moves().len());
        }
        first.get_or_insert(q);
        game.play_unchecked(choice.chosen);
    }
    let was_won = game.outcome() == Some(Outcome::Win(side));
    stop.check().map(|()| CalibrationGame { side, q: first.unwrap_or(0.0), was_won })
}

impl WinCounts {
    /// Each earlier game keeps the share `decay` of its weight.
    pub fn count(&mut self, &CalibrationGame { side, q, was_won }: &CalibrationGame, decay: f32) {
        self.0.as_flattened_mut().as_flattened_mut().iter_mut().for_each(|count| *count *= decay);
        if let Some([games, wins]) = bin_of(q).map(|bin| &mut self.0[side as usize][bin]) {
            (*games, *wins) = (*games + 1.0, *wins + f32::from(was_won));
        }
    }

    /// Where the games are few, it stays near to `prior`.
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
