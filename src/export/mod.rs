//! A model for other frontends: ONNX, safetensors, the whole agent for the web, and a manifest.

mod graph;
mod manifest;
mod onnx;
pub mod page;
mod web;

use std::path::Path;

use prost::Message;

use crate::Result;
use crate::engine::net::Model;
use crate::storage::files::{Folder, FolderKind};

/// Writes the files, and returns the manifest. It has `examples` positions with the outputs that
/// they must give. `for_web` adds the engine and the page.
pub fn export(
    model: &Model,
    out: &Path,
    examples: usize,
    for_web: bool,
) -> Result<serde_json::Value> {
    let mut files = vec![
        ("model.onnx", graph::build(model).encode_to_vec()),
        ("model.safetensors", model.to_bytes()?),
    ];
    if for_web {
        files.extend(web::files(&model.rules));
    }
    let manifest = manifest::describe(model, &files, examples)?;
    let folder = Folder::claim(out, FolderKind::EXPORT)?;
    // A kill must not leave the old manifest beside new files.
    folder.remove("manifest.json")?;
    if !for_web && folder.path().join("laohu.wasm").exists() {
        // An earlier export's page would go on offering that export's rules.
        web::files(&model.rules).iter().try_for_each(|(name, _)| folder.remove(name))?;
    }
    files.iter().try_for_each(|(name, bytes)| folder.write(name, bytes))?;
    folder.write("manifest.json", format!("{manifest:#}\n"))?;
    Ok(manifest)
}
