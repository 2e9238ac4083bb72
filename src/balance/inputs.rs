//! The models that exist before any unit runs. Units know them by their contents, so that a study
//! travels without its paths.

use std::collections::hash_map::{Entry, HashMap};
use std::path::Path;

use crate::game::Rules;
use crate::net::Model;
use crate::player::ModelSource;
use crate::{Result, files};

pub struct Input {
    pub file_name: String,
    pub model: Model,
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
                let model = source.load(rules)?;
                let digest = files::sha256(&model.to_bytes()?);
                let file_name = format!("model-{}.safetensors", &digest[..16]);
                entry.insert(Input { file_name, model })
            }
        })
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let write =
            |input: &Input| files::write(&folder.join(&input.file_name), input.model.to_bytes()?);
        self.0.values().try_for_each(write)
    }
}
