//! Rules in configs and in stored files.

use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::board::{self, Point};
use super::{MAX_CHILDREN, Placement, Position, Rules, Side};
use crate::Result;
use crate::error::mistake;
use crate::files::plain;
use crate::settings::{self, Allowed, AnyText, Flag, ListOf, OneOf, Schema, Table, Value};

const SIDES: [(&str, Side); 2] = [("children", Side::Children), ("tigers", Side::Tigers)];

impl Rules {
    pub(crate) const SCHEMA: Schema = (
        "rules",
        &[
            "preset",
            "tigers",
            "children",
            "placement",
            "first",
            "home_win",
            "jump_stacks",
            "ban_fixed_triangle",
            "resign_below",
            "max_plies",
        ],
    );

    /// These rules with options changed, each spelt `key=value`.
    ///
    /// ```
    /// let rules = laohu::game::Rules::default().with(&["children=13", "first=tigers"])?;
    /// assert_eq!(rules.to_string(), "two-tigers,children=13,first=tigers");
    /// # Ok::<(), laohu::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an option or a value is unknown, or the result cannot be played.
    pub fn with(self, options: &[&str]) -> Result<Self> {
        let mut config = Table::default();
        for option in options {
            config.assign(&format!("rules.{option}"))?;
        }
        config.require_known(&[Self::SCHEMA])?;
        Self::read(&config.section("rules")?, Some(self))
    }

    /// Reads a `[rules]` section. What it leaves out comes from its `preset`, else from `base`,
    /// else from the usual game for its number of tigers.
    pub(crate) fn read(section: &Table, base: Option<Self>) -> Result<Self> {
        let mut tigers = 2_u8;
        section.read("tigers", &mut tigers, 2..=3)?;
        let usual = if tigers == 3 { Self::THREE_TIGERS } else { Self::TWO_TIGERS };
        let mut rules = base.unwrap_or(usual);
        section.read("preset", &mut rules, OneOf(&Self::PRESETS))?;
        section.read("tigers", &mut rules.tigers, 2..=3)?;
        section.read("children", &mut rules.children, 5..=MAX_CHILDREN)?;
        section.read("placement", &mut rules.placement, AnyPlacement)?;
        section.read("first", &mut rules.first, OneOf(&SIDES))?;
        section.read("home_win", &mut rules.home_win, Flag)?;
        section.read("jump_stacks", &mut rules.jump_stacks, Flag)?;
        section.read("ban_fixed_triangle", &mut rules.ban_fixed_triangle, Flag)?;
        section.read("resign_below", &mut rules.resign_below, 1..=MAX_CHILDREN)?;
        section.read("max_plies", &mut rules.max_plies, 1..=100_000)?;
        // Two tigers make no triangle, and rules that play alike should compare equal.
        rules.ban_fixed_triangle &= rules.tigers == 3;
        match rules.flaw() {
            Some((key, complaint)) => Err(section.refuse(key, complaint)),
            None => Ok(rules),
        }
    }

    /// Replaces a config's `[rules]` section. Errors about it will name `origin`.
    pub(crate) fn write(&self, config: &mut Table, origin: String) -> Result<()> {
        let section = settings::parse(&serde_json::json!(self).to_string(), &origin)?;
        config.set("rules", Value::Table(section), origin);
        Ok(())
    }

    /// The key that makes these rules unplayable, and why.
    fn flaw(&self) -> Option<(&'static str, String)> {
        let Self { tigers, children, resign_below, .. } = *self;
        if children < resign_below {
            let complaint = format!(
                "is {children}, so the game is over at the start; \
                 raise it to {resign_below}, or lower rules.resign_below"
            );
            return Some(("children", complaint));
        }
        let Placement::Fixed(points) = self.placement else {
            let complaint =
                format!("must be more than {tigers}: placing the tigers takes that many");
            return (self.max_plies <= tigers.into()).then_some(("max_plies", complaint));
        };
        let complaint = if points.count_ones() != u32::from(tigers) {
            format!("must name {tigers} points, one for each tiger")
        } else if points & !board::TIGER_RANKS != 0 {
            "must name points on ranks 3 to 5".into()
        } else if self.forbids(points) {
            "is the forbidden fixed triangle; move a tiger, or lift ban_fixed_triangle".into()
        } else if Position::start(self).winner(self).is_some() {
            "ends the game at the start; choose other points".into()
        } else {
            return None;
        };
        Some(("placement", complaint))
    }
}

struct AnyPlacement;

impl Allowed<Placement> for AnyPlacement {
    fn read(&self, value: &Value) -> Option<Placement> {
        let text = plain(&ListOf(AnyText).read(value)?.join(" "));
        if text == "free" {
            return Some(Placement::Free);
        }
        let mut points = 0;
        for name in text.split([' ', ',']).filter(|name| !name.is_empty()) {
            let bit = Point::parse(name).filter(|point| points & point.bit() == 0)?.bit();
            points |= bit;
        }
        Some(Placement::Fixed(points))
    }

    fn describe(&self) -> String {
        r#""free", or a list of different points such as ["b4", "d4"]"#.into()
    }
}

/// As a `[rules]` section. Binary formats hold that section's JSON.
impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return serializer.serialize_str(&serde_json::json!(self).to_string());
        }
        let mut section = serializer.serialize_struct("Rules", 9)?;
        section.serialize_field("tigers", &self.tigers)?;
        section.serialize_field("children", &self.children)?;
        match self.placement {
            Placement::Free => section.serialize_field("placement", "free")?,
            Placement::Fixed(points) => {
                section.serialize_field("placement", &board::names(points))?
            }
        }
        section.serialize_field("first", &self.first)?;
        section.serialize_field("home_win", &self.home_win)?;
        section.serialize_field("jump_stacks", &self.jump_stacks)?;
        section.serialize_field("ban_fixed_triangle", &self.ban_fixed_triangle)?;
        section.serialize_field("resign_below", &self.resign_below)?;
        section.serialize_field("max_plies", &self.max_plies)?;
        section.end()
    }
}

/// Stored rules pass the same checks as a config's.
impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = if deserializer.is_human_readable() {
            serde_json::Value::deserialize(deserializer)?.to_string()
        } else {
            String::deserialize(deserializer)?
        };
        let rules = settings::parse(&json, "rules").and_then(|section| Self::read(&section, None));
        rules.map_err(|error| serde::de::Error::custom(mistake!("unusable {error}")))
    }
}
