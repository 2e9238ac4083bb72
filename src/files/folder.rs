//! Output folders: one kind of content each, and one writer at a time.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use crate::error::require;
use crate::{Error, Result};

/// What file managers leave in folders that their owners think of as empty.
const LITTER: [&str; 4] = [".DS_Store", "Thumbs.db", "desktop.ini", "lost+found"];

/// A folder that this process alone may write to, for as long as the value lives.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Takes a folder that is new, empty, or already holds this `kind` of content.
    pub fn claim(path: &Path, kind: &str) -> Result<Self> {
        let marker = path.join(format!("laohu-{kind}.lock"));
        require!(
            !path.exists() || path.is_dir(),
            "{} is a file; give --out a folder",
            path.display()
        );
        require!(
            marker.exists() || is_empty(path),
            "{} holds something other than a laohu {kind}, and is left as it is; \
             give --out a new or empty folder",
            path.display()
        );
        super::create_folder(path)?;
        let lock = File::options().create(true).append(true).open(&marker);
        let lock = lock.map_err(|cause| Error::writing(&marker, &cause))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Error::Failure(format!(
                "another laohu is working in {}; wait for it, or give --out another folder",
                path.display()
            ))),
            // Some network file systems have no locks, and are still worth using.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Self { path: path.to_owned(), _lock: lock }),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
        super::write(&self.path.join(name), contents)
    }
}

fn is_empty(path: &Path) -> bool {
    let mut entries = fs::read_dir(path).into_iter().flatten().flatten();
    entries.all(|entry| LITTER.iter().any(|name| entry.file_name() == *name))
}
