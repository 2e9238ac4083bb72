//! The files of `models/`, built into the binary.

use super::{Model, ModelError};
use crate::engine::game::{Retreat, Rules};

impl Model {
    /// The built-in model that covers these rules. Between them they cover all.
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

macro_rules! shipped {
    ($name:literal) => {
        ($name, include_bytes!(concat!("../../../models/", $name, ".safetensors")))
    };
}

const fn file(rules: &Rules) -> (&'static str, &'static [u8]) {
    match rules {
        Rules { tigers: 3, .. } => shipped!("three-tigers"),
        Rules { must_capture: true, .. }
        | Rules { retreat: Retreat::NotHome | Retreat::Never, .. } => shipped!("house-rules"),
        Rules { home_win: true, .. } => shipped!("two-tigers-home"),
        _ => shipped!("two-tigers"),
    }
}
