//! Output folders: one kind of content each, and one owner at a time. Whether a folder may be
//! written to is decided here and nowhere else.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use same_file::Handle;

use crate::engine::error::require;
use crate::{Error, Result};

/// What file managers leave in folders that their owners think of as empty.
const LITTER: [&str; 4] = [".DS_Store", "Thumbs.db", "desktop.ini", "lost+found"];

/// What a folder is for.
#[derive(Debug, Clone, Copy)]
pub struct Kind {
    name: &'static str,
    /// A folder that has lost its lock file is known by a file in this subfolder...
    evidence_in: &'static str,
    /// ...that has this text near its start.
    evidence: &'static str,
}

impl Kind {
    pub const RUN: Self = Self::new("run", "checkpoints", "LAOHUCKP");
    pub const TABLES: Self = Self::new("tables", "", "LAOHUTBL");
    pub const PROOF: Self = Self::new("proof", "", "Against an endless supply of children");
    pub const STUDY: Self = Self::new("study", "units", r#""unit":{"version":"#);
    pub const LADDER: Self = Self::new("ladder", "", "<title>Ladder under ");
    pub const EXPORT: Self = Self::new("export", "", r#""game": "Tigers Eat Children"#);

    const fn new(name: &'static str, evidence_in: &'static str, evidence: &'static str) -> Self {
        Self { name, evidence_in, evidence }
    }

    fn marker(self, folder: &Path) -> PathBuf {
        folder.join(format!("laohu-{}.lock", self.name))
    }

    pub fn is_in(self, folder: &Path) -> bool {
        let is_evidence = |path: PathBuf| {
            let mut start = Vec::new();
            path.is_file()
                && File::open(path).and_then(|file| file.take(512).read_to_end(&mut start)).is_ok()
                && String::from_utf8_lossy(&start).contains(self.evidence)
        };
        let mut entries =
            fs::read_dir(folder.join(self.evidence_in)).into_iter().flatten().flatten();
        self.marker(folder).exists() || entries.any(|entry| is_evidence(entry.path()))
    }
}

/// A folder to write to. One that was claimed is this process's alone while the value lives.
#[derive(Debug, Clone)]
pub struct Folder {
    path: PathBuf,
    claim: Option<Arc<Claim>>,
}

#[derive(Debug)]
struct Claim {
    marker: PathBuf,
    locked: Handle,
}

impl Folder {
    /// Takes a folder that is new, empty, or already holds this `kind` of content.
    pub fn claim(given: &Path, kind: Kind) -> Result<Self> {
        let (path, shown) = (without_detours(given), given.display());
        require!(!path.exists() || path.is_dir(), "{shown} is a file; give a folder to write to");
        require!(
            is_empty(&path)? || kind.is_in(&path),
            "{shown} holds something other than a laohu {}, and is left as it is; \
             give a new or empty folder",
            kind.name
        );
        fs::create_dir_all(&path).map_err(|cause| Error::writing(&path, &cause))?;
        let marker = kind.marker(&path);
        let unwritable = |cause| Error::writing(&marker, &cause);
        // Windows locks only a file that is open for reading or writing, and not for appending.
        let lock =
            File::options().create(true).truncate(false).read(true).write(true).open(&marker);
        let lock = lock.map_err(unwritable)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                let complaint = format!(
                    "another laohu is working in {shown}; wait for it, or use another folder"
                );
                return Err(Error::Failure(complaint));
            }
            Err(TryLockError::Error(cause)) => {
                super::if_supported(Err(cause)).map_err(unwritable)?
            }
            Ok(()) => {}
        }
        let locked = Handle::from_file(lock).map_err(unwritable)?;
        Ok(Self { path, claim: Some(Arc::new(Claim { marker, locked })) })
    }

    /// A folder that several workers write to, each under names of its own.
    pub fn shared(path: &Path) -> Result<Self> {
        require!(path.is_dir(), "{} is no folder", path.display());
        Ok(Self { path: path.to_owned(), claim: None })
    }

    /// A folder inside this one and under the same claim, made if need be.
    pub fn subfolder(&self, name: &str) -> Result<Self> {
        self.require_owner()?;
        let path = self.path.join(name);
        fs::create_dir_all(&path).map_err(|cause| Error::writing(&path, &cause))?;
        Ok(Self { path, claim: self.claim.clone() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces a file in one step.
    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
        self.require_owner()?;
        let path = self.path.join(name);
        let written = super::replace(&path, |file| file.write_all(contents.as_ref()));
        self.require_owner().and(written)
    }

    /// Writes a file that only people read, and that is made again the next time. Windows cannot
    /// replace one that a spreadsheet has open, which is a warning and no reason to stop.
    pub fn write_for_people(
        &self,
        name: &str,
        contents: impl AsRef<[u8]>,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        if let Err(error) = self.write(name, contents) {
            self.require_owner()?;
            let warning = format!("{error}; close it if it is open in another program");
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        Ok(())
    }

    /// Removes a file, if it is there.
    pub fn remove(&self, name: impl AsRef<Path>) -> Result<()> {
        self.require_owner()?;
        let path = self.path.join(name);
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                Err(Error::writing(&path, &cause))
            }
            _ => Ok(()),
        }
    }

    /// The folder may have been deleted since it was claimed, and be somebody else's by now.
    fn require_owner(&self) -> Result<()> {
        let Some(Claim { marker, locked }) = self.claim.as_deref() else { return Ok(()) };
        if Handle::from_path(marker).is_ok_and(|now| now == *locked) {
            return Ok(());
        }
        Err(Error::Failure(format!(
            "{} was removed or replaced while laohu was working there, so nothing more is written",
            marker.display()
        )))
    }
}

/// Where a path leads once its missing folders are made: `new/..` is the folder that `new` is in.
fn without_detours(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir && direct.file_name().is_some() && !direct.exists() {
            direct.pop();
        } else {
            direct.push(part);
        }
    }
    if direct.as_os_str().is_empty() { ".".into() } else { direct }
}

fn is_empty(path: &Path) -> Result<bool> {
    match fs::read_dir(path) {
        Ok(entries) => {
            Ok(entries.flatten().all(|entry| LITTER.iter().any(|name| entry.file_name() == *name)))
        }
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(true),
        Err(cause) => Err(Error::reading(path, &cause)),
    }
}
