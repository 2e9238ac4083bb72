//! The parts of the `train` layer that the Python package needs beside the public API.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

pub use super::environments::{Environments, OBSERVATION, Transitions, observe};
use crate::arena::BuiltInMistakes;
use crate::arena::backend::Backend;
use crate::arena::rule_choice;
use crate::arena::{MatchReport, MatchRequest, Openings, Schedule, SolvedPositions};
pub use crate::engine::agent::KeptSessions;
use crate::engine::agent::{ModelSource, Spec};
use crate::engine::error::bad_input;
use crate::engine::game::{ACTIONS, Game, Position, Rules};
use crate::engine::net::{Evaluator, Network, Prediction};
use crate::engine::options::{Allowed, AnyText, Given, OneOf, RawValue};
use crate::studies::balance::Study;
use crate::train::{SampleArrays, SelfPlayer};
use crate::{Config, Player, Result, Stop, solve};

/// Anything that `--rules` takes.
pub fn named_rules(name: &str) -> Result<Rules> {
    rule_choice::named(Path::new(name), Study::require_known)
}

/// The rules that a player's model or tables were made for, else the usual ones.
pub fn rules_of_player(spelling: &str) -> Result<Rules> {
    Ok(rule_choice::stored(&[&spelling.parse()?], None)?.unwrap_or_default())
}

pub fn diagram(position: &Position) -> String {
    position.diagram()
}

pub fn svg(position: &Position) -> Result<String> {
    Ok(crate::report::position_board(position)?.0)
}

/// Without `sessions`, the search begins afresh. So does an outside engine, whose process a fork
/// must not share.
pub fn analyse(
    player: &Player,
    sessions: Option<&KeptSessions>,
    game: &Game,
    seed: u64,
    stop: &Stop,
) -> Result<Value> {
    Ok(json!(match sessions.filter(|_| !player.agent().is_outside()) {
        Some(sessions) => sessions.choose("", || Ok(player.agent().clone()), game, seed, stop)?,
        None => player.choice(game, seed, stop)?,
    }))
}

/// `options` is a JSON object with those of `eval`'s flags that are given.
pub fn evaluate(players: [&Player; 2], rules: Rules, options: &str, stop: &Stop) -> Result<Value> {
    let options =
        match serde_json::from_str(options).map(|json| RawValue::from_json(&json, "evaluate")) {
            Ok(RawValue::Table(options)) => options,
            _ => return Err(bad_input!("the options of a match must be a JSON object")),
        };
    let (mut games, mut openings, mut sprt, mut seed) = (None, Openings::Random, None, 1);
    options.read("games", &mut games, Given(1..=Schedule::MAX_GAMES))?;
    options.read("openings", &mut openings, OneOf(&Openings::NAMES))?;
    options.read("sprt", &mut sprt, Given(1..=MatchRequest::MAX_SPRT_ELO))?;
    options.read("seed", &mut seed, 0..=u64::MAX)?;
    let [starts, tables, save] = ["starts", "tables", "save"]
        .map(|key| options.get(key).and_then(|path| AnyText.read(path)).map(PathBuf::from));
    let request = MatchRequest { games, openings, starts, sprt, tables, save, seed };
    let MatchReport { json, failure, .. } = request.play(players, rules, stop, |_, _| {})?;
    failure.map_or(Ok(json), Err)
}

/// What the user should know about a player under its rules.
pub fn caveat(player: &Player) -> Option<&str> {
    player.caveat()
}

pub fn mistakes(player: &Player, rules: &Rules, seed: u64, stop: &Stop) -> Result<Value> {
    Ok(json!(BuiltInMistakes::count(&SolvedPositions::shipped(rules)?, player, seed, stop)?))
}

/// Gives a logit for each action and a value, for each position. `None` means that it has failed,
/// and its owner must then stop the work and discard the result.
type Predict = dyn Fn(&[Position]) -> Option<(Vec<f32>, Vec<f32>)> + Send + Sync;

/// A network that is some function of the caller's, or a model.
#[derive(Clone)]
pub struct AnyNetwork(Arc<dyn Network>);

#[derive(Clone)]
struct Foreign {
    predict: Arc<Predict>,
    predictions: Vec<Prediction>,
}

impl Network for Foreign {
    fn evaluator(&self) -> Box<dyn Evaluator> {
        Box::new(self.clone())
    }
}

impl Evaluator for Foreign {
    fn evaluate(&mut self, positions: &[Position], _: &Rules) -> &[Prediction] {
        let answer = if positions.is_empty() { None } else { (self.predict)(positions) };
        self.predictions = match answer {
            Some((logits, values)) => logits
                .chunks_exact(ACTIONS)
                .zip(values)
                .map(|(row, value)| Prediction::new(row, value))
                .collect(),
            None => vec![Prediction::new(&[0.0; ACTIONS], 0.0); positions.len()],
        };
        &self.predictions
    }
}

impl AnyNetwork {
    pub fn of_function(predict: Arc<Predict>) -> Self {
        Self(Arc::new(Foreign { predict, predictions: Vec::new() }))
    }

    pub fn of_model(name: &str, rules: &Rules) -> Result<Self> {
        Ok(Self(Backend::chosen().network(&ModelSource::new(name).load(rules)?.weights)))
    }

    /// `options` are those of `trained`.
    pub fn player(&self, options: &str, rules: &Rules) -> Result<Player> {
        Player::with_network(&Spec::of_network(options)?, rules, |_| self.0.clone())
    }
}

pub struct SelfPlay(SelfPlayer);

impl SelfPlay {
    pub fn new(config: Config) -> Result<Self> {
        SelfPlayer::new(config).map(Self)
    }

    pub fn rules(&self) -> Rules {
        self.0.config.rules
    }

    /// The games after one more stretch, and each array's name, columns and numbers. This one is
    /// left as it was, so a stretch that fails loses nothing.
    #[expect(clippy::type_complexity, reason = "the binding only takes it apart")]
    pub fn play(
        &self,
        network: &AnyNetwork,
        stop: &Stop,
    ) -> Result<(Self, [(&'static str, usize, Vec<f32>); 4])> {
        let mut next = self.0.clone();
        let samples = next.play(&*network.0, stop)?;
        let array = |SampleArrays { name, columns, row }| {
            (name, columns, samples.iter().flat_map(|sample| row(sample, &self.rules())).collect())
        };
        Ok((Self(next), SampleArrays::ALL.map(array)))
    }
}

pub struct Tables(solve::Tables);

impl Tables {
    /// Also gives the rules that they were solved for.
    pub fn open(folder: &Path) -> Result<(Self, Rules)> {
        let rules = solve::Tables::stored_rules(folder)?;
        Ok((Self(solve::Tables::open(folder, &rules)?), rules))
    }

    /// The game's result with best play, each move's, and the moves that keep it.
    pub fn probe(&self, game: &Game) -> Result<Value> {
        self.0.require_serving(game.rules())?;
        let after = self.0.after_each_move_in(game)?.into_iter();
        Ok(json!({
            "result": self.0.result_in(game)?,
            "moves": after.map(|(legal, result)| (legal.to_string(), json!(result))).collect::<Value>(),
            "best_moves": self.0.keeping_moves_in(game)?[..],
        }))
    }

    pub fn plies(&self, game: &Game) -> Result<Option<u32>> {
        self.0.require_serving(game.rules())?;
        self.0.require_distances(game.position().child_count())?;
        self.0.plies(&game.position())
    }
}

/// As `laohu export`. It returns the manifest, and any warnings.
pub fn export(
    model: &str,
    out: &Path,
    rules: Option<&str>,
    for_web: bool,
    is_forced: bool,
) -> Result<Value> {
    let source = ModelSource::new(model);
    let rules = match rules {
        Some(name) => named_rules(name)?,
        None => source.stored_rules()?.unwrap_or_default(),
    };
    let model = crate::Model { rules, ..source.load(&rules)? };
    let is_shipped = source == ModelSource::Trained;
    let options = crate::export::Options { examples: 6, for_web, is_shipped, is_forced };
    Ok(json!(crate::export::export(&model, out, &options)?))
}
