//! Config files: TOML or JSON in, checked values out, and every error with its file and line.
//!
//! This module knows no key. Each section is declared with [`section!`] beside the code that it
//! configures.

mod allowed;
mod json_source;
mod table;
#[cfg(test)]
mod tests;
mod tidy;
mod toml_source;

use std::path::Path;

pub use allowed::{Allowed, AnyText, Flag, ListOf, OneOf};
pub use table::{Table, Value, suggestion};

use crate::error::{mistake, require};
use crate::{Error, Result, files};

/// The version of the config format.
pub const VERSION: u32 = 1;
/// The largest seed: TOML has no larger integer.
pub const MAX_SEED: u64 = i64::MAX as u64;
const MAX_BYTES: u64 = 1_000_000;
const MAX_NESTING: usize = 16;

/// Reads a config file.
pub fn load(path: &Path) -> Result<Table> {
    parse(&files::read_text(path, MAX_BYTES)?, &path.display().to_string())
}

/// Reads a config's text. `source` names it in errors.
pub fn parse(text: &str, source: &str) -> Result<Table> {
    let text = tidy::tidy(text, source)?;
    require!(
        !text.trim().is_empty(),
        "{source}: it holds no settings; start from `laohu config quick`"
    );
    let table = if text.trim_start().starts_with('{') {
        json_source::parse(&text, source)?
    } else {
        toml_source::parse(&text, source)?
    };
    let mut version = VERSION;
    table.read("version", &mut version, 1..=u32::MAX)?;
    files::require_version(version, VERSION).map_err(|error| error.at(source))?;
    Ok(table)
}

/// A syntax error, with the line that it is on, counted from 1.
fn syntax_error(source: &str, text: &str, line: usize, complaint: impl std::fmt::Display) -> Error {
    let written = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    mistake!("{source}:{line}: {complaint}, in `{:.80}`", written.trim())
}

pub fn to_toml(settings: &impl serde::Serialize) -> Result<String> {
    toml::to_string(settings)
        .map_err(|cause| Error::Failure(format!("cannot write the config: {cause}")))
}

/// A section's name, with the keys that it may hold.
pub type Schema = (&'static str, &'static [&'static str]);

/// Declares a config section: each key with its type, its default and what is allowed.
macro_rules! section {
    (
        $(#[$about:meta])*
        $name:ident in $section:literal {
            $($(#[$doc:meta])* $key:ident: $type:ty = $default:expr, $allowed:expr;)*
        }
    ) => {
        $(#[$about])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        pub struct $name {
            $($(#[$doc])* pub $key: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }

        impl $name {
            pub const SCHEMA: $crate::settings::Schema = ($section, &[$(stringify!($key)),*]);

            pub fn read(config: &$crate::settings::Table) -> $crate::Result<Self> {
                let table = config.section($section)?;
                let mut section = Self::default();
                $(table.read(stringify!($key), &mut section.$key, $allowed)?;)*
                Ok(section)
            }
        }
    };
}

pub(crate) use section;
