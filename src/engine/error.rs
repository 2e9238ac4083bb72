//! The error that every part of the crate can report.

use std::{fmt, io, path::Path};

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done. The text is written for the user to read.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Something is wrong with what the user gave: a config, a position, a path.
    #[error("{0}")]
    Input(String),
    /// Anything else, such as a full disk.
    #[error("{0}")]
    Failure(String),
    /// A [`Stop`](crate::Stop) was requested.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// Says where the error arose: a file, a line, a key.
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        match self {
            Self::Input(text) => Self::Input(format!("{place}: {text}")),
            Self::Failure(text) => Self::Failure(format!("{place}: {text}")),
            Self::Interrupted => self,
        }
    }

    pub(crate) fn starting_threads(cause: impl fmt::Display) -> Self {
        Self::Failure(format!("cannot start the threads: {cause}"))
    }

    pub(crate) fn reading(path: &Path, cause: &io::Error) -> Self {
        Self::Input(format!("cannot read {}: {cause}", path.display()))
    }

    pub(crate) fn writing(path: &Path, cause: &io::Error) -> Self {
        let advice = match cause.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                "; the disk is full, so free some space and run the same command again"
            }
            _ => "",
        };
        Self::Failure(format!("cannot write {}: {cause}{advice}", path.display()))
    }
}

/// Formats an [`Error::Input`].
macro_rules! bad_input {
    ($($text:tt)*) => { $crate::Error::Input(format!($($text)*)) };
}

/// Formats an [`Error::Failure`].
macro_rules! failure {
    ($($text:tt)*) => { $crate::Error::Failure(format!($($text)*)) };
}

/// Returns an [`Error::Input`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($text:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::engine::error::bad_input!($($text)*));
        }
    };
}

pub(crate) use {bad_input, failure, require};
