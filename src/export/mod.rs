//! A model for other frontends: ONNX, safetensors, and a manifest that explains both.

mod graph;
mod manifest;
mod onnx;

use std::path::Path;

use prost::Message;

use crate::net::Model;
use crate::Result;
use crate::files::Folder;

/// Writes the three files, and returns the manifest. It has `examples` positions with the outputs
/// that they must give.
pub fn export(model: &Model, out: &Path, examples: usize) -> Result<serde_json::Value> {
    let files = [
        ("model.onnx", graph::build(model).encode_to_vec()),
        ("model.safetensors", model.to_bytes()?),
    ];
    let manifest = manifest::describe(model, &files, examples);
    let folder = Folder::claim(out, "export")?;
    files.iter().try_for_each(|(name, bytes)| folder.write(name, bytes))?;
    folder.write("manifest.json", format!("{manifest:#}\n"))?;
    Ok(manifest)
}
