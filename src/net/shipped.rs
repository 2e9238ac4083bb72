//! The files of `models/`, built into the binary.

use super::Model;
use crate::Result;
use crate::game::Rules;

impl Model {
    /// The shipped model with the same number of tigers and, for two, the same home rule.
    pub fn shipped(rules: &Rules) -> Result<Self> {
        Self::from_bytes(match (rules.tigers, rules.home_win) {
            (2, false) => include_bytes!("../../models/two-tigers.safetensors"),
            (2, true) => include_bytes!("../../models/two-tigers-home.safetensors"),
            _ => include_bytes!("../../models/three-tigers.safetensors"),
        })
    }
}
