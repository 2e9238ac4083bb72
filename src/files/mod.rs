//! Reading files as people write them, and writing files so that none is ever half there.

mod folder;
pub mod sealed;
mod text;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

pub use folder::Folder;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
pub use text::read_text;

use crate::error::require;
use crate::machine::size_text;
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

/// Replaces a file in one step: a crash leaves the old contents or the new.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let mut draft = path.as_os_str().to_owned();
    draft.push(".partial");
    let draft = PathBuf::from(draft);
    let attempt = || -> io::Result<()> {
        let mut file = File::create(&draft)?;
        file.write_all(contents.as_ref())?;
        file.sync_all()?;
        fs::rename(&draft, path)
    };
    attempt().map_err(|cause| {
        let _ = fs::remove_file(&draft);
        Error::writing(path, &cause)
    })
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| Error::writing(path, &cause))
}

/// In hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Reads a JSON object, after its `version`: a later release may have changed all the rest.
pub fn versioned_json<T: DeserializeOwned>(
    json: &str,
    supported: u32,
    unreadable: impl Fn(serde_json::Error) -> Error,
) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let Versioned { version } = serde_json::from_str(json).map_err(&unreadable)?;
    require_version(version, supported)?;
    serde_json::from_str(json).map_err(unreadable)
}

/// Refuses a format version that a later release wrote.
pub fn require_version(found: u32, supported: u32) -> Result<()> {
    require!(
        (1..=supported).contains(&found),
        "its format is version {found}, and this laohu reads up to version {supported}; \
         install a newer laohu"
    );
    Ok(())
}
