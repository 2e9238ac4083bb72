//! The files of `models/`, built into the binary.

use super::{Model, ModelError};
use crate::engine::game::Rules;

impl Model {
    /// The built-in model with the same number of tigers and, for two, the same home rule.
    ///
    /// # Errors
    /// Only if the crate was built from damaged files.
    pub fn shipped(rules: &Rules) -> Result<Self, ModelError> {
        Self::from_bytes(Self::shipped_bytes(rules))
    }

    pub(crate) const fn shipped_bytes(rules: &Rules) -> &'static [u8] {
        file(rules).1
    }

    pub(crate) const fn shipped_name(rules: &Rules) -> &'static str {
        file(rules).0
    }
}

const fn file(rules: &Rules) -> (&'static str, &'static [u8]) {
    match (rules.tigers, rules.home_win) {
        (2, false) => ("two-tigers", include_bytes!("../../../models/two-tigers.safetensors")),
        (2, true) => {
            ("two-tigers-home", include_bytes!("../../../models/two-tigers-home.safetensors"))
        }
        _ => ("three-tigers", include_bytes!("../../../models/three-tigers.safetensors")),
    }
}
