//! Which configs a run may go on under.

use std::collections::BTreeMap;

use super::Config;
use crate::Result;
use crate::engine::error::{bad_input, require};

/// None of these changes what was learned so far.
const CHANGEABLE: [&str; 10] = [
    "train.minutes",
    "train.iterations",
    "train.keep_models",
    "train.save_every",
    "learner.device",
    "evaluation.final_games",
    "evaluation.final_simulations",
    "ugi.go",
    "ugi.timeout",
    "ugi.knows_rules",
];
const KEPT_BY_EARLIER_RUNS: [&str; 4] =
    ["train.seed", "train.start_from", "network.width", "network.layers"];

impl Config {
    /// This config, for going on with a run that had `stored`. What was worked out when that run
    /// began stays, so nothing outside its folder is needed. A run of an earlier recipe keeps its game and
    /// its network, and takes the rest anew.
    pub(crate) fn going_on_from(mut self, stored: &Self, is_earlier: bool) -> Result<Self> {
        if self.parent().is_some() {
            self.rules = self.rules_after(Some(stored.rules))?;
            (self.network.width, self.network.layers) = (None, None);
        }
        let Self { network, selfplay, search, learner, .. } = &mut self;
        network.width = network.width.or(stored.network.width);
        network.layers = network.layers.take().or(stored.network.layers.clone());
        search.discount = search.discount.or(stored.search.discount);
        search.capture_cost = search.capture_cost.or(stored.search.capture_cost);
        if !is_earlier {
            selfplay.early_decay = selfplay.early_decay.or(stored.selfplay.early_decay);
            learner.learning_rate = learner.learning_rate.or(stored.learner.learning_rate);
            learner.learning_rate_positions =
                learner.learning_rate_positions.or(stored.learner.learning_rate_positions);
        }
        self.resolve_schedule();

        let is_fixed = |key: &str| match is_earlier {
            true => key.starts_with("rules.") || KEPT_BY_EARLIER_RUNS.contains(&key),
            false => !CHANGEABLE.contains(&key),
        };
        let (now, then) = (self.values()?, stored.values()?);
        let mut changes = BTreeMap::new();
        for key in now.keys().chain(then.keys()).filter(|key| is_fixed(key)) {
            let [then, now] =
                [&then, &now].map(|all| all.get(key).map_or("left out", String::as_str));
            if then != now {
                changes.insert(key, format!("{key} was {then} and is now {now}"));
            }
        }
        require!(
            changes.is_empty(),
            "this run cannot resume with other settings: {}. Change that back, or start a new run \
             in another folder, with train.start_from to keep the weights. A built-in config can change \
             from one release to the next, so to go on as it began, train with its own config.toml",
            Vec::from_iter(changes.into_values()).join("; ")
        );
        Ok(self)
    }

    /// Each `section.key`, with its value as TOML.
    fn values(&self) -> Result<BTreeMap<String, String>> {
        let all: toml::Table = self.to_toml()?.parse().map_err(|cause| bad_input!("{cause}"))?;
        let sections = all.iter().filter_map(|(name, keys)| Some((name, keys.as_table()?)));
        let each = sections.flat_map(|(name, keys)| {
            keys.iter().map(move |(key, value)| (format!("{name}.{key}"), value.to_string()))
        });
        Ok(each.collect())
    }
}
