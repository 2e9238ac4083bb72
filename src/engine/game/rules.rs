//! A rule set, as plain data.

use std::fmt;

use super::{Bitboard, Position, Side};
use crate::Result;
use crate::engine::error::bad_input;
use crate::engine::text::{plain, suggestion};

pub const MAX_CHILDREN: u8 = 25;

/// Where the tigers start.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    /// Wherever they like on ranks 3 to 5, as their first moves.
    Free,
    Fixed(Bitboard),
}

/// Where a child may step towards rank 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Retreat {
    Anywhere,
    /// Not from rank 2 into a home.
    NotHome,
    Never,
}

impl Retreat {
    pub const NAMES: [(&str, Self); 3] =
        [("anywhere", Self::Anywhere), ("not-home", Self::NotHome), ("never", Self::Never)];

    pub const fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

/// A playable rule set. Start from a [preset](Self::preset), and change it [`with`](Self::with)
/// the options of a config's `[rules]` section.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rules {
    pub(crate) tigers: u8,
    pub(crate) children: u8,
    pub(crate) placement: Placement,
    pub(crate) first: Side,
    pub(crate) home_win: bool,
    pub(crate) jump_stacks: bool,
    pub(crate) ban_fixed_triangle: bool,
    pub(crate) resign_below: u8,
    pub(crate) max_plies: u32,
    pub(crate) must_capture: bool,
    pub(crate) retreat: Retreat,
    /// Set only where it is not a fifth of the children, so that equal rules compare equal.
    pub(crate) home_capacity: Option<u8>,
    /// Set only where the children do not start evenly in their homes.
    pub(crate) layout: Option<Position>,
}

impl Rules {
    pub(crate) const TWO_TIGERS: Self = Self {
        tigers: 2,
        children: 15,
        placement: Placement::Free,
        first: Side::Children,
        home_win: false,
        jump_stacks: true,
        ban_fixed_triangle: false,
        resign_below: 6,
        max_plies: 400,
        must_capture: false,
        retreat: Retreat::Anywhere,
        home_capacity: None,
        layout: None,
    };

    pub(crate) const THREE_TIGERS: Self = Self {
        tigers: 3,
        children: 25,
        ban_fixed_triangle: true,
        resign_below: 7,
        max_plies: 600,
        ..Self::TWO_TIGERS
    };

    pub(crate) const PRESETS: [(&str, Self); 4] = [
        ("two-tigers", Self::TWO_TIGERS),
        ("two-tigers-home", Self { home_win: true, ..Self::TWO_TIGERS }),
        // b4 and d4.
        (
            "two-tigers-fixed",
            Self { placement: Placement::Fixed(Bitboard(0x50000)), ..Self::TWO_TIGERS },
        ),
        ("three-tigers", Self::THREE_TIGERS),
    ];

    /// `two-tigers`, `two-tigers-home`, `two-tigers-fixed` or `three-tigers`.
    ///
    /// # Errors
    /// If there is no such preset.
    pub fn preset(name: &str) -> Result<Self> {
        let name = plain(name);
        let found = Self::PRESETS.iter().find(|(known, _)| *known == name);
        found.map(|(_, rules)| *rules).ok_or_else(|| {
            let advice = suggestion(&name, Self::PRESETS.map(|(known, _)| known));
            bad_input!("there are no rules called `{name}`; {advice}")
        })
    }

    /// The most children that one home holds.
    pub(crate) const fn home_capacity(&self) -> u8 {
        match self.home_capacity {
            Some(capacity) => capacity,
            None => self.children.div_ceil(5),
        }
    }

    /// The points from which a child may step towards rank 1.
    #[inline]
    pub(crate) const fn may_retreat(&self) -> Bitboard {
        [Bitboard::ALL, Bitboard::TIGER_RANKS, Bitboard::EMPTY][self.retreat as usize]
    }

    pub(crate) const fn forbids(&self, tigers: Bitboard) -> bool {
        self.ban_fixed_triangle && tigers.is_fixed_triangle()
    }

    /// Every set of points on which the tigers can start.
    pub(crate) fn placements(&self) -> Vec<Bitboard> {
        let taken = self.layout.map_or(Bitboard::EMPTY, |layout| layout.children());
        let mut all = (self.placement_points() & !taken).subsets(self.tigers);
        all.retain(|&tigers| !self.forbids(tigers));
        all
    }

    pub(crate) const fn placement_points(&self) -> Bitboard {
        match self.placement {
            Placement::Free => Bitboard::TIGER_RANKS,
            Placement::Fixed(points) => points,
        }
    }

    /// These rules without what only decides how a game starts or is cut short.
    pub(crate) const fn of_play(&self) -> Self {
        Self {
            placement: Placement::Free,
            first: Side::Children,
            max_plies: 0,
            layout: None,
            ..*self
        }
    }

    /// Each option with its value, as [`Self::with`] takes it.
    fn options(&self) -> [(&'static str, String); 13] {
        let placement = match self.placement {
            Placement::Free => "free".into(),
            Placement::Fixed(points) => points.names().join("+"),
        };
        [
            ("tigers", self.tigers.to_string()),
            ("children", self.children.to_string()),
            ("placement", placement),
            ("first", self.first.to_string()),
            ("home_win", self.home_win.to_string()),
            ("jump_stacks", self.jump_stacks.to_string()),
            ("ban_fixed_triangle", self.ban_fixed_triangle.to_string()),
            ("resign_below", self.resign_below.to_string()),
            ("max_plies", self.max_plies.to_string()),
            ("must_capture", self.must_capture.to_string()),
            ("retreat", self.retreat.name().into()),
            ("home_capacity", self.home_capacity.map_or("even".into(), |most| most.to_string())),
            ("layout", self.layout.map_or("homes".into(), |layout| layout.ranks())),
        ]
    }

    /// The options in which these rules differ from `base`, each with its value.
    pub(crate) fn changed_options(
        &self,
        base: &Self,
    ) -> impl Iterator<Item = (&'static str, String)> + use<> {
        let pairs = self.options().into_iter().zip(base.options());
        pairs.filter(|(own, other)| own != other).map(|(own, _)| own)
    }

    /// The same, as `key=value`.
    pub(crate) fn differences(&self, base: &Self) -> Vec<String> {
        self.changed_options(base).map(|(key, value)| format!("{key}={value}")).collect()
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::TWO_TIGERS
    }
}

/// Reads what [`Display`](fmt::Display) writes.
impl std::str::FromStr for Rules {
    type Err = crate::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (preset, options) = text.split_once([',', '，', '、']).unwrap_or((text, ""));
        Self::preset(preset)?.with_listed(options)
    }
}

/// The nearest preset, then what differs from it: `two-tigers,children=13`.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let described = Self::PRESETS
            .iter()
            .filter(|(_, preset)| preset.tigers == self.tigers)
            .map(|(name, preset)| [vec![(*name).to_owned()], self.differences(preset)].concat());
        f.pad(&described.min_by_key(Vec::len).unwrap_or_default().join(","))
    }
}
