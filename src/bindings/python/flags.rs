//! A function's keywords, read as the command reads its flags.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::Result;
use crate::arena::player::UgiSettings;
use crate::engine::options::{Allowed, AnyText, Flag, RawValue, Table};

pub struct Flags(Table);

impl Flags {
    /// `function` is named in errors.
    pub fn new(function: &str, keywords: BTreeMap<String, String>) -> Self {
        let mut table = Table::default();
        for (key, value) in keywords {
            table.set(&key, RawValue::Scalar(value), function.into());
        }
        Self(table)
    }

    pub(super) fn get<T>(&self, key: &str, mut default: T, allowed: impl Allowed<T>) -> Result<T> {
        self.0.read(key, &mut default, allowed).map(|()| default)
    }

    pub(super) fn text(&self, key: &str) -> Option<String> {
        self.0.get(key).and_then(|value| AnyText.read(value))
    }

    pub(super) fn path(&self, key: &str) -> Option<PathBuf> {
        self.text(key).map(PathBuf::from)
    }

    pub(super) fn seed(&self) -> Result<u64> {
        self.get("seed", 1, 0..=u64::MAX)
    }

    pub(super) fn ugi(&self) -> Result<UgiSettings> {
        let usual = UgiSettings::default();
        Ok(UgiSettings {
            go: self.get("ugi_go", usual.go, AnyText)?,
            timeout: self.get("ugi_timeout", usual.timeout, 1..=UgiSettings::MAX_TIMEOUT)?,
            knows_rules: self.get("ugi_knows_rules", usual.knows_rules, Flag)?,
        })
    }
}
