//! A caller's own network, as a player and in self-play.

use std::sync::Arc;

use crate::engine::agent::{ModelSource, Spec};
use crate::engine::game::{ACTIONS, Position, Rules};
use crate::engine::net::{Evaluator, Network, Prediction};
use crate::train::{OutsideSelfPlay, SampleArray};
use crate::{Config, Player, Result, Stop};

/// Gives a logit for each action and a value, for each position. `None` means that it has failed,
/// and its owner must then stop the work and discard the result.
type Predict = dyn Fn(&[Position]) -> Option<(Vec<f32>, Vec<f32>)> + Send + Sync;

/// A network that is some function of the caller's, or a file.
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
            None => vec![Prediction::BLANK; positions.len()],
        };
        &self.predictions
    }
}

impl AnyNetwork {
    pub fn of_function(predict: Arc<Predict>) -> Self {
        Self(Arc::new(Foreign { predict, predictions: Vec::new() }))
    }

    pub fn of_model(name: &str, rules: &Rules) -> Result<Self> {
        Ok(Self(ModelSource::new(name).network(rules)?.for_search()))
    }

    /// `options` are those of `trained`.
    pub fn player(&self, name: &str, options: &str, rules: &Rules) -> Result<Player> {
        let player = Player::with_network(&Spec::of_network(options)?, rules, |_| self.0.clone())?;
        Ok(player.named(format!("{name}:{options}").trim_end_matches(':').into()))
    }
}

pub struct SelfPlay(OutsideSelfPlay);

impl SelfPlay {
    pub fn new(config: Config) -> Result<Self> {
        OutsideSelfPlay::new(config).map(Self)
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
        network.0.check()?;
        let array = |SampleArray { name, columns, row }| {
            (name, columns, samples.iter().flat_map(|sample| row(sample, &self.rules())).collect())
        };
        Ok((Self(next), SampleArray::ALL.map(array)))
    }
}
