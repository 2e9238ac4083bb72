//! Reading the network that a player's spelling names.

use std::borrow::Cow;
use std::path::Path;

use super::StoredNetwork;
use crate::arena::onnx::OnnxNetwork;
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

    /// One of our own, for what a graph cannot do.
    pub fn model(&self, rules: &Rules) -> Result<Model> {
        require!(
            self.onnx_file().is_none(),
            "{self}: an ONNX graph can only play; give a model file, a run's or an export's folder, or `trained`"
        );
        Model::from_bytes(&self.bytes(rules)?).map_err(|error| Error::from(error).at(self))
    }

    pub fn network(&self, rules: &Rules) -> Result<StoredNetwork> {
        Ok(match self.onnx_file() {
            // Reading it first gives a missing file, or one too large, the usual refusal.
            Some(path) => {
                StoredNetwork::Onnx(self.bytes(rules).and_then(|_| OnnxNetwork::open(path))?.into())
            }
            None => StoredNetwork::Model(self.model(rules)?),
        })
    }

    /// The network with its bytes, which must be the whole of it.
    pub fn network_in_one_file(&self, rules: &Rules) -> Result<(StoredNetwork, Vec<u8>)> {
        let bytes = self.bytes(rules)?.into_owned();
        let network = match self.onnx_file() {
            Some(path) => StoredNetwork::Onnx(OnnxNetwork::from_bytes(path, bytes.clone())?.into()),
            None => self.network(rules)?,
        };
        Ok((network, bytes))
    }

    fn onnx_file(&self) -> Option<&Path> {
        let Self::Path(path) = self else { return None };
        let is_onnx = path.extension().is_some_and(|kind| kind.eq_ignore_ascii_case("onnx"));
        (is_onnx && !path.is_dir()).then_some(path)
    }

    /// The rules that the network brings along. `trained` takes whichever are asked for.
    pub fn stored_rules(&self) -> Result<Option<Rules>> {
        match self {
            Self::Trained => Ok(None),
            Self::Path(_) => Ok(self.network(&Rules::default())?.rules().copied()),
        }
    }
}
