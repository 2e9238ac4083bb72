//! A sweep's config: a training config with a `[sweep]` section.

use std::collections::BTreeSet;

use serde_json::json;

use crate::arena::player::names::told_apart;
use crate::engine::error::bad_input;
use crate::engine::options::{AnyText, ListOf, MAX_SEED, OrEmpty, Table, section};
use crate::engine::search::MAX_SIMULATIONS;
use crate::engine::text::{plain, split_list};
use crate::storage::config_file;
use crate::{Config, Result};

/// Every two settings meet, so the work grows with the square of this.
const MAX_SETTINGS: usize = 64;

section! {
    SweepSettings in "sweep" {
        /// Each is `section.key=A,B`. They multiply out.
        vary: Vec<String> = Vec::new(), OrEmpty(ListOf(AnyText));
        /// Each is a setting beside the unchanged config: `section.key=value`, or several joined by `;`.
        changes: Vec<String> = Vec::new(), OrEmpty(ListOf(AnyText));
        /// The runs of each setting, from `train.seed` upwards.
        seeds: u64 = 3, 1..=100;
        /// For two final agents of one seed, on each side.
        games: usize = 20, 0..=10_000;
        simulations: u32 = 32, 0..=MAX_SIMULATIONS;
        train_threads: usize = 1, 1..=1024;
    }
}

pub struct Sweep {
    pub(super) options: SweepSettings,
    base: Config,
    pub(super) settings: Vec<Setting>,
}

/// One of the configs that are compared.
#[derive(Clone)]
pub struct Setting {
    pub name: String,
    /// Each key that it sets, with its value as written, but for any folders.
    pub values: Vec<(String, String)>,
    pub config: Config,
}

type Values = Vec<(String, String)>;

impl Sweep {
    pub fn is_in(config: &Table) -> bool {
        config.get("sweep").is_some()
    }

    pub fn read(config: &Table) -> Result<Self> {
        config.require_known(&[&[SweepSettings::SCHEMA], &Config::SCHEMAS[..]].concat())?;
        let (options, section) = (SweepSettings::read(config)?, config.section("sweep")?);
        let mut base = config.clone();
        base.remove("sweep");

        let mut all: Vec<Values> = vec![Vec::new()];
        for change in &options.changes {
            let values = change.split([';', '；']).map(assignment).collect::<Result<_>>();
            all.push(values.map_err(|error| section.refuse("changes", error))?);
        }
        for varied in &options.vary {
            let (key, list) = assignment(varied).map_err(|error| section.refuse("vary", error))?;
            let with = |values: &Values, value: &str| {
                [&values[..], &[(key.clone(), value.to_owned())]].concat()
            };
            let more =
                all.iter().flat_map(|values| split_list(&list).map(|value| with(values, value)));
            all = more.take(MAX_SETTINGS + 1).collect();
        }
        if all.len() > MAX_SETTINGS {
            return Err(section
                .refuse("vary", format!("makes more than {MAX_SETTINGS} settings, the limit")));
        }
        let setting = |values: Values| {
            let mut table = base.clone();
            for (index, (key, value)) in values.iter().enumerate() {
                if key == "train.seed" || values[..index].iter().any(|(earlier, _)| earlier == key)
                {
                    return Err(bad_input!(
                        "{key} is varied twice; the seeds are sweep.seeds, and a key's values go in one list"
                    ));
                }
                let change = format!("{key}={value}");
                Config::assign(&mut table, &change, format!("the sweep's {change}"))?;
            }
            Ok(Setting::new(Config::read(&table)?, values))
        };
        let mut settings: Vec<Setting> = all.into_iter().map(setting).collect::<Result<_>>()?;
        let names = told_apart(settings.iter().map(|setting| setting.name.clone()));
        settings.iter_mut().zip(names).for_each(|(setting, name)| setting.name = name);
        let sweep = Self { settings, base: Config::read(&base)?, options };
        if sweep.base.train.seed > MAX_SEED - sweep.options.seeds {
            return Err(section.refuse("seeds", "would pass the largest seed; lower train.seed"));
        }
        Ok(sweep)
    }

    pub fn unused_keys(&self) -> BTreeSet<String> {
        self.settings.iter().flat_map(|setting| setting.config.unused_keys.clone()).collect()
    }

    pub(super) fn seeds(&self) -> std::ops::Range<u64> {
        self.base.train.seed..self.base.train.seed + self.options.seeds
    }

    /// Every key with its value.
    pub fn to_toml(&self) -> Result<String> {
        let own = config_file::to_toml(&json!({"sweep": self.options}))?;
        Ok(format!("{}\n{own}", self.base.to_toml()?))
    }
}

impl Setting {
    fn new(config: Config, mut values: Values) -> Self {
        let Config { train, opponents, evaluation, .. } = config.clone().without_folders();
        for (key, value) in &mut values {
            match key.as_str() {
                "train.start_from" => value.clone_from(&train.start_from),
                "evaluation.opponent" => value.clone_from(&evaluation.opponent),
                "opponents.players" => *value = opponents.players.join(" and "),
                _ => {}
            }
        }
        let each = Vec::from_iter(values.iter().map(|(key, value)| format!("{key}={value}")));
        let name = if each.is_empty() { "the unchanged config".into() } else { each.join(" ") };
        Self { name, values, config }
    }
}

fn assignment(text: &str) -> Result<(String, String)> {
    let split = text.split_once(['=', '＝']).filter(|(_, value)| !value.trim().is_empty());
    let (key, value) = split.ok_or_else(|| {
        bad_input!("has `{text}`; write section.key=A,B, such as network.width=64,128")
    })?;
    Ok((plain(key).replace('-', "_"), value.trim().to_owned()))
}
