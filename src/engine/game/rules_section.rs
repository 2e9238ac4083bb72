//! Rules in configs and in stored files.

use serde::de::Error as _;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::board::Point;
use super::{Bitboard, MAX_CHILDREN, Placement, Position, Retreat, Rules, Side};
use crate::Result;
use crate::engine::error::bad_input;
use crate::engine::options::{Allowed, AnyText, Flag, ListOf, OneOf, RawValue, Schema, Table};
use crate::engine::text::{list_items, plain, split_list};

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
            "must_capture",
            "retreat",
            "home_capacity",
            "layout",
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
            let (key, value) = option.split_once(['=', '＝']).ok_or_else(|| {
                bad_input!("`{option}`: write each option as key=value, such as children=13")
            })?;
            config.set_in("rules", key, RawValue::from_text(value), format!("`{option}`"))?;
        }
        config.require_known(&[Self::SCHEMA])?;
        Self::read(&config.section("rules")?, Some(self))
    }

    /// These rules with the changes of a list such as `children=13,placement=b4+d4`.
    pub(crate) fn with_listed(self, list: &str) -> Result<Self> {
        let mut options: Vec<String> = Vec::new();
        for part in split_list(list).filter(|part| !part.is_empty()) {
            match options.last_mut() {
                // The second point of `placement=b4,d4`.
                Some(last) if Point::parse(&plain(part)).is_some() => *last += &format!("+{part}"),
                _ => options.push(part.into()),
            }
        }
        self.with(&Vec::from_iter(options.iter().map(String::as_str)))
    }

    /// Reads a `[rules]` section. What it leaves out comes from its `preset`, else from `base`,
    /// else from the usual game for its number of tigers.
    pub(crate) fn read(section: &Table, base: Option<Self>) -> Result<Self> {
        let mut tigers = 2_u8;
        section.read("tigers", &mut tigers, 2..=3)?;
        let mut rules = base.unwrap_or(Self::usual(tigers).1);
        section.read("preset", &mut rules, OneOf(&Self::PRESETS))?;
        section.read("tigers", &mut rules.tigers, 2..=3)?;
        section.read("children", &mut rules.children, 5..=MAX_CHILDREN)?;
        section.read("placement", &mut rules.placement, AnyPlacement)?;
        section.read("first", &mut rules.first, OneOf(&Side::NAMES))?;
        section.read("home_win", &mut rules.home_win, Flag)?;
        section.read("jump_stacks", &mut rules.jump_stacks, Flag)?;
        section.read("ban_fixed_triangle", &mut rules.ban_fixed_triangle, Flag)?;
        section.read("resign_below", &mut rules.resign_below, 1..=MAX_CHILDREN)?;
        section.read("max_plies", &mut rules.max_plies, 1..=100_000)?;
        section.read("must_capture", &mut rules.must_capture, Flag)?;
        section.read("retreat", &mut rules.retreat, OneOf(&Retreat::NAMES))?;
        section.read("home_capacity", &mut rules.home_capacity, AnyCapacity)?;
        section.read("layout", &mut rules.layout, AnyLayout)?;
        if let (Some(layout), None) = (rules.layout, section.get("children")) {
            rules.children = layout.child_count();
        }
        // Rules that play alike should compare equal.
        rules.ban_fixed_triangle &= rules.tigers == 3;
        rules.home_capacity.take_if(|capacity| *capacity == rules.children.div_ceil(5));
        rules.layout.take_if(|layout| *layout == Position::at_home(rules.children));
        match rules.flaw() {
            Some((key, complaint)) => Err(section.refuse(key, complaint)),
            None => Ok(rules),
        }
    }

    /// The preset that a number of tigers stands for.
    pub(crate) const fn usual(tigers: u8) -> (&'static str, Self) {
        if tigers == 3 { ("three-tigers", Self::THREE_TIGERS) } else { Self::PRESETS[0] }
    }

    /// Replaces a config's `[rules]` section. Errors about it will name `origin`.
    pub(crate) fn write(&self, config: &mut Table, origin: String) {
        let (preset, usual) = Self::usual(self.tigers);
        let mut section = serde_json::json!(self);
        section["preset"] = preset.into();
        // A number that only follows from the rest must not contradict a layout that is set later.
        if let Some(keys) = section.as_object_mut()
            && (self.layout.is_some() || self.children == usual.children)
        {
            keys.shift_remove("children");
        }
        config.set("rules", RawValue::from_json(&section, &origin), origin);
    }

    /// The key that makes these rules unplayable, and why.
    pub(crate) fn flaw(&self) -> Option<(&'static str, String)> {
        let Self { tigers, children, resign_below, .. } = *self;
        if let Some(count) = self.layout.map(|at| at.child_count()).filter(|&n| n != children) {
            let complaint = format!("is {children}, but rules.layout has {count}; leave it out");
            return Some(("children", complaint));
        }
        let start = Position::start(self);
        let highest = Bitboard::HOMES.points().map(|home| start.children_at(home)).max()?;
        if highest > self.home_capacity() {
            let complaint = format!(
                "is {}, but a home starts with {highest}; raise it to {highest}",
                self.home_capacity()
            );
            return Some(("home_capacity", complaint));
        }
        if children < resign_below {
            let complaint = format!(
                "is {children}, so the game is over at the start; \
                 raise it to {resign_below}, or lower rules.resign_below"
            );
            return Some(("children", complaint));
        }
        let Placement::Fixed(points) = self.placement else {
            let is_over =
                |tigers| start.with_tigers(tigers).with_to_move(self.first).winner(self).is_some();
            let room = (start.vacant() & Bitboard::TIGER_RANKS).count();
            if room < tigers.into() {
                let complaint = format!(
                    "leaves too few points for the tigers: {tigers} must start on ranks 3 to 5, \
                     and it leaves {room} empty there; take some children off those ranks"
                );
                return Some(("layout", complaint));
            }
            if self.layout.is_some() && self.placements().into_iter().all(is_over) {
                let complaint = "ends the game at the start, wherever the tigers are placed; \
                                 leave both sides room to move";
                return Some(("layout", complaint.into()));
            }
            let complaint =
                format!("must be more than {tigers}: placing the tigers takes that many");
            return (self.max_plies <= tigers.into()).then_some(("max_plies", complaint));
        };
        let complaint = if points.count() != u32::from(tigers) {
            format!("must name {tigers} points, one for each tiger")
        } else if !points.is_within(Bitboard::TIGER_RANKS) {
            "must name points on ranks 3 to 5".into()
        } else if points.intersects(start.children()) {
            "names a point on which rules.layout has a child".into()
        } else if self.forbids(points) {
            "is the forbidden fixed triangle; move a tiger, or lift ban_fixed_triangle".into()
        } else if start.winner(self).is_some() {
            "ends the game at the start; choose other points".into()
        } else {
            return None;
        };
        Some(("placement", complaint))
    }
}

struct AnyPlacement;

impl Allowed<Placement> for AnyPlacement {
    fn read(&self, value: &RawValue) -> Option<Placement> {
        let text = plain(&ListOf(AnyText).read(value)?.join(" "));
        if text == "free" {
            return Some(Placement::Free);
        }
        let mut points = Bitboard::EMPTY;
        for name in list_items(&text) {
            points |= Bitboard::of(Point::parse(name).filter(|&point| !points.contains(point))?);
        }
        Some(Placement::Fixed(points))
    }

    fn describe(&self) -> String {
        r#""free", or different points such as "b4+d4""#.into()
    }
}

struct AnyCapacity;

impl Allowed<Option<u8>> for AnyCapacity {
    fn read(&self, value: &RawValue) -> Option<Option<u8>> {
        OneOf(&[("even", None)]).read(value).or_else(|| (1..=5).read(value).map(Some))
    }

    fn describe(&self) -> String {
        r#"a whole number from 1 to 5, or "even" for a fifth of the children"#.into()
    }
}

struct AnyLayout;

impl Allowed<Option<Position>> for AnyLayout {
    fn read(&self, value: &RawValue) -> Option<Option<Position>> {
        OneOf(&[("homes", None)]).read(value).or_else(|| {
            let layout = Position::parse_layout(&AnyText.read(value)?)?;
            (5..=MAX_CHILDREN).contains(&layout.child_count()).then_some(Some(layout))
        })
    }

    fn describe(&self) -> String {
        "\"homes\", or five ranks with 5 to 25 children, no tigers and stacks only on the last, \
         such as \"...../...../...../11111/22222\""
            .into()
    }
}

/// As a `[rules]` section. Binary formats hold that section's JSON. House rules that are off are
/// left out, so that rules without any are stored, and name a study's units, as they always were.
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
            Placement::Fixed(points) => section.serialize_field("placement", &points.names())?,
        }
        section.serialize_field("first", &self.first)?;
        section.serialize_field("home_win", &self.home_win)?;
        section.serialize_field("jump_stacks", &self.jump_stacks)?;
        section.serialize_field("ban_fixed_triangle", &self.ban_fixed_triangle)?;
        section.serialize_field("resign_below", &self.resign_below)?;
        section.serialize_field("max_plies", &self.max_plies)?;
        if self.must_capture {
            section.serialize_field("must_capture", &true)?;
        }
        if self.retreat != Retreat::Anywhere {
            section.serialize_field("retreat", self.retreat.name())?;
        }
        if let Some(capacity) = self.home_capacity {
            section.serialize_field("home_capacity", &capacity)?;
        }
        if let Some(layout) = self.layout {
            section.serialize_field("layout", &layout.ranks())?;
        }
        section.end()
    }
}

/// Stored rules pass the same checks as a config's.
impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = if deserializer.is_human_readable() {
            serde_json::Value::deserialize(deserializer)?
        } else {
            serde_json::from_str(&String::deserialize(deserializer)?).map_err(D::Error::custom)?
        };
        let RawValue::Table(section) = RawValue::from_json(&json, "rules") else {
            return Err(D::Error::custom("the rules are no object"));
        };
        Self::read(&section, None).map_err(|error| D::Error::custom(format!("unusable {error}")))
    }
}
