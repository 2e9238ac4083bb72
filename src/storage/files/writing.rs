//! The one way to replace a file, and the outputs that are no files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use crate::engine::error::{bad_input, require};
use crate::{Error, Result};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;
const PAUSES_MS: [u64; 5] = [10, 30, 100, 300, 600];

/// Replaces a file in one step with what `fill` writes: a crash leaves the old contents or the new.
/// A link stays a link, and the file keeps its mode.
pub fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let target = behind_links(path);
    let folder =
        target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
    let attempt = || -> io::Result<()> {
        // A draft that a crash leaves behind has the name of the next one, so none pile up.
        let mut draft = tempfile::Builder::new();
        draft.prefix(target.file_name().unwrap_or_default()).rand_bytes(0).suffix(".partial");
        let mut draft = draft.make_in(folder, |draft| File::create(draft))?;
        if let Some(old) = fs::metadata(&target).ok().filter(|old| old.is_file()) {
            if_supported(draft.as_file().set_permissions(old.permissions()))?;
        }
        fill(draft.as_file_mut())?;
        if_supported(draft.as_file().sync_all())?;
        // tempfile's own rename cannot replace a file that anyone has open on Windows. std's can, unless
        // they forbid it, as a virus scanner does for a moment.
        patiently(|| fs::rename(draft.path(), &target))?;
        draft.disable_cleanup(true);
        // Windows cannot open a folder, and has nothing there to sync.
        File::open(folder).map_or(Ok(()), |folder| if_supported(folder.sync_all()))
    };
    attempt().map_err(|cause| Error::writing(path, &cause))
}

/// Tries again for a while, if another program may be in the way.
fn patiently(mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |cause: &io::Error| {
        cause.kind() == io::ErrorKind::PermissionDenied
            || cfg!(windows) && cause.raw_os_error() == Some(SHARING_VIOLATION)
    };
    for pause in PAUSES_MS {
        match attempt() {
            Err(cause) if is_held(&cause) => thread::sleep(Duration::from_millis(pause)),
            done => return done,
        }
    }
    attempt()
}

/// The last link of a chain may name a file that is yet to be made.
fn behind_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).last().unwrap_or_default()
}

/// Standard output for `-`, or the pipe or device at a path. A plain file is no stream.
pub fn open_stream(path: &Path) -> Result<Option<Box<dyn Write>>> {
    if path == "-" {
        return Ok(Some(Box::new(io::stdout())));
    }
    if !path.exists() || path.is_file() {
        return Ok(None);
    }
    let device = File::options().append(true).open(path);
    let device = device.map_err(|cause| bad_input!("cannot write {}: {cause}", path.display()))?;
    Ok(Some(Box::new(device)))
}

/// Refuses an output that holds something other than laohu's own `what`, or has no folder.
pub fn require_replaceable(
    path: &Path,
    what: &str,
    is_ours: impl FnOnce(File) -> bool,
) -> Result<()> {
    let (target, shown) = (behind_links(path), path.display());
    let has_a_folder = target.parent().is_none_or(|folder| folder == "" || folder.is_dir());
    require!(
        has_a_folder && !path.is_dir(),
        "cannot write {shown}: give a file in a folder that exists"
    );
    let holds_something =
        path != "-" && path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    require!(
        !holds_something || File::open(path).is_ok_and(is_ours),
        "{shown} holds something other than laohu's {what}, and is left as it is; choose another file"
    );
    Ok(())
}

/// Writes to the stream or the file that a user named.
pub fn write_output(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    match open_stream(path)? {
        Some(mut stream) => fill(&mut stream).map_err(|cause| Error::writing(path, &cause)),
        None => replace(path, |file| fill(file)),
    }
}

/// Some network file systems cannot sync or keep modes, and are still worth using.
fn if_supported(result: io::Result<()>) -> io::Result<()> {
    // std has no kind for these: ENOTTY, and macOS's ENOTSUP.
    const REFUSALS: &[i32] = if cfg!(target_os = "macos") { &[25, 45] } else { &[25] };
    result.or_else(|cause| match cause.kind() {
        io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput => Ok(()),
        _ if cfg!(unix) && cause.raw_os_error().is_some_and(|code| REFUSALS.contains(&code)) => {
            Ok(())
        }
        _ => Err(cause),
    })
}

#[test]
fn a_file_that_is_held_for_a_moment_is_waited_for() {
    let attempts = |kind: io::ErrorKind, failures: usize| {
        let mut made = 0;
        let result = patiently(|| {
            made += 1;
            if made > failures { Ok(()) } else { Err(kind.into()) }
        });
        (result.is_ok(), made)
    };
    assert_eq!(attempts(io::ErrorKind::PermissionDenied, 2), (true, 3));
    assert_eq!(attempts(io::ErrorKind::StorageFull, 2), (false, 1));
}
