//! Measures a run's network: by matches, and in solved positions.

use std::collections::BTreeSet;

use super::checkpoint::Checkpoint;
use super::settings::Followed;
use super::{Config, Measurement};
use crate::arena::player::Player;
use crate::arena::{BuiltInMistakes, Contest, Evaluation, Schedule, SolvedPositions};
use crate::{Result, Stop};

pub struct Examiner {
    pub opponent: Player,
    /// Only under the rules that they were solved for. They measure, and never train.
    solved: Option<[SolvedPositions; 2]>,
    pub forfeit_reasons: BTreeSet<String>,
}

impl Examiner {
    pub fn new(Config { rules, evaluation, ugi, .. }: &Config) -> Result<Self> {
        let opponent = Player::from_spec(&evaluation.opponent.parse()?, rules, ugi);
        Ok(Self {
            opponent: opponent.map_err(|error| error.at("evaluation.opponent"))?,
            solved: SolvedPositions::shipped(rules).ok(),
            forfeit_reasons: BTreeSet::new(),
        })
    }

    /// Measures the network as it is now, if that is due.
    pub fn measure(&mut self, run: &Checkpoint, stop: &Stop) -> Result<Option<Measurement>> {
        let Config { rules, train, evaluation: settings, .. } = &run.config;
        let routine = (settings.games, settings.simulations);
        let is_final = run.is_finished() && settings.final_games > 0;
        let effort =
            if is_final { (settings.final_games, settings.final_simulations) } else { routine };
        let is_due =
            run.is_finished() || run.state.training.iterations.is_multiple_of(settings.every);
        if effort.0 == 0 || !is_due {
            return Ok(None);
        }
        let model = run.state.model(&run.config);
        let mut play = |kind: Followed, (games, simulations): (usize, u32)| -> Result<Evaluation> {
            let games =
                if kind == Followed::Balanced { games.min(settings.balanced_games) } else { games };
            let schedule =
                Schedule { openings: kind.into(), ..Schedule::new(*rules, games, train.seed) };
            let player = Player::from_model(&model, simulations)?;
            let result = Contest::new(&player, &self.opponent, schedule).play(stop, |_| Ok(()))?;
            self.forfeit_reasons.extend(result.forfeit_reasons);
            Ok(result.evaluation)
        };
        let mut measured = Measurement {
            evaluation: Some(play(Followed::Start, effort)?),
            ..Measurement::default()
        };
        if run.is_finished() || settings.openings == Followed::Balanced {
            measured.balanced = Some(play(Followed::Balanced, effort)?);
        }
        if effort != routine && settings.games > 0 {
            measured.routine = Some(play(settings.openings, routine)?);
        }
        if let Some(sets) = &self.solved {
            let player = Player::from_model(&model, settings.simulations)?;
            let found = BuiltInMistakes::count(sets, &player, train.seed, stop)?;
            (measured.mistakes, measured.hard_mistakes) =
                (Some(found.mistakes), Some(found.hard_mistakes));
        }
        Ok(Some(measured))
    }
}
