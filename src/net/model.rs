//! Model files: safetensors, with all that is needed to use the weights in the header.

use std::collections::HashMap;
use std::path::Path;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use super::{Matrix, Shape, Weights};
use crate::error::{mistake, require};
use crate::game::Rules;
use crate::{Error, Result, files};

/// All of our header is under this one key, because safetensors writes keys in any order and
/// equal models must be equal files.
const HEADER_KEY: &str = "laohu";
const MAX_HEADER_BYTES: u64 = 100_000;
/// Above the largest network that a config allows.
const MAX_BYTES: u64 = 600_000_000;

#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    pub rules: Rules,
    pub training: Training,
    pub weights: Weights,
}

/// How a model came to be. No timing belongs here: it would differ between equal runs.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Training {
    pub seed: u64,
    pub iterations: u32,
    pub samples: u64,
    pub simulations: u64,
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    rules: Rules,
    network: Shape,
    training: Training,
    crc32: u32,
}

impl Model {
    pub const VERSION: u32 = 1;
    /// The model that stands for a run's folder.
    pub const LATEST: &str = "latest.safetensors";

    /// Reads a model file, or the newest checkpoint of a run's folder.
    pub fn load(path: &Path) -> Result<Self> {
        let file = if path.is_dir() { path.join(Self::LATEST) } else { path.to_owned() };
        require!(
            !path.is_dir() || file.exists(),
            "{} holds no {}; give a model file, or the folder of a run that has finished an iteration",
            path.display(),
            Self::LATEST
        );
        Self::from_bytes(&files::read(&file, MAX_BYTES)?).map_err(|error| error.at(file.display()))
    }

    /// What to tell someone who uses this model, by this name, under rules that play differently.
    pub fn caveat(&self, name: impl std::fmt::Display, rules: &Rules) -> Option<String> {
        let differ = self.rules.of_play() != rules.of_play();
        differ.then(|| {
            format!(
                "the model `{name}` was trained for {}, and is used under other rules",
                self.rules
            )
        })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let header = Header::read(bytes)?;
        header.network.check()?;
        let tensors = SafeTensors::deserialize(bytes).map_err(damaged)?;
        let matrices = header.network.matrices().map(|(name, rows, columns)| {
            let tensor = tensors.tensor(&name).map_err(damaged)?;
            let fits = tensor.dtype() == Dtype::F32 && tensor.shape() == [rows, columns];
            require!(fits, "its tensor {name} is not {rows} × {columns} float32");
            let values = tensor.data().as_chunks().0.iter().copied().map(f32::from_le_bytes);
            Ok(Matrix { rows, columns, values: values.collect() })
        });
        let weights = Weights { matrices: matrices.collect::<Result<_>>()?, shape: header.network };
        let model = Self { rules: header.rules, training: header.training, weights };
        if model.header(&model.tensor_bytes()).crc32 != header.crc32 {
            return Err(damaged("its checksum does not match"));
        }
        model.weights.check()?;
        Ok(model)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let data = self.tensor_bytes();
        let header = serde_json::json!(self.header(&data)).to_string();
        let views =
            self.weights.shape.matrices().zip(&data).map(|((name, rows, columns), bytes)| {
                Ok((name, TensorView::new(Dtype::F32, vec![rows, columns], bytes)?))
            });
        let metadata = HashMap::from([(HEADER_KEY.to_owned(), header)]);
        views
            .collect::<Result<Vec<_>, _>>()
            .and_then(|views| safetensors::serialize(views, Some(metadata)))
            .map_err(|cause| Error::Failure(format!("cannot encode the model: {cause}")))
    }

    fn tensor_bytes(&self) -> Vec<Vec<u8>> {
        let bytes = |matrix: &Matrix| matrix.values.iter().flat_map(|v| v.to_le_bytes()).collect();
        self.weights.matrices.iter().map(bytes).collect()
    }

    fn header(&self, tensor_bytes: &[Vec<u8>]) -> Header {
        let mut header = Header {
            version: Self::VERSION,
            rules: self.rules,
            network: self.weights.shape.clone(),
            training: self.training.clone(),
            crc32: 0,
        };
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(serde_json::json!(header).to_string().as_bytes());
        tensor_bytes.iter().for_each(|bytes| checksum.update(bytes));
        header.crc32 = checksum.finalize();
        header
    }
}

impl Header {
    fn read(bytes: &[u8]) -> Result<Self> {
        let foreign =
            || mistake!("this is not a laohu model; give a file that `laohu train` wrote");
        let length = bytes.first_chunk().map(|length| u64::from_le_bytes(*length));
        length.filter(|&length| length <= MAX_HEADER_BYTES).ok_or_else(foreign)?;
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
        let json = metadata.metadata().as_ref().and_then(|all| all.get(HEADER_KEY));
        files::versioned_json(json.ok_or_else(foreign)?, Model::VERSION, damaged)
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    mistake!("this model file is cut off or altered ({cause}); use another copy or checkpoint")
}
