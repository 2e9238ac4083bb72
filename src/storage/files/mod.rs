//! Reading files as people write them, and writing files so that none is ever half there.

mod folder;
pub mod sealed;
mod text;
mod writing;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use folder::{Folder, Kind as FolderKind};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
pub use text::read_text;
pub use writing::{open_stream, replace, require_replaceable, write_output};

use crate::engine::error::{bad_input, require};
use crate::storage::machine::size_text;
use crate::{Error, Result};

/// Reads a whole file, unless it is larger than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(|cause| Error::reading(path, &cause))?;
    require_size(path, file.metadata().map_or(0, |metadata| metadata.len()), limit)?;
    read_from(file, path, limit)
}

fn read_from(source: impl Read, path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes).map_err(|cause| Error::reading(path, &cause))?;
    require_size(path, bytes.len() as u64, limit)?;
    Ok(bytes)
}

fn require_size(path: &Path, size: u64, limit: u64) -> Result<()> {
    require!(
        size <= limit,
        "{}: larger than {}, the limit for such a file; is it the right one?",
        path.display(),
        size_text(limit)
    );
    Ok(())
}

/// Reads a text file that laohu wrote.
pub fn read_utf8(path: &Path, limit: u64) -> Result<String> {
    String::from_utf8(read(path, limit)?).map_err(|cause| bad_input!("{}: {cause}", path.display()))
}

/// In hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Reads a JSON object by its `version`, since a later release may have changed all the rest.
/// Version 1 is the only one so far: a field that is added has a default, and needs no other.
pub fn versioned_json<T: DeserializeOwned>(
    json: &str,
    unreadable: impl Fn(serde_json::Error) -> Error,
) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    match serde_json::from_str::<Versioned>(json).map_err(&unreadable)?.version {
        1 => serde_json::from_str(json).map_err(unreadable),
        other => Err(unknown_version(other, 1)),
    }
}

/// Refuses a format version that a later release wrote.
pub fn require_version(found: u32, supported: u32) -> Result<()> {
    if (1..=supported).contains(&found) { Ok(()) } else { Err(unknown_version(found, supported)) }
}

fn unknown_version(found: u32, supported: u32) -> Error {
    bad_input!(
        "its format is version {found}, and this laohu reads up to version {supported}; \
         install a newer laohu"
    )
}
