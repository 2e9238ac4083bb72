//! The files of `models/`, built into the binary.

use super::Model;
use crate::Result;
use crate::game::Rules;

impl Model {
    /// The shipped model with the same number of tigers and, for two, the same home rule.
    pub fn shipped(rules: &Rules) -> Result<Self> {
        Self::from_bytes(file(rules).1)
    }

    pub const fn shipped_name(rules: &Rules) -> &'static str {
        file(rules).0
    }
}

const fn file(rules: &Rules) -> (&'static str, &'static [u8]) {
    match (rules.tigers, rules.home_win) {
        (2, false) => ("two-tigers", include_bytes!("../../models/two-tigers.safetensors")),
        (2, true) => {
            ("two-tigers-home", include_bytes!("../../models/two-tigers-home.safetensors"))
        }
        _ => ("three-tigers", include_bytes!("../../models/three-tigers.safetensors")),
    }
}
