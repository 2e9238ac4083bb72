//! The rules that a network has met.

use std::fmt;

use crate::engine::game::Rules;

/// It prints in words.
#[derive(Clone, Copy)]
pub struct Coverage<'a> {
    pub trained_for: &'a Rules,
    /// The options that its training drew afresh.
    pub varied: &'a [String],
}

impl Coverage<'_> {
    /// A game passes through those with fewer children, so they count too.
    pub fn includes(self, rules: &Rules) -> bool {
        let (own, mut asked) = (self.trained_for.of_play(), rules.of_play());
        if asked.children <= own.children && asked.home_capacity() == own.home_capacity() {
            (asked.children, asked.home_capacity) = (own.children, own.home_capacity);
        }
        asked.changed_options(&own).all(|(key, _)| self.varied.iter().any(|each| each == key))
    }

    /// What to tell someone who uses the network, by this name, under rules that it has not met.
    pub fn caveat(self, name: impl fmt::Display, rules: &Rules) -> Option<String> {
        (!self.includes(rules)).then(|| {
            format!("the model `{name}` was trained for {self}, and is used under other rules")
        })
    }
}

impl fmt::Display for Coverage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.varied {
            [] => self.trained_for.fmt(f),
            varied => write!(f, "{} with any {}", self.trained_for, varied.join(", ")),
        }
    }
}
