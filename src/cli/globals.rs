//! The flags that every command takes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::output;
use crate::balance::Study;
use crate::error::mistake;
use crate::game::Rules;
use crate::net::Model;
use crate::player::{Kind, ModelSource, Player, Spec};
use crate::settings::{Allowed, MAX_SEED, Table, Value};
use crate::solve::Tables;
use crate::{Config, Result, presets};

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
    #[arg(long, global = true, value_name = "SECONDS", hide_short_help = true, value_parser = whole::<u64>(1, 86_400))]
    ugi_timeout: Option<u64>,
}

/// Reads a flag's number as a config's: `1e5` and `100_000` work.
pub fn whole<T: TryFrom<u64>>(least: u64, most: u64) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| {
        let number = (least..=most).read(&Value::Scalar(text.to_owned()));
        let number = number.and_then(|number: u64| number.try_into().ok());
        number.ok_or_else(|| format!("must be {}", (least..=most).describe()))
    }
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

    /// The rules to play under. `stored` are those of the command's models and tables.
    pub fn rules(&self, stored: &[Rules]) -> Result<Rules> {
        let base = match (&self.rules, stored) {
            (Some(name), _) => Some(named_rules(name)?),
            (None, [first, rest @ ..]) => match rest.iter().find(|other| *other != first) {
                Some(other) => {
                    return Err(mistake!(
                        "the models were made for different rules, {first} and {other}; choose with --rules"
                    ));
                }
                None => Some(*first),
            },
            (None, []) => None,
        };
        let mut changes = Table::default();
        self.overrides.iter().try_for_each(|assignment| changes.assign(assignment))?;
        changes.require_known(&[Rules::SCHEMA])?;
        Rules::read(&changes.section("rules")?, base)
    }

    /// Loads players, and the rules that they play under. `tables` are any others of the command's.
    pub fn players(&self, specs: &[&Spec], tables: Option<&Path>) -> Result<(Rules, Vec<Player>)> {
        let mut stored = Vec::new();
        for spec in specs {
            if let Kind::Network { source, .. } = &spec.kind {
                stored.extend(source.stored_rules()?);
            }
        }
        // Tables serve several rule sets, so they decide only where no model does.
        let folder = specs.iter().find_map(|spec| spec.tables.as_deref()).or(tables);
        stored.extend(folder.filter(|_| stored.is_empty()).map(Tables::stored_rules).transpose()?);
        let rules = self.rules(&stored)?;
        let players = specs
            .iter()
            .map(|spec| Player::from_spec(&self.on_our_terms(spec), &rules))
            .collect::<Result<Vec<_>>>()?;
        output::caveats(&players);
        Ok((rules, players))
    }

    pub fn player(&self, spec: &Spec, tables: Option<&Path>) -> Result<(Rules, Player)> {
        self.players(&[spec], tables).map(|(rules, mut players)| (rules, players.swap_remove(0)))
    }

    fn on_our_terms(&self, spec: &Spec) -> Spec {
        let mut spec = spec.clone();
        if let Kind::Outside { terms, .. } = &mut spec.kind {
            terms.go = self.ugi_go.as_ref().unwrap_or(&terms.go).clone();
            terms.timeout = self.ugi_timeout.map_or(terms.timeout, Duration::from_secs);
        }
        spec
    }

    /// Loads a model, and the rules to use it under.
    pub fn model(&self, name: &str) -> Result<(Rules, Model)> {
        let source = ModelSource::new(name);
        let rules = self.rules(source.stored_rules()?.as_slice())?;
        Ok((rules, source.load(&rules)?))
    }

    /// A config with `--rules`, `--set` and `--seed` applied; `seed_key` is where its seed goes.
    fn applied(&self, mut config: Table, seed_key: &str) -> Result<Table> {
        if let Some(name) = &self.rules {
            named_rules(name)?.write(&mut config, format!("--rules {}", name.display()))?;
        }
        let seed = self.seed.map(|seed| format!("{seed_key}={seed}"));
        self.overrides.iter().chain(&seed).try_for_each(|assignment| config.assign(assignment))?;
        Ok(config)
    }
}

fn named_rules(name: &Path) -> Result<Rules> {
    let spelling = name.to_string_lossy();
    match spelling.parse() {
        Err(_) if name.exists() || presets::text(&spelling).is_ok() => {
            let config = presets::load(name)?;
            if config.get("rules").is_none() && !Study::is_in(&config) {
                // Any config may stand for the default rules, but a misplaced key may not.
                config.require_known(&Config::SCHEMAS)?;
            }
            let section = config.section("rules")?;
            section.require_known_keys(&[Rules::SCHEMA])?;
            Rules::read(&section, None)
        }
        parsed => parsed.map_err(|error: crate::Error| error.at("--rules names no file")),
    }
}
