//! Whether learning has levelled off: a quick match between a run's last model and one from halfway.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use super::checkpoint::Checkpoint;
use crate::Stop;
use crate::arena::player::Player;
use crate::arena::{Match, Openings, Pairs, Schedule, Verdict};
use crate::engine::net::Model;

/// So little search leaves the difference to the networks, and allows many games.
const SIMULATIONS: u32 = 4;
const PAIRS_FOR_A_CLOSING_GAME: usize = 5;
const MOST_PAIRS: usize = 200;
/// Of a run's minutes, the most that the match takes.
const TIME_SHARE: f64 = 0.015;
/// A second half that gained less Elo than this has levelled off.
const SMALL_GAIN: f64 = 30.0;

/// It prints as its conclusion.
pub struct AgainstHalfway {
    iteration: u32,
    pairs: Pairs,
}

impl AgainstHalfway {
    /// `models` are those that the run has kept. Nothing is played by a run that has no closing matches,
    /// or no sound model from its middle.
    pub fn play(run: &Checkpoint, models: &[(u32, PathBuf)]) -> Option<Self> {
        let (config, last) = (&run.config, run.iterations());
        let games = (PAIRS_FOR_A_CLOSING_GAME * config.evaluation.final_games).min(MOST_PAIRS);
        let distance = |iteration: u32| (2 * iteration).abs_diff(last);
        let (iteration, path) = models.iter().min_by_key(|(iteration, _)| distance(*iteration))?;
        if games == 0 || 2 * distance(*iteration) > last {
            return None;
        }
        let [now, then] = [run.state.model(config), Model::load(path).ok()?]
            .map(|model| Player::from_model(&model, SIMULATIONS).ok());
        let (now, then) = (now?, then?);
        let schedule = Schedule::new(config.rules, Openings::Balanced, games, config.train.seed);
        let mut meeting = Match::new(&now, &then, schedule);
        meeting.time_left = config.seconds().map(|all| Duration::from_secs_f64(TIME_SHARE * all));
        Some(Self { iteration: *iteration, pairs: meeting.evaluate(&Stop::default()).ok()?.pairs })
    }
}

impl fmt::Display for AgainstHalfway {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (pairs, elo) = (&self.pairs, self.pairs.elo());
        let conclusion = match pairs.verdict() {
            Verdict::Stronger => "Learning has not levelled off, so more minutes should help.",
            _ if elo.high < SMALL_GAIN => "Learning has levelled off.",
            _ => "There are too few games to tell whether learning has levelled off.",
        };
        let halfway = format!("the one from halfway (iteration {})", self.iteration);
        write!(f, "{conclusion} {} {elo}", pairs.sentence("The last model", halfway))
    }
}

#[test]
fn a_small_gain_is_told_from_too_few_games() {
    let said = |by_points| {
        AgainstHalfway { iteration: 8, pairs: Pairs { by_points, forfeited: 0 } }.to_string()
    };
    assert!(said([0, 5, 165, 30, 0]).starts_with("Learning has not levelled off"));
    assert!(said([0, 15, 170, 15, 0]).starts_with("Learning has levelled off"));
    assert!(said([0, 1, 8, 1, 0]).starts_with("There are too few games"));
}
