//! Output folders: one kind of content each, and one owner at a time. Whether a folder may be
//! written to is decided here and nowhere else.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::process;
use std::sync::Arc;

use same_file::Handle;

use crate::engine::error::{failure, require};
use crate::{Error, Result};

/// What file managers leave in folders that their owners think of as empty.
const LITTER: [&str; 4] = [".DS_Store", "Thumbs.db", "desktop.ini", "lost+found"];

// How each kind of results begins. A verdict's CSV is a study's.
const STUDY_JSON: &str = r#""headline": "#;
const STUDY_CSV: &str = "rules,tigers_player,";
const SWEEP_JSON: &str = r#""settings": ["#;
const SWEEP_CSV: &str = "setting,seed,";
const VERDICT_JSON: &str = r#""best_play": {"#;

/// What a folder is for.
#[derive(Debug, Clone, Copy)]
pub struct Kind {
    name: &'static str,
    /// A folder that has lost its lock file is known by a file in this subfolder...
    evidence_in: &'static str,
    /// ...that has this text near its start.
    evidence: &'static str,
    /// Another kind has the same lock file, and is known by results with one of these texts.
    rival: &'static [&'static str],
}

impl Kind {
    pub const RUN: Self = Self::new("run", "checkpoints", "LAOHUCKP");
    pub const TABLES: Self = Self::new("tables", "", "LAOHUTBL");
    pub const PROOF: Self = Self::new("proof", "", "Against an endless supply of children");
    const UNITS: Self = Self::new("study", "units", r#""unit":{"version":"#);
    pub const STUDY: Self = Self { rival: &[SWEEP_JSON, SWEEP_CSV, VERDICT_JSON], ..Self::UNITS };
    pub const SWEEP: Self = Self { rival: &[STUDY_JSON, STUDY_CSV], ..Self::UNITS };
    pub const VERDICT: Self = Self { rival: &[SWEEP_JSON, SWEEP_CSV, STUDY_JSON], ..Self::UNITS };
    pub const LADDER: Self = Self::new("ladder", "", "<title>Ladder under ");
    pub const EXPORT: Self = Self::new("export", "", r#""game": "Tigers Eat Children"#);

    const fn new(name: &'static str, evidence_in: &'static str, evidence: &'static str) -> Self {
        Self { name, evidence_in, evidence, rival: &[] }
    }

    fn marker(self, folder: &Path) -> PathBuf {
        folder.join(format!("laohu-{}.lock", self.name))
    }

    pub fn is_in(self, folder: &Path) -> bool {
        self.marker(folder).exists()
            || has_a_file_with(&folder.join(self.evidence_in), self.evidence)
    }
}

/// Whether some file of a folder has this text near its start.
fn has_a_file_with(folder: &Path, text: &str) -> bool {
    let has_it = |path: PathBuf| {
        let mut start = Vec::new();
        path.is_file()
            && File::open(path).and_then(|file| file.take(512).read_to_end(&mut start)).is_ok()
            && String::from_utf8_lossy(&start).contains(text)
    };
    fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| has_it(entry.path()))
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
    /// A fork shares the lock, and owns nothing.
    process: u32,
    warning: Option<String>,
}

impl Drop for Claim {
    /// Closing the file would not be enough while a fork has it open.
    fn drop(&mut self) {
        if self.process == process::id() {
            let _ = self.locked.as_file().unlock();
        }
    }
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
        require!(
            !kind.rival.iter().any(|text| has_a_file_with(&path, text)),
            "{shown} holds the results of another kind of study, sweep or verdict, and is left as it is; \
             give a new or empty folder"
        );
        fs::create_dir_all(&path).map_err(|cause| Error::writing(&path, &cause))?;
        let marker = kind.marker(&path);
        let unwritable = |cause| Error::writing(&marker, &cause);
        // Windows locks only a file that is open for reading or writing, and not for appending.
        let lock =
            File::options().create(true).truncate(false).read(true).write(true).open(&marker);
        let lock = lock.map_err(unwritable)?;
        let warning = match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                return Err(failure!(
                    "another laohu is working in {shown}; wait for it, or use another folder"
                ));
            }
            Err(TryLockError::Error(cause)) => Some(format!(
                "{shown} cannot be locked ({cause}), so see that no other laohu works there"
            )),
            Ok(()) => None,
        };
        let locked = Handle::from_file(lock).map_err(unwritable)?;
        let claim = Claim { marker, locked, process: process::id(), warning };
        Ok(Self { path, claim: Some(Arc::new(claim)) })
    }

    /// What the user should hear about this folder.
    pub fn warnings(&self) -> Vec<String> {
        self.claim.iter().filter_map(|claim| claim.warning.clone()).collect()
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

    /// Replaces a file in one step. One that is already right is left alone, since on Windows a program
    /// that has it open can forbid that.
    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Result<()> {
        let (path, contents) = (self.path.join(&name), contents.as_ref());
        let may_be_right =
            path.metadata().is_ok_and(|old| old.is_file() && old.len() == contents.len() as u64);
        if may_be_right && fs::read(path).is_ok_and(|old| old == contents) {
            return self.require_owner();
        }
        self.write_parts(name, &[contents])
    }

    /// The same, for contents that are too large to join first.
    pub fn write_parts(&self, name: impl AsRef<Path>, parts: &[impl AsRef<[u8]>]) -> Result<()> {
        self.require_owner()?;
        let fill =
            |file: &mut File| parts.iter().try_for_each(|part| file.write_all(part.as_ref()));
        let written = super::replace(&self.path.join(name), fill);
        self.require_owner().and(written)
    }

    /// Writes a file that follows from others, and is made again the next time. Windows cannot
    /// replace one that another program has open, which is a warning and no reason to stop.
    pub fn write_derived(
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
        unless_missing(fs::remove_file(&path)).map_err(|cause| Error::writing(&path, &cause))
    }

    /// Removes a subfolder with all that it holds, if it is there.
    pub fn remove_subfolder(&self, name: &str) -> Result<()> {
        self.require_owner()?;
        let path = self.path.join(name);
        unless_missing(fs::remove_dir_all(&path)).map_err(|cause| Error::writing(&path, &cause))
    }

    /// The folder may have been deleted since it was claimed, and be somebody else's by now.
    fn require_owner(&self) -> Result<()> {
        let Some(Claim { marker, locked, process, .. }) = self.claim.as_deref() else {
            return Ok(());
        };
        if *process != process::id() {
            let shown = self.path.display();
            return Err(failure!("{shown} belongs to the process that this one was forked from"));
        }
        if Handle::from_path(marker).is_ok_and(|now| now == *locked) {
            return Ok(());
        }
        Err(failure!(
            "{} was removed or replaced while laohu was working there, so nothing more is written",
            marker.display()
        ))
    }
}

fn unless_missing(removal: io::Result<()>) -> io::Result<()> {
    removal
        .or_else(|cause| if cause.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(cause) })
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
