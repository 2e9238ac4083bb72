//! The models that exist before any unit runs. Units know them by their contents, so that a study
//! travels without its paths.

use std::collections::hash_map::{Entry, HashMap};

use crate::Result;
use crate::engine::agent::ModelSource;
use crate::engine::game::Rules;
use crate::engine::net::Model;
use crate::storage::files;
use crate::storage::files::Folder;

pub struct Input {
    pub file_name: String,
    pub model: Model,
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
                let (model, bytes) = (source.load(rules)?, source.bytes(rules)?.into_owned());
                let digest = files::sha256(&bytes);
                let file_name = format!("model-{}.safetensors", &digest[..16]);
                entry.insert(Input { file_name, model, bytes })
            }
        })
    }

    pub fn write(&self, folder: &Folder) -> Result<()> {
        self.0.values().try_for_each(|input| folder.write(&input.file_name, &input.bytes))
    }
}
