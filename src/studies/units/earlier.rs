//! The agents that release 0.1 left in a study's or a sweep's folder. No config gives them any more, so
//! they are found by the keys that were asked for. They are never pooled with agents of today's recipe.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Inputs, Receipt, Unit};
use crate::arena::Openings;
use crate::engine::error::bad_input;
use crate::engine::game::Rules;
use crate::storage::files;
use crate::train::retired;
use crate::{Config, Result};

/// A unit fills these in: its seed, and the names of the models that it reads.
const SET_BY_THE_UNIT: [&str; 4] =
    ["train.seed", "train.start_from", "evaluation.opponent", "opponents.players"];
/// These did not change what was learned, or were spelt out as other keys.
const PASSED_OVER: [&str; 4] =
    ["train.minutes", "train.keep_models", "train.save_every", "train.follows_parent"];

struct EarlierAgent {
    unit: Unit,
    rules: Rules,
    keys: BTreeMap<String, String>,
}

/// Where a plan gets its agents.
#[derive(Default)]
pub struct Agents {
    earlier: Vec<EarlierAgent>,
    folder: String,
}

impl Agents {
    /// It takes no lock and changes nothing.
    pub fn of_folder(out: &Path) -> Self {
        let read = |path: &Path| {
            let text = files::read_utf8(path, 100_000_000).ok()?;
            let Receipt { unit, .. } =
                files::versioned_json(&text, |cause| bad_input!("{cause}")).ok()?;
            let config = unit.config().filter(|_| !unit.is_of_this_recipe())?.ok()?;
            let keys = retired::with_defaults(retired::earlier_values(&config.given));
            Some(EarlierAgent { unit, rules: config.rules, keys })
        };
        let is_receipt = |name: &str| name.starts_with("agent-") && name.ends_with(".json");
        let entries = std::fs::read_dir(out.join("units")).into_iter().flatten().flatten();
        let receipts = entries.filter(|entry| is_receipt(&entry.file_name().to_string_lossy()));
        let mut earlier = Vec::from_iter(receipts.filter_map(|entry| read(&entry.path())));
        earlier.sort_by(|a, b| a.unit.id.cmp(&b.unit.id));
        Self { earlier, folder: out.display().to_string() }
    }

    /// Whether agents of today's recipe may be added.
    pub fn can_train(&self) -> bool {
        self.earlier.is_empty()
    }

    /// The unit that gives a config's agent, and the openings from which it meets others.
    pub fn unit(
        &self,
        config: Config,
        threads: usize,
        inputs: &mut Inputs,
    ) -> Result<(Unit, Openings)> {
        let (mut asked, rules) = (retired::earlier_values(&config.given), config.rules);
        let unit = Unit::agent(config, threads, inputs)?;
        let Some(resolved) = unit.config().filter(|_| !self.earlier.is_empty()) else {
            return Ok((unit, Openings::Balanced));
        };
        let mut resolved = retired::earlier_values(&resolved?.given);
        resolved.retain(|key, _| SET_BY_THE_UNIT.contains(&key.as_str()));
        asked.append(&mut resolved);
        asked.retain(|key, _| !PASSED_OVER.contains(&key.as_str()));

        let defaults = retired::with_defaults(BTreeMap::new());
        let fits = |agent: &&EarlierAgent| {
            agent.rules == rules && asked.iter().all(|(key, value)| agent.keys[key] == *value)
        };
        let changes = |agent: &&EarlierAgent| {
            defaults.iter().filter(|(key, usual)| agent.keys[*key] != **usual).count()
        };
        let found = self.earlier.iter().filter(fits).min_by_key(changes).ok_or_else(|| {
            bad_input!(
                "{} holds agents that laohu 0.1 trained, and this needs one that is not among them. Agents of \
                 two recipes cannot be pooled, so the folder is left as it is; give a new one",
                self.folder
            )
        })?;
        let is_balanced = found.keys["evaluation.openings"] == "balanced";
        Ok((found.unit.clone(), if is_balanced { Openings::Balanced } else { Openings::Random }))
    }
}
