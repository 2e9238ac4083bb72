//! Where a model comes from.

use std::fmt;
use std::path::PathBuf;

use super::BUILT_IN;
use crate::Result;
use crate::error::mistake;
use crate::files::plain;
use crate::game::Rules;
use crate::net::Model;
use crate::settings::suggestion;

#[derive(Debug, Clone, PartialEq)]
pub enum ModelSource {
    Trained,
    /// A model file or a run's folder.
    Path(PathBuf),
}

impl ModelSource {
    pub fn new(text: &str) -> Self {
        if plain(text) == "trained" { Self::Trained } else { Self::Path(text.into()) }
    }

    /// `rules` picks among the shipped models.
    pub fn load(&self, rules: &Rules) -> Result<Model> {
        match self {
            Self::Trained => Model::shipped(rules),
            Self::Path(path) if path.exists() => Model::load(path),
            Self::Path(path) => {
                let advice = suggestion(&plain(&path.to_string_lossy()), BUILT_IN);
                Err(mistake!("`{self}` is no file, folder or built-in player; {advice}"))
            }
        }
    }

    /// The rules that the model brings along. `trained` takes whichever are asked for.
    pub fn stored_rules(&self) -> Result<Option<Rules>> {
        match self {
            Self::Trained => Ok(None),
            Self::Path(_) => Ok(Some(self.load(&Rules::default())?.rules)),
        }
    }
}

impl fmt::Display for ModelSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Trained => f.write_str("trained"),
            Self::Path(path) => path.display().fmt(f),
        }
    }
}
