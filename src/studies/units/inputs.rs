//! The networks that exist before any unit runs. Units know them by their contents, so that a study
//! travels without its paths.

use std::collections::hash_map::{Entry, HashMap};

use crate::Result;
use crate::arena::player::StoredNetwork;
use crate::engine::agent::ModelSource;
use crate::engine::game::Rules;
use crate::engine::net::Model;
use crate::storage::files;
use crate::storage::files::Folder;

pub struct Input {
    pub file_name: String,
    pub network: StoredNetwork,
    /// As they are stored, whatever their version.
    bytes: Vec<u8>,
}

/// Each is read once, however many rule sets use it.
#[derive(Default)]
pub struct Inputs(HashMap<(String, Option<&'static str>), Input>);

impl Inputs {
    pub fn add(&mut self, source: &ModelSource, rules: &Rules) -> Result<&Input> {
        let shipped = (*source == ModelSource::Trained).then(|| Model::shipped_name(rules));
        Ok(match self.0.entry((source.to_string(), shipped)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let (network, bytes) = source.network_in_one_file(rules)?;
                let extension = match network {
                    StoredNetwork::Model(_) => "safetensors",
                    StoredNetwork::Onnx(_) => "onnx",
                };
                let file_name = format!("model-{}.{extension}", &files::sha256(&bytes)[..16]);
                entry.insert(Input { file_name, network, bytes })
            }
        })
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn write(&self, folder: &Folder) -> Result<()> {
        self.0.values().try_for_each(|input| folder.write(&input.file_name, &input.bytes))
    }
}
