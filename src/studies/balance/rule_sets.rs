//! A study's `[[rule_sets]]`, in which any option may be a list or a range.

use itertools::Itertools;

use crate::Result;
use crate::engine::error::require;
use crate::engine::game::Rules;

use crate::engine::options::{Allowed, AnyText, RawValue, Schema, Table};
use crate::engine::text::plain;

const SECTION: &str = "rule_sets";
const MAX_RULE_SETS: usize = 10_000;
const KEYS: [&str; Rules::SCHEMA.1.len() + 1] = {
    let mut keys = ["name"; Rules::SCHEMA.1.len() + 1];
    keys.split_at_mut(Rules::SCHEMA.1.len()).0.copy_from_slice(Rules::SCHEMA.1);
    keys
};
pub const SCHEMA: Schema = (SECTION, &KEYS);

/// What one `[[rule_sets]]` entry stands for.
#[derive(Debug, Clone)]
pub struct Family {
    pub name: String,
    /// The options that were given several values.
    pub swept: Vec<&'static str>,
    pub members: Vec<RuleSet>,
}

#[derive(Debug, Clone)]
pub struct RuleSet {
    pub name: String,
    /// Its value of each swept option.
    pub values: Vec<String>,
    pub rules: Rules,
}

/// Each entry's keys go over those of `[rules]`. With `rules_are_given`, by the command line,
/// entries' own presets and names give way to them.
pub fn read(config: &Table, rules_are_given: bool) -> Result<Vec<Family>> {
    let shared = config.section("rules")?;
    let mut entries = config.sections(SECTION)?;
    if entries.is_empty() {
        entries.push(Table::default());
    }
    let mut families: Vec<Family> = Vec::new();
    for mut entry in entries {
        if rules_are_given {
            entry.remove("preset");
            entry.remove("name");
        }
        let family = Family::expand(&entry, &shared)?;
        let rules =
            |family: &Family| family.members.iter().map(|member| member.rules).collect::<Vec<_>>();
        match families.iter().find(|earlier| earlier.name == family.name) {
            Some(earlier) if rules(earlier) == rules(&family) => {}
            Some(_) => {
                let complaint = format!("`{}` is taken; give each entry its own", family.name);
                return Err(entry.refuse("name", complaint));
            }
            None => families.push(family),
        }
        let count: usize = families.iter().map(|family| family.members.len()).sum();
        require!(
            count <= MAX_RULE_SETS,
            "the study has more than {MAX_RULE_SETS} rule sets, the limit"
        );
    }
    Ok(families)
}

impl RuleSet {
    pub fn setting(&self) -> String {
        self.values.join(" with ")
    }
}

impl Family {
    pub fn of_one(rules: Rules) -> Self {
        let only = RuleSet { name: rules.to_string(), values: Vec::new(), rules };
        Self { name: rules.to_string(), swept: Vec::new(), members: vec![only] }
    }

    fn expand(entry: &Table, shared: &Table) -> Result<Self> {
        let mut variants = vec![(shared.clone(), Vec::new())];
        let mut swept = Vec::new();
        // Placements come last, since which exist depends on the other options.
        let keys = Rules::SCHEMA.1.iter().filter(|&&key| key != "placement").chain(&["placement"]);
        for &key in keys {
            let Some((written, origin)) = entry.located(key) else { continue };
            let mut expanded = Vec::new();
            for (section, settings) in &variants {
                let values = alternatives(key, written, section)?;
                if values.is_empty() {
                    return Err(entry.refuse(key, why_empty(written)));
                }
                if values.len() > 1 && !swept.contains(&key) {
                    swept.push(key);
                }
                for value in values {
                    let (mut section, mut settings): (Table, Vec<(&str, String)>) =
                        (section.clone(), settings.clone());
                    settings.push((key, text_of(&value)));
                    section.set(key, value, origin.to_owned());
                    expanded.push((section, settings));
                }
                if expanded.len() > MAX_RULE_SETS {
                    let complaint = format!("makes more than {MAX_RULE_SETS} rule sets, the limit");
                    return Err(entry.refuse(key, complaint));
                }
            }
            variants = expanded;
        }
        let mut given = String::new();
        entry.read("name", &mut given, AnyText)?;
        let member = |(section, mut settings): (Table, Vec<(&str, String)>)| {
            let rules = Rules::read(&section, None)?;
            settings.retain(|(key, _)| swept.contains(key));
            let suffix: String =
                settings.iter().map(|(key, value)| format!(",{key}={value}")).collect();
            let name =
                if given.is_empty() { rules.to_string() } else { format!("{given}{suffix}") };
            let values = settings.into_iter().map(|(_, value)| value).collect();
            Ok(RuleSet { name, values, rules })
        };
        let members: Vec<RuleSet> = variants.into_iter().map(member).collect::<Result<_>>()?;
        let name = match members.as_slice() {
            [only] => only.name.clone(),
            _ if given.is_empty() => {
                format!("{} by {}", common_part(&members), swept.join(" and "))
            }
            _ => given,
        };
        Ok(Self { name, swept, members })
    }

    pub fn sweeps_placements(&self) -> bool {
        self.swept.contains(&"placement")
    }
}

fn why_empty(written: &RawValue) -> String {
    match written {
        RawValue::Scalar(range) => {
            format!("is the range {range}, which runs backwards; put the smaller number first")
        }
        _ => "is an empty list; give it a value, or leave it out".into(),
    }
}

/// The parts that all the members' names share, or else the first one's preset.
fn common_part(members: &[RuleSet]) -> String {
    let mut parts = members[0].name.split(',');
    let preset = parts.next();
    let shared = parts
        .filter(|part| members.iter().all(|member| member.name.split(',').any(|own| own == *part)));
    preset.into_iter().chain(shared).join(",")
}

/// The values that a written option stands for.
fn alternatives(key: &str, written: &RawValue, so_far: &Table) -> Result<Vec<RawValue>> {
    let is_point = |item: &RawValue| key == "placement" && text_of(item).len() == 2;
    Ok(match written {
        RawValue::Scalar(text) if key == "placement" && plain(text) == "each" => {
            let mut free = so_far.clone();
            free.remove("placement");
            let placements = Rules::read(&free, None)?.placements();
            placements.iter().map(|points| RawValue::Scalar(points.names().join(" "))).collect()
        }
        RawValue::Scalar(text) => range(text).unwrap_or_else(|| vec![written.clone()]),
        RawValue::List(items) if items.is_empty() || !items.iter().all(is_point) => items.clone(),
        _ => vec![written.clone()],
    })
}

/// `9..15`, both ends included. One that runs backwards is empty.
pub fn range(text: &str) -> Option<Vec<RawValue>> {
    let text = plain(text);
    let (first, last) = text.split_once("..")?;
    let [first, last] = [first, last]
        .map(|end| (0..=100_000_u32).read(&RawValue::Scalar(end.trim_start_matches('=').into())));
    Some((first?..=last?).map(|number| RawValue::Scalar(number.to_string())).collect())
}

pub fn text_of(value: &RawValue) -> String {
    match value {
        RawValue::Scalar(text) => plain(text),
        RawValue::List(items) => items.iter().map(text_of).join(" "),
        RawValue::Table(_) => String::new(),
    }
}
