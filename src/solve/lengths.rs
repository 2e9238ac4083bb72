//! The game's balance in plies: how long the wins take, for each number of children.

use serde::{Deserialize, Serialize};

use super::distances::LongestWin;
use super::{SolvedResult, Tables};
use crate::Result;
use crate::engine::game::{Position, Rules, Side};

/// What best play gives with one number of children.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Lengths {
    pub children: u8,
    /// None if the rules have no start with so many children.
    pub start: Option<StartLength>,
    pub longest_children_win: Option<LongestWin>,
    pub longest_tigers_win: Option<LongestWin>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StartLength {
    pub value: SolvedResult,
    /// With the tigers' placements, which count against the move limit. None in a draw.
    pub plies: Option<u32>,
    pub fits_move_limit: Option<bool>,
    /// The tigers' best, such as `b4+d4`, unless the start is a draw.
    pub stubborn_placements: Vec<String>,
}

impl Tables {
    /// For each number of children up to `most`. A home holds what it does under the tables' rules.
    pub fn lengths(&self, most: u8) -> Result<Vec<Lengths>> {
        let of_layer = |children: u8| {
            let has_a_start = self.rules().layout.is_none() || children == self.rules().children;
            let rules = Rules { children, ..*self.rules() };
            Ok(Lengths {
                children,
                start: has_a_start.then(|| self.start_length(&rules)).transpose()?,
                longest_children_win: self.longest_win(children, Side::Children)?,
                longest_tigers_win: self.longest_win(children, Side::Tigers)?,
            })
        };
        (self.rules().resign_below..=most).map(of_layer).collect()
    }

    fn start_length(&self, rules: &Rules) -> Result<StartLength> {
        let start = Position::start(rules);
        let (value, plies) = (self.result(&start)?, self.plies(&start)?);
        let placing = u32::from(rules.tigers) - start.tigers().count();
        let mut stubborn_placements = Vec::new();
        for tigers in rules.placements().into_iter().filter(|_| plies.is_some()) {
            let placed = start.with_tigers(tigers).with_to_move(rules.first);
            if (self.result(&placed)?, self.plies(&placed)?.map(|after| after + placing))
                == (value, plies)
            {
                stubborn_placements.push(tigers.names().join("+"));
            }
        }
        let fits_move_limit = plies.map(|plies| plies <= rules.max_plies);
        Ok(StartLength { value, plies, fits_move_limit, stubborn_placements })
    }
}
