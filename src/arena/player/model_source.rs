//! Reading the network that a player's spelling names.

use std::borrow::Cow;
use std::path::Path;

use super::StoredNetwork;
use crate::arena::MAX_NETWORK_BYTES;
use crate::arena::onnx::OnnxNetwork;
use crate::engine::agent::{BUILT_IN, ModelSource, Spec};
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
    files::read(&file, MAX_NETWORK_BYTES)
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
                let text = path.to_string_lossy();
                // What follows a real file's name is meant as options, though the first is unknown.
                if let Some((_, options)) =
                    text.rsplit_once([':', '：']).filter(|(file, _)| Path::new(file).exists())
                {
                    Spec::of_network(options).map_err(|error| error.at(self))?;
                }
                let advice = suggestion(&plain(&text), BUILT_IN);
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
            Some(path) => {
                let bytes = self.bytes(rules)?;
                // Through a link, the weights may lie beside the link or beside the file.
                let beside = |file: &Path| OnnxNetwork::load(path, &bytes, file.parent());
                let linked = |error| match path.is_symlink() {
                    true => path.canonicalize().map_or(Err(error), |file| beside(&file)),
                    false => Err(error),
                };
                StoredNetwork::Onnx(beside(path).or_else(linked)?.into())
            }
            None => StoredNetwork::Model(self.model(rules)?),
        })
    }

    /// The network with its bytes, which must be the whole of it.
    pub fn network_in_one_file(&self, rules: &Rules) -> Result<(StoredNetwork, Vec<u8>)> {
        let bytes = self.bytes(rules)?.into_owned();
        let network = match self.onnx_file() {
            Some(path) => StoredNetwork::Onnx(OnnxNetwork::load(path, &bytes, None)?.into()),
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
