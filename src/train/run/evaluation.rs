//! Measures a run's network: by matches, and in solved positions. Nothing here changes what is learned.

use std::collections::BTreeSet;
use std::time::Duration;

use super::checkpoint::Checkpoint;
use crate::arena::player::Player;
use crate::arena::{Match, Openings, Schedule, SolvedMistakes};
use crate::storage::clock::seconds_of;
use crate::train::Config;
use crate::train::metrics::Measurement;
use crate::{Result, Stop};

/// How many routine matches a run has, at the most.
const ROUTINE_MATCHES: f64 = 6.0;
/// Of a run's minutes, the most that the routine matches take together, and the closing ones.
const ROUTINE_SHARE: f64 = 0.04;
const CLOSING_SHARE: f64 = 0.1;
/// Of the closing matches' time, the most that the one from balanced openings takes.
const BALANCED_SHARE: f64 = 0.7;
/// Closing games are longer than routine ones, and have more search.
const CLOSING_COST: f64 = 1.5;

pub struct RunEvaluator {
    pub opponent: Player,

    pub forfeit_reasons: BTreeSet<String>,
}

/// The seconds that the run's routine measurements have taken, and the last of them alone.
fn spent(run: &Checkpoint) -> (f64, Option<f64>) {
    let routine = run.history.iter().filter(|metrics| metrics.balanced.is_none());
    let seconds =
        routine.map(|metrics| metrics.timing.match_seconds).filter(|&seconds| seconds > 0.0);
    seconds.fold((0.0, None), |(sum, _), last| (sum + last, Some(last)))
}

/// The seconds to keep free for the matches that end a run.
pub fn reserve(run: &Checkpoint, budget: f64) -> f64 {
    let (settings, (_, last)) = (&run.config.evaluation, spent(run));
    let a_game = last.map_or(budget, |last| CLOSING_COST * last / settings.games.max(1) as f64);
    last.unwrap_or(0.0) + (2.0 * settings.final_games as f64 * a_game).min(CLOSING_SHARE * budget)
}

impl RunEvaluator {
    pub fn new(Config { rules, evaluation, ugi, .. }: &Config) -> Result<Self> {
        let opponent = Player::from_spec(&evaluation.opponent.parse()?, rules, ugi);
        Ok(Self {
            opponent: opponent.map_err(|error| error.at("evaluation.opponent"))?,

            forfeit_reasons: BTreeSet::new(),
        })
    }

    /// Measures the network as it is now, as far as that is due. With a `budget`, which is the whole
    /// run's seconds, each match has a share of that.
    pub fn measure(
        &mut self,
        run: &Checkpoint,
        budget: Option<f64>,
        stop: &Stop,
    ) -> Result<Measurement> {
        let (settings, mut measured) = (&run.config.evaluation, Measurement::default());
        let is_routine = settings.games > 0 && (run.is_finished || is_routine_match_due(run));
        let is_closing = settings.final_games > 0 && run.is_finished;
        if !is_routine && !is_closing {
            return Ok(measured);
        }
        let model = run.state.model(&run.config);
        let mut play = |openings, games, player: &Player, seconds: Option<f64>| -> Result<_> {
            let schedule = Schedule::new(model.rules, openings, games, run.config.train.seed);
            let mut meeting = Match::new(player, &self.opponent, schedule);
            meeting.time_left = seconds.map(|seconds| Duration::from_secs_f64(seconds.max(0.0)));
            let result = meeting.play(stop, |_| Ok(()))?;
            self.forfeit_reasons.extend(result.forfeit_reasons);
            Ok(Some(result.evaluation).filter(|played| played.as_tigers.games > 0))
        };
        let player = Player::from_model(&model, settings.simulations)?;
        if is_routine {
            let seconds = budget.map(|budget| ROUTINE_SHARE * budget / 2.0);
            let played = play(Openings::Balanced, settings.games, &player, seconds)?;
            // One that ran out of time is not like the others.
            measured.routine = played.filter(|played| played.as_tigers.games == settings.games);
        }
        if is_closing {
            let (player, games) =
                (Player::from_model(&model, settings.final_simulations)?, settings.final_games);
            let for_both = budget.map(|budget| CLOSING_SHARE * budget);
            let for_first = for_both.map(|seconds| BALANCED_SHARE * seconds);
            let (balanced, taken) =
                seconds_of(|| play(Openings::Balanced, games, &player, for_first));
            measured.balanced = balanced?;
            measured.evaluation =
                play(Openings::Random, games, &player, for_both.map(|seconds| seconds - taken))?;
        }
        if SolvedMistakes::can_be_counted(&model.rules) && measured != Measurement::default() {
            let found =
                SolvedMistakes::count(&player, &model.rules, None, run.config.train.seed, stop)?;
            (measured.mistakes, measured.hard_mistakes) =
                (Some(found.mistakes), found.hard_mistakes);
        }
        Ok(measured)
    }
}

fn is_routine_match_due(run: &Checkpoint) -> bool {
    let last_at =
        run.history.iter().rfind(|each| each.is_measured()).map_or(0, |each| each.iteration);
    let since = run.progress_at(run.iterations()) - run.progress_at(last_at);
    // Time is kept for the last routine match, without which the last model could not be the best.
    let (spent, last) = spent(run);
    let has_time = |budget: f64| ROUTINE_SHARE * budget - spent > 2.0 * last.unwrap_or(0.0);
    (run.iterations() == 0 || since >= 1.0 / ROUTINE_MATCHES)
        && run.config.seconds().is_none_or(has_time)
}
