//! Options as `key = value`: what each key allows, and errors that say where it was set.
//!
//! This module knows no key and no file format. Each section is declared with [`section!`] beside
//! the code that it configures.

mod allowed;
mod table;

pub use allowed::{Allowed, AnyText, Flag, Given, ListOf, OneOf, OrEmpty};
pub use table::{RawValue, Table};

/// The largest seed: TOML has no larger integer.
pub const MAX_SEED: u64 = i64::MAX as u64;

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
            pub const SCHEMA: $crate::engine::options::Schema = ($section, &[$(stringify!($key)),*]);

            /// Reads this section of a whole config.
            #[allow(dead_code, reason = "a player's options are no section of a config")]
            pub fn read(config: &$crate::engine::options::Table) -> $crate::Result<Self> {
                Self::default().changed_by(&config.section($section)?)
            }

            /// These settings, with whichever of their keys the table has.
            pub fn changed_by(mut self, table: &$crate::engine::options::Table) -> $crate::Result<Self> {
                $(table.read(stringify!($key), &mut self.$key, $allowed)?;)*
                Ok(self)
            }
        }
    };
}

pub(crate) use section;
