//! Reading configs that were written for an earlier release. Nothing else knows their keys.

use std::collections::BTreeSet;

use super::stated_version;
use crate::engine::agent::Spec;
use crate::engine::options::{Allowed, RawValue, Table};
use crate::engine::text::plain;

/// Each old name, with today's.
const RENAMED: [(&str, &str); 1] = [("selfplay.shunning", "selfplay.repetition_penalty")];

/// Keys that no longer exist, with what takes their place.
const RETIRED: [(&str, &str); 18] = [
    ("train.follows_parent", "train.start_from does that"),
    ("network.blocks", "set network.layers, such as [32, 32]"),
    (
        "network.features network.activation network.value_heads network.policy_layers network.policy_width",
        "network.width and network.layers give the whole shape",
    ),
    (
        "selfplay.games selfplay.moves selfplay.batch one_ply.positions",
        "set selfplay.positions for a round's size, and search.share for how much is searched",
    ),
    ("one_ply.lambda targets.search_weight", "set selfplay.lambda"),
    (
        "one_ply.noise one_ply.shunning selfplay.random_moves one_ply.tigers_move_on",
        "set selfplay.noise and selfplay.repetition_penalty",
    ),
    (
        "one_ply.policy_share one_ply.sharpness",
        "set selfplay.policy_share and search.policy_temperature",
    ),
    (
        "one_ply.surprise one_ply.gives_up one_ply.careless starts.phases starts.handicap starts.archive_jitter",
        "a run finds its hard positions by their TD errors, as [starts] describes",
    ),
    ("targets.prior targets.prior_fades_by", "starts.near_trap does that work"),
    (
        "opponents.practice opponents.practice_against opponents.earlier opponents.most_children search.hope",
        "set opponents.share and opponents.players",
    ),
    (
        "search.considered search.value_scale search.visit_offset",
        "set search.c_puct and search.prior_temperature",
    ),
    ("search.backup_sharpness", "set search.estimate_weight"),
    ("search.repeated_share search.contempt search.keeps_tree", "set selfplay.repetition_penalty"),
    ("learner.batch learner.reuse", "set learner.batch_size and learner.window"),
    (
        "learner.mirror learner.optimiser learner.muon_every",
        "the learner always uses AdamW and one mirror image",
    ),
    ("learner.value_weight", "set learner.policy_weight"),
    (
        "learner.final_learning_rate learner.warmup_steps",
        "set learner.learning_rate_positions and learner.warmup",
    ),
    (
        "evaluation.every evaluation.openings evaluation.balanced_games",
        "set evaluation.games and evaluation.final_games; those matches are from balanced openings",
    ),
];

/// The second release left these of the first's unused, so the keys of the same name today are others.
const OF_VERSION_1: [&str; 4] = [
    "starts.archive_size",
    "search.sees_repetition",
    "search.min_value_range",
    "learner.weight_decay",
];
/// The keys that hold players' spellings.
const PLAYERS: [&str; 3] = ["evaluation.opponent", "opponents.players", "study.players"];

/// What to tell someone who asks for a key that no longer exists.
pub fn replacement(section: &str, key: &str) -> Option<String> {
    let path = format!("{section}.{}", plain(key).replace(['-', ' '], "_"));
    let renamed = RENAMED.iter().find(|(old, _)| *old == path).map(|(_, new)| format!("set {new}"));
    let retired = RETIRED.iter().find(|(keys, _)| keys.split(' ').any(|old| old == path));
    renamed.or(retired.map(|(_, advice)| (*advice).to_owned()))
}

/// The one note about all of these keys, if there are any.
pub fn unused_note(keys: &BTreeSet<String>) -> Option<String> {
    (!keys.is_empty()).then(|| {
        format!(
            "this config was written for an earlier release, and these of its settings are left unused: {}. \
             CHANGELOG.md says what takes the place of each",
            Vec::from_iter(keys.iter().cloned()).join(", ")
        )
    })
}

pub fn upgraded(mut config: Table) -> Table {
    let version = stated_version(&config);
    let retired = RETIRED.iter().flat_map(|(keys, _)| keys.split(' '));
    for path in retired.chain(OF_VERSION_1.into_iter().filter(|_| version.is_some())) {
        if take(&mut config, path).is_some() {
            config.unused_keys.insert(path.to_owned());
        }
    }
    for (old, new) in RENAMED {
        if let Some(found) = take(&mut config, old) {
            put(&mut config, new, found);
        }
        for list in ["sweep.vary", "sweep.changes"] {
            change_texts(&mut config, list, |text| text.replace(old, new));
        }
    }
    for path in PLAYERS {
        if change_texts(&mut config, path, Spec::without_retired_options) {
            config.unused_keys.insert(format!("some search options in {path}"));
        }
    }
    // Version 1 wrote 0 minutes for no time limit, and version 2 wrote its default beside any iterations.
    let minutes = number(&config, "train.minutes");
    if (version, minutes) == (Some(1), Some(0.0))
        || (version, minutes) == (Some(2), Some(2.0)) && get(&config, "train.iterations").is_some()
    {
        take(&mut config, "train.minutes");
    }
    // Version 2 wrote this for every run, although it had no effect on one with a parent.
    let has_parent = get(&config, "train.start_from")
        .is_some_and(|name| name != RawValue::Scalar(String::new()));
    if version == Some(2) && has_parent && number(&config, "selfplay.early_decay") == Some(0.04) {
        take(&mut config, "selfplay.early_decay");
    }
    config
}

fn split(path: &str) -> (&str, &str) {
    path.split_once('.').unwrap_or_default()
}

fn get(config: &Table, path: &str) -> Option<RawValue> {
    let (section, key) = split(path);
    config.section(section).ok()?.get(key).cloned()
}

fn number(config: &Table, path: &str) -> Option<f32> {
    (f32::MIN..=f32::MAX).read(&get(config, path)?)
}

/// Removes a key, and returns its value and where that was set.
fn take(config: &mut Table, path: &str) -> Option<(RawValue, String)> {
    let (name, key) = split(path);
    let section = config.section(name).ok()?;
    let (value, origin) = section.located(key)?;
    config.remove_in(name, key);
    Some((value.clone(), origin.to_owned()))
}

fn put(config: &mut Table, path: &str, (value, origin): (RawValue, String)) {
    let (section, key) = split(path);
    // This fails only for a section that is none, which is refused when the config is read.
    let _ = config.set_in(section, key, value, origin);
}

/// Changes a key's text, or each text of its list. Returns whether that made a difference.
fn change_texts(config: &mut Table, path: &str, change: impl Fn(&str) -> String) -> bool {
    let Some(before) = get(config, path) else { return false };
    let changed = |value: &RawValue| match value {
        RawValue::Scalar(text) => RawValue::Scalar(change(text)),
        other => other.clone(),
    };
    let after = match &before {
        RawValue::List(items) => RawValue::List(items.iter().map(changed).collect()),
        lone => changed(lone),
    };
    let differs = after != before;
    if differs && let Some((_, origin)) = take(config, path) {
        put(config, path, (after, origin));
    }
    differs
}

#[cfg(test)]
#[test]
fn every_key_that_no_longer_exists_has_its_upgrade_step() {
    let retired = RETIRED.iter().flat_map(|(keys, _)| keys.split(' '));
    for key in retired.chain(RENAMED.map(|(old, _)| old)) {
        assert!(include_str!("../../../CHANGELOG.md").contains(&format!("`{key}`")), "{key}");
    }
}
