//! The flags that every command takes.

use std::path::{Path, PathBuf};

use super::output;
use crate::arena::player::{Player, UgiSettings};
use crate::arena::rule_choice;
use crate::engine::agent::{ModelSource, Spec};
use crate::engine::game::Rules;
use crate::engine::net::Model;
use crate::engine::options::{Allowed, MAX_SEED, OneOf, RawValue, Table};
use crate::studies::balance::Study;
use crate::{Config, Result};

const MAX_THREADS: u64 = 1024;

#[derive(clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Globals {
    /// A preset (two-tigers, two-tigers-home, two-tigers-fixed, three-tigers) or a config with a
    /// rules section [default: those of the model or tables, else two-tigers]
    #[arg(long, global = true, value_name = "NAME|FILE")]
    rules: Option<PathBuf>,
    /// Override a config key, such as rules.children=13; repeatable
    #[arg(long = "set", global = true, value_name = "SECTION.KEY=VALUE")]
    overrides: Vec<String>,
    /// The seed of every random choice [default: 1, or the config's]
    #[arg(long, global = true, value_name = "N", value_parser = whole::<u64>(0, MAX_SEED))]
    pub seed: Option<u64>,
    /// The number of threads [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = whole::<u16>(1, MAX_THREADS))]
    pub threads: Option<u16>,
    /// Put JSON, and nothing else, on standard output
    #[arg(long, global = true)]
    pub json: bool,
    /// What follows `go` when a ugi: player is asked for a move [default: "movetime 100"]
    #[arg(long, global = true, value_name = "LIMITS", hide_short_help = true)]
    ugi_go: Option<String>,
    /// How long a ugi: player may take to answer before it forfeits [default: 10]
    #[arg(long, global = true, value_name = "SECONDS", hide_short_help = true, value_parser = whole::<u64>(1, UgiSettings::MAX_TIMEOUT))]
    ugi_timeout: Option<u64>,
    /// A ugi: player that has no Rules option plays by the rules in use, although it is not told them
    #[arg(long, global = true, hide_short_help = true)]
    ugi_knows_rules: bool,
}

/// Reads a flag's value as a config's: `1e5` and `100_000` are numbers, and letter case is free.
pub fn within<T>(allowed: impl Allowed<T> + Clone) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| {
        let value = allowed.read(&RawValue::Scalar(text.to_owned()));
        value.ok_or_else(|| format!("must be {}", allowed.describe()))
    }
}

pub fn whole<T: TryFrom<u64>>(least: u64, most: u64) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| T::try_from(within(least..=most)(text)?).map_err(|_| "is too large".into())
}

pub fn one_of<T: Clone + Sync>(
    names: &'static [(&'static str, T)],
) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| within(OneOf(names))(text)
}

impl Globals {
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(1)
    }

    pub fn changes_config(&self) -> bool {
        self.rules.is_some() || self.seed.is_some() || !self.overrides.is_empty()
    }

    pub fn training(&self, config: Table) -> Result<Config> {
        Config::read(&self.applied(config, "train.seed")?)
    }

    pub fn study(&self, config: Table) -> Result<Study> {
        Study::read(&self.applied(config, "study.seeds")?, self.rules.is_some())
    }

    /// The rules to play under. `stored` gives those of the command's models and tables.
    pub fn rules(&self, stored: impl FnOnce() -> Result<Option<Rules>>) -> Result<Rules> {
        let base = match self.named_rules()? {
            None => stored()?,
            named => named,
        };
        let mut changes = Table::default();
        self.assign_overrides(&mut changes)?;
        changes.require_known(&[Rules::SCHEMA])?;
        Rules::read(&changes.section("rules")?, base)
    }

    /// Loads players, and the rules that they play under. `tables` are any others of the command's.
    pub fn players(&self, specs: &[&Spec], tables: Option<&Path>) -> Result<(Rules, Vec<Player>)> {
        let (rules, ugi) = (self.rules(|| rule_choice::stored(specs, tables))?, self.ugi());
        let players = specs.iter().map(|spec| Player::from_spec(spec, &rules, &ugi));
        let players = players.collect::<Result<Vec<_>>>()?;
        output::caveats(&players);
        Ok((rules, players))
    }

    pub fn player(&self, spec: &Spec, tables: Option<&Path>) -> Result<(Rules, Player)> {
        self.players(&[spec], tables).map(|(rules, mut players)| (rules, players.swap_remove(0)))
    }

    pub fn ugi(&self) -> UgiSettings {
        let usual = UgiSettings::default();
        UgiSettings {
            go: self.ugi_go.clone().unwrap_or(usual.go),
            timeout: self.ugi_timeout.unwrap_or(usual.timeout),
            knows_rules: self.ugi_knows_rules,
        }
    }

    /// Loads a model, and the rules to use it under.
    pub fn model(&self, name: &str) -> Result<(Rules, Model)> {
        let source = ModelSource::new(name);
        let rules = self.rules(|| source.stored_rules())?;
        Ok((rules, source.model(&rules)?))
    }

    /// A config with the flags applied; `seed_key` is where its seed goes.
    pub fn applied(&self, mut config: Table, seed_key: &str) -> Result<Table> {
        if let Some(rules) = self.named_rules()? {
            rules.write(&mut config, "--rules".into());
        }
        self.assign_overrides(&mut config)?;
        for (flag, key, value) in [
            ("--seed", seed_key, self.seed.map(|seed| seed.to_string())),
            ("--ugi-go", "ugi.go", self.ugi_go.clone()),
            ("--ugi-timeout", "ugi.timeout", self.ugi_timeout.map(|seconds| seconds.to_string())),
            ("--ugi-knows-rules", "ugi.knows_rules", self.ugi_knows_rules.then(|| "true".into())),
        ] {
            if let Some(value) = value {
                Config::assign(&mut config, &format!("{key}={value}"), flag.into())?;
            }
        }
        Ok(config)
    }

    fn assign_overrides(&self, config: &mut Table) -> Result<()> {
        let assign = |text: &String| Config::assign(config, text, format!("--set {text}"));
        self.overrides.iter().try_for_each(assign)
    }

    fn named_rules(&self) -> Result<Option<Rules>> {
        let named =
            self.rules.as_deref().map(|name| rule_choice::named(name, Study::require_known));
        named.transpose().map_err(|error| error.at("--rules"))
    }
}
