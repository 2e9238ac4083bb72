//! A model for other frontends: ONNX, safetensors, the whole agent for the web, and a manifest.

mod graph;
mod ledger;
mod manifest;
pub mod page;
mod web;

use std::path::Path;

use include_dir::{Dir, include_dir};
use prost::Message;
pub use web::shipped_page;

use crate::Result;
use crate::arena::player::EXPORTED_MODEL;
use crate::engine::net::Model;
use crate::storage::files::{Folder, FolderKind};

pub const MAX_EXAMPLES: usize = 10_000;

/// A file of the page or of the web's engine, by its path from this folder.
fn asset(path: &str) -> &'static [u8] {
    static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/export");
    FILES.get_file(path).expect("only our own files are asked for").contents()
}

/// What to export.
pub struct Options {
    /// The manifest gives this many positions, with the outputs that they must produce.
    pub examples: usize,
    /// Adds the engine and the page.
    pub for_web: bool,
    /// The model is a shipped one, so the page gets the others as well.
    pub is_shipped: bool,
    /// Overwrites files that were edited since an earlier export.
    pub is_forced: bool,
}

/// Writes the files, and returns the manifest and any warnings.
pub fn export(
    model: &Model,
    out: &Path,
    options: &Options,
) -> Result<(serde_json::Value, Vec<String>)> {
    let mut files = vec![
        ("model.onnx", graph::build(model).encode_to_vec()),
        (EXPORTED_MODEL, model.to_bytes()?),
    ];
    if options.for_web {
        files.extend(web::files(model, options.is_shipped)?);
    }
    let mut manifest = manifest::describe(model, &files, options.examples)?;
    ledger::sign(&mut manifest);
    files.push((ledger::MANIFEST, format!("{manifest:#}\n").into()));
    let folder = Folder::claim(out, FolderKind::EXPORT)?;
    ledger::replace(&folder, &files, options.is_forced)?;
    Ok((manifest, folder.warnings()))
}
