//! Positions and moves as text.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::board::Point;
use super::{Bitboard, Move, Objection, Position, Rules, Side};
use crate::Result;
use crate::engine::error::{bad_input, require};
use crate::engine::text::{excerpt, plain};

const EXAMPLE: &str = "...../.T.T./...../...../33333 c";

/// Letter case, spaces and full-width characters carry no meaning in the notation.
fn squeezed(text: &str) -> String {
    plain(text).replace('、', "/").split_whitespace().collect()
}

impl Position {
    /// Reads a position: ranks 5 to 1, then `t` or `c` for the side to move.
    ///
    /// # Errors
    /// If the text is no position, or one that the rules do not allow.
    pub fn parse(text: &str, rules: &Rules) -> Result<Self> {
        let position = Self::parse_pieces(&squeezed(text)).and_then(|read| read.checked(rules));
        position.map_err(|error| error.at(format_args!("position `{}`", excerpt(text, 60))))
    }

    /// Reads where children start: five ranks, with no tigers and no side to move.
    pub(super) fn parse_layout(text: &str) -> Option<Self> {
        let layout = Self::parse_pieces(&format!("{}t", squeezed(text))).ok()?;
        layout.tigers().is_empty().then_some(layout)
    }

    /// The five ranks, without the side to move.
    pub(crate) fn ranks(&self) -> String {
        let rank = |rank: u8| -> String {
            Bitboard::rank(rank).points().map(|point| self.symbol(point)).collect()
        };
        [4, 3, 2, 1, 0].map(rank).join("/")
    }

    fn parse_pieces(text: &str) -> Result<Self> {
        let ranks: Vec<Vec<char>> = text.split('/').map(|rank| rank.chars().collect()).collect();
        require!(
            ranks.iter().map(Vec::len).eq([5, 5, 5, 5, 6]),
            "write five ranks of five points, then t or c for the side to move: {EXAMPLE}"
        );
        let mut position = Self::empty(match ranks[4][5] {
            't' => Side::Tigers,
            'c' => Side::Children,
            _ => return Err(bad_input!("the side to move must be t or c")),
        });
        for point in Point::all() {
            match ranks[4 - point.index() / 5][point.index() % 5] {
                '.' => {}
                't' => position = position.with_tigers(position.tigers() | Bitboard::of(point)),
                digit @ '1'..='9' => {
                    require!(
                        digit == '1' || point.is_home(),
                        "{point} is no home, so holds one child"
                    );
                    require!(digit <= '5', "no home holds {digit} children");
                    ('1'..=digit).for_each(|_| position.add_child(point));
                }
                _ => {
                    return Err(bad_input!(
                        "what stands on {point} is none of `.`, `T` or a digit"
                    ));
                }
            }
        }
        Ok(position)
    }

    /// This position, if the rules allow it.
    pub(crate) fn checked(self, rules: &Rules) -> Result<Self> {
        let (tigers, children) = (self.tigers().count(), self.child_count());
        let capacity = rules.home_capacity();
        require!(!self.tigers().intersects(self.children()), "a tiger and a child share a point");
        require!(
            tigers <= rules.tigers.into() && children <= rules.children,
            "it has {tigers} tigers and {children} children, but {rules} has {} and {}; \
             choose other rules",
            rules.tigers,
            rules.children
        );
        require!(
            self.homes_with(capacity + 1).is_empty(),
            "under {rules} a home holds {capacity} at most"
        );
        require!(!rules.forbids(self.tigers()), "the tigers stand in the forbidden fixed triangle");
        require!(
            self.to_move() == Side::Tigers || !self.is_setting_up(rules),
            "tigers remain to be placed, so the side to move must be t"
        );
        Ok(self)
    }

    /// Reads a move that is legal here.
    pub(crate) fn parse_move(&self, text: &str, rules: &Rules) -> Result<Move> {
        let wanted = squeezed(text).replace(['-', 'x'], "");
        let refuse = |objection: Objection| {
            bad_input!("`{}` cannot be played in {self}: {objection}", excerpt(text, 20))
        };
        let (from, to) = wanted.split_at_checked(2).unwrap_or_default();
        let (from, to) = match (Point::parse(from), Point::parse(to)) {
            (None, Some(to)) if from == "t@" => (None, to),
            (Some(from), Some(to)) => (Some(from), to),
            _ => return Err(refuse(Objection::Unreadable)),
        };
        let mut moves = self.moves(rules).into_iter();
        moves
            .find(|legal| (legal.from(), legal.to()) == (from, to))
            .ok_or_else(|| refuse(self.objection(from, to, rules)))
    }

    /// The board over six lines, for a terminal.
    pub(crate) fn diagram(&self) -> String {
        let rank = |rank: u8| {
            let row = Bitboard::rank(rank).points().map(|point| format!(" {}", self.symbol(point)));
            format!("{} {}\n", rank + 1, row.collect::<String>())
        };
        (0..5).rev().map(rank).collect::<String>() + "   a b c d e"
    }

    fn symbol(&self, point: Point) -> char {
        match self.children_at(point) {
            0 if self.tigers().contains(point) => 'T',
            0 => '.',
            children => char::from(b'0' + children),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.ranks(), if self.to_move() == Side::Tigers { 't' } else { 'c' })
    }
}

/// As its notation; binary formats hold its key.
impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            self.key().to_le_bytes().serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            let text = String::deserialize(deserializer)?;
            Self::parse_pieces(&squeezed(&text)).map_err(serde::de::Error::custom)
        } else {
            Ok(Self::from_key(u64::from_le_bytes(Deserialize::deserialize(deserializer)?)))
        }
    }
}
