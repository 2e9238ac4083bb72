//! Which rules a piece of work is done under: those that are named, else those that its models and
//! tables were made for, else the usual game.

use std::path::Path;

use crate::Result;
use crate::engine::agent::{Kind, Spec};
use crate::engine::error::bad_input;
use crate::engine::game::Rules;
use crate::engine::options::Table;
use crate::engine::text::split_list;
use crate::solve::Tables;
use crate::storage::presets;

/// A rule set's name, or a config whose `[rules]` are wanted. `require_config` refuses a file that has
/// no such section and is no config either, since its keys are then probably misplaced.
pub fn named(name: &Path, require_config: impl Fn(&Table) -> Result<()>) -> Result<Rules> {
    let spelling = name.to_string_lossy();
    match spelling.parse() {
        Err(_) if name.exists() || presets::text(&spelling).is_ok() => {
            let config = presets::load(name)?;
            if config.get("rules").is_none() {
                require_config(&config)?;
            }
            let section = config.section("rules")?;
            section.require_known_keys(&[Rules::SCHEMA])?;
            Rules::read(&section, None)
        }
        parsed => parsed,
    }
}

/// As [`named`], or changes to `base` such as `must_capture=true,children=13`.
pub fn beside(
    base: &Rules,
    name: &str,
    require_config: impl Fn(&Table) -> Result<()>,
) -> Result<Rules> {
    let begins_with_a_change = split_list(name).take(1).any(|first| first.contains(['=', '＝']));
    let are_changes = begins_with_a_change && !Path::new(name).exists();
    if are_changes { base.with_listed(name) } else { named(Path::new(name), require_config) }
}

/// The rules that these players' models were made for. Tables serve several rule sets, so a
/// player's tables, or else `tables`, decide only where no model does.
pub fn stored(specs: &[&Spec], tables: Option<&Path>) -> Result<Option<Rules>> {
    let mut stored = Vec::new();
    for spec in specs {
        if let Kind::Network { source, .. } = &spec.kind {
            stored.extend(source.stored_rules()?);
        }
    }
    let Some(first) = stored.first() else {
        let folder = specs.iter().find_map(|spec| spec.tables.as_deref()).or(tables);
        return folder.map(Tables::stored_rules).transpose();
    };
    match stored.iter().find(|other| *other != first) {
        Some(other) => Err(bad_input!(
            "the models were made for different rules, {first} and {other}; choose with --rules"
        )),
        None => Ok(Some(*first)),
    }
}
