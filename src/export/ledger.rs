//! Which files of a folder an export may replace: those that are as an export wrote them.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use crate::Result;
use crate::engine::error::require;
use crate::storage::files::{self, Folder, sha256};

pub const MANIFEST: &str = "manifest.json";
/// While an export is under way there is no manifest, and this has the names and digests.
const UNFINISHED: &str = "laohu-export.unfinished";
/// Above the largest model.
const MAX_BYTES: u64 = 1_000_000_000;
const OWN_DIGEST: &str = "manifest_sha256";

/// Adds the manifest's own digest, which is of all the rest of it.
pub fn sign(manifest: &mut Value) {
    manifest[OWN_DIGEST] = json!(sha256(manifest.to_string().as_bytes()));
}

/// Each name, with a digest that an export has given its file.
struct Ledger(BTreeSet<(String, String)>);

impl Ledger {
    fn read(folder: &Path) -> Self {
        let text = |name| files::read_utf8(&folder.join(name), MAX_BYTES).unwrap_or_default();
        let mut known: BTreeSet<(String, String)> =
            serde_json::from_str(&text(UNFINISHED)).unwrap_or_default();
        let stored = text(MANIFEST);
        if let Ok(Value::Object(mut manifest)) = serde_json::from_str(&stored) {
            let listed = manifest.get("files").and_then(Value::as_object).into_iter().flatten();
            let digest = |(name, file): (&String, &Value)| {
                Some((name.clone(), file["sha256"].as_str()?.into()))
            };
            known.extend(listed.filter_map(digest));
            // Earlier releases did not sign it.
            let signed = manifest.shift_remove(OWN_DIGEST);
            if signed.is_none_or(|digest| digest == sha256(json!(manifest).to_string().as_bytes()))
            {
                known.insert((MANIFEST.into(), sha256(stored.as_bytes())));
            }
        }
        // A manifest is only a file, and must not lead out of its folder.
        known.retain(|(name, _)| {
            Path::new(name).file_name().is_some_and(|plain| plain == name.as_str())
        });
        Self(known)
    }

    fn is_edited(&self, folder: &Path, name: &str) -> bool {
        let contents = files::read(&folder.join(name), MAX_BYTES);
        contents.is_ok_and(|bytes| !self.0.contains(&(name.into(), sha256(&bytes))))
    }
}

/// Puts these files, of which the last is the manifest, in the place of any earlier export's.
pub fn replace(folder: &Folder, new: &[(&str, Vec<u8>)], is_forced: bool) -> Result<()> {
    let mut ledger = Ledger::read(folder.path());
    ledger.0.extend(new.iter().map(|(name, bytes)| ((*name).to_owned(), sha256(bytes))));
    let names: BTreeSet<&str> = ledger.0.iter().map(|(name, _)| name.as_str()).collect();
    let edited =
        Vec::from_iter(names.iter().copied().filter(|name| ledger.is_edited(folder.path(), name)));
    require!(
        is_forced || edited.is_empty(),
        "{} has files that were edited since it was exported, and is left as it is: {}. \
         Move them, choose another folder, or add --force to overwrite them",
        folder.path().display(),
        edited.join(", ")
    );
    folder.write(UNFINISHED, json!(ledger.0).to_string())?;
    // A kill must not leave the old manifest beside new files.
    folder.remove(MANIFEST)?;
    // An earlier export's page would go on offering that export's rules.
    let mut stale = names.iter().filter(|name| new.iter().all(|(kept, _)| kept != *name));
    stale.try_for_each(|name| folder.remove(name))?;
    new.iter().try_for_each(|(name, bytes)| folder.write(name, bytes))?;
    folder.remove(UNFINISHED)
}
