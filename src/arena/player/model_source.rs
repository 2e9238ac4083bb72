//! Reading the model that a player's spelling names.

use std::borrow::Cow;
use std::path::Path;

use crate::engine::agent::{BUILT_IN, ModelSource};
use crate::engine::error::{bad_input, require};
use crate::engine::game::Rules;
use crate::engine::net::Model;
use crate::engine::text::{plain, suggestion};
use crate::storage::files::{self, FolderKind};
use crate::{Error, Result};

/// The model that stands for a run's folder.
pub const LATEST_MODEL: &str = "latest.safetensors";
/// The one that stands for an export's.
pub const EXPORTED_MODEL: &str = "model.safetensors";
/// Above the largest network that a config allows.
const MAX_BYTES: u64 = 600_000_000;

impl Model {
    /// Reads a model file, or the one that a run's or an export's folder stands for.
    pub(crate) fn load(path: &Path) -> Result<Self> {
        Self::from_bytes(&read(path)?).map_err(|error| Error::from(error).at(path.display()))
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let name = if FolderKind::EXPORT.is_in(path) { EXPORTED_MODEL } else { LATEST_MODEL };
    let file = if path.is_dir() { path.join(name) } else { path.to_owned() };
    require!(
        !path.is_dir() || file.exists(),
        "{} holds no {name}; give a model file, an export's folder, or that of a run that has \
         finished an iteration",
        path.display()
    );
    files::read(&file, MAX_BYTES)
}

impl ModelSource {
    /// `rules` picks among the shipped models.
    pub fn bytes(&self, rules: &Rules) -> Result<Cow<'static, [u8]>> {
        match self {
            Self::Trained => Ok(Model::shipped_bytes(rules).into()),
            Self::Path(path) if path.exists() => Ok(read(path)?.into()),
            Self::Path(path) if plain(&path.to_string_lossy()) == "perfect" => Err(bad_input!(
                "`perfect` plays from tables; write perfect:tables=DIR, with a folder from `laohu solve --distances`"
            )),
            Self::Path(path) => {
                let advice = suggestion(&plain(&path.to_string_lossy()), BUILT_IN);
                Err(bad_input!("`{self}` is no file, folder or built-in player; {advice}"))
            }
        }
    }

    pub fn load(&self, rules: &Rules) -> Result<Model> {
        Model::from_bytes(&self.bytes(rules)?).map_err(|error| Error::from(error).at(self))
    }

    /// The rules that the model brings along. `trained` takes whichever are asked for.
    pub fn stored_rules(&self) -> Result<Option<Rules>> {
        match self {
            Self::Trained => Ok(None),
            Self::Path(_) => Ok(Some(self.load(&Rules::default())?.rules)),
        }
    }
}
