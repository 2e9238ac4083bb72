//! The changes that a search for fair rules may make, and the rule sets that they give.

use std::collections::HashSet;

use itertools::Itertools;

use super::rule_sets::{range, text_of};
use crate::Result;
use crate::engine::error::{bad_input, require};
use crate::engine::game::{MAX_CHILDREN, Retreat, Rules};
use crate::engine::options::{AnyText, ListOf, OrEmpty, section};
use crate::engine::text::{plain, suggestion};

const MAX_CANDIDATES: usize = 20_000;

section! {
    FairSettings in "fair" {
        /// Each is an option of the rules with one value, or a range of values. With none, they follow
        /// from the rules.
        levers: Vec<String> = Vec::new(), OrEmpty(ListOf(AnyText));
        /// The most options that a recommendation may change.
        most_changes: usize = 2, 1..=4;
    }
}

/// An option, and the values that it may be given.
type Lever = (String, Vec<String>);

impl FairSettings {
    /// The playable rule sets in groups, by how many options they change, from none. Of as many
    /// changes, those that keep the house rules of `base` are a group before those that do not. Within
    /// each group, those whose numbers are nearest to `base`'s come first.
    pub fn candidates(&self, base: &Rules) -> Result<Vec<Vec<Rules>>> {
        let mut levers: Vec<Lever> =
            self.levers.iter().map(|text| lever(text, base)).collect::<Result<_>>()?;
        if levers.is_empty() {
            levers = usual_levers(base).iter().filter_map(|text| lever(text, base).ok()).collect();
        }
        // Each set of changes, with the place of the first lever that may still be added to it.
        let mut changes: Vec<(Vec<String>, usize)> = vec![(Vec::new(), 0)];
        let (mut groups, mut seen) = (vec![vec![*base]], HashSet::from([base.to_string()]));
        for _ in 0..self.most_changes {
            let more = changes.iter().flat_map(|(made, first)| {
                levers.iter().enumerate().skip(*first).flat_map(move |(place, (key, values))| {
                    values.iter().map(move |value| {
                        ([&made[..], &[format!("{key}={value}")]].concat(), place + 1)
                    })
                })
            });
            changes = more.take(MAX_CANDIDATES + 1).collect();
            require!(
                changes.len() <= MAX_CANDIDATES,
                "they make more than {MAX_CANDIDATES} rule sets, the limit"
            );
            let playable = changes.iter().filter_map(|(made, _)| {
                base.with(&made.iter().map(String::as_str).collect::<Vec<_>>()).ok()
            });
            let new = playable.filter(|rules| seen.insert(rules.to_string()));
            let nearest_first = new.sorted_by_key(|rules| distance(rules, base));
            let (keeping, others) = nearest_first.partition(|rules| keeps_house_rules(rules, base));
            groups.extend([keeping, others]);
        }
        groups.retain(|group| !group.is_empty());
        Ok(groups)
    }
}

/// Whether all that `base` changes of the usual game still stands, but for its number of children.
fn keeps_house_rules(rules: &Rules, base: &Rules) -> bool {
    let own =
        Vec::from_iter(base.changed_options(&Rules::usual(base.tigers).1).map(|(key, _)| key));
    rules.changed_options(base).all(|(key, _)| key == "children" || !own.contains(&key))
}

/// Every number, and each rule of play the other way. Some may not go with these rules.
fn usual_levers(base: &Rules) -> Vec<String> {
    let retreats = Retreat::NAMES.map(|(name, _)| format!("retreat={name}"));
    let others = [
        format!("children=5..{MAX_CHILDREN}"),
        format!("resign_below=1..{MAX_CHILDREN}"),
        format!("first={}", base.first.opponent()),
        format!("home_win={}", !base.home_win),
        format!("jump_stacks={}", !base.jump_stacks),
        format!("must_capture={}", !base.must_capture),
        format!("ban_fixed_triangle={}", !base.ban_fixed_triangle),
    ];
    [&others[..], &retreats].concat()
}

fn lever(text: &str, base: &Rules) -> Result<Lever> {
    let text = plain(text);
    let (key, value) =
        text.split_once('=').ok_or_else(|| bad_input!("write `{text}` as key=value"))?;
    let (key, known) = (key.trim().to_owned(), Rules::SCHEMA.1);
    let advice = suggestion(&key, known.iter().copied());
    require!(known.contains(&&*key), "the rules have no option {key}; {advice}");
    let values =
        range(value).map_or(vec![value.to_owned()], |all| all.iter().map(text_of).collect());
    let tried = values.iter().map(|value| base.with(&[&format!("{key}={value}")]));
    tried
        .reduce(Result::or)
        .ok_or_else(|| bad_input!("the range in `{text}` runs backwards"))??;
    Ok((key, values))
}

/// How far the numbers of children, at the start and at the end, are from `base`'s.
fn distance(rules: &Rules, base: &Rules) -> u8 {
    rules.children.abs_diff(base.children) + rules.resign_below.abs_diff(base.resign_below)
}
