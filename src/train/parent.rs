//! What a run takes from the model that it starts from.

use super::Config;
use crate::Result;
use crate::engine::agent::ModelSource;
use crate::engine::game::Rules;
use crate::engine::net::{Shape, Weights};
use crate::engine::options::Table;

const KEY: &str = "train.start_from";
/// Above about this learning rate, a trained network first forgets what it knew.
const GENTLE_RATE: f32 = 0.002;

impl Config {
    /// The weights that the run begins with, unless they are random.
    pub(super) fn parents_weights(&self) -> Result<Option<Weights>> {
        let load = |source: ModelSource| {
            let model = source.load(&self.rules).map_err(|error| error.at(KEY))?;
            Ok(model.weights.with_features(self.network.features))
        };
        self.parent().map(load).transpose()
    }

    fn parent(&self) -> Option<ModelSource> {
        let name = &self.train.start_from;
        (!name.is_empty()).then(|| ModelSource::new(name))
    }

    /// Takes the parent's shape, and returns what the user should know about starting from it.
    pub(crate) fn take_parents_shape(&mut self) -> Result<Vec<String>> {
        let Some(Weights { shape, .. }) = self.parents_weights()? else { return Ok(Vec::new()) };
        let (asked, mut warnings) = (std::mem::replace(&mut self.network, shape), Vec::new());
        if !asked.has_layers_of(&self.network) && !asked.has_layers_of(&Shape::default()) {
            warnings.push(format!(
                "the network has the shape of {KEY} ({}), so [network] is left unused",
                self.network
            ));
        }
        if self.learner.learning_rate > GENTLE_RATE {
            warnings.push(format!(
                "a learner.learning_rate of {} can undo what {KEY} has learned; \
                 the built-in config `finetune` is gentle with it",
                self.learner.learning_rate
            ));
        }
        Ok(warnings)
    }

    /// Carries out `train.follows_parent`. The result spells all of it out, so the key is spent.
    pub(super) fn follow_parent(&mut self, rules: &Table) -> Result<()> {
        let follows = std::mem::take(&mut self.train.follows_parent);
        let Some(parent) = self.parent().filter(|_| follows) else { return Ok(()) };
        if rules.get("preset").or(rules.get("tigers")).is_none() {
            self.rules = Rules::read(rules, parent.stored_rules().map_err(|error| error.at(KEY))?)?;
        }
        if self.parents_weights()?.is_some_and(|weights| !weights.heads.has_practical) {
            self.opponents.practice = 0.0;
        }
        Ok(())
    }
}
