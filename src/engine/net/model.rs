//! Models as bytes: safetensors, with all that is needed to use the weights in the header.

use std::fmt;

use half::f16;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use super::earlier::{HeadsV3, ShapeV3, ShapeV4, ValueHeadV3};
use super::shape::{MAX_HIDDEN_LAYERS, MAX_WIDTH, MIN_WIDTH};
use super::{Calibration, Coverage, Matrix, Shape, ValueScale, Weights};
use crate::engine::error::failure;
use crate::engine::game::Rules;
use crate::engine::text::without_folders;
use crate::{Error, Result};

/// All of our header is under this one key, because safetensors writes keys in any order and
/// equal models must be equal files.
const HEADER_KEY: &str = "laohu";
const MAX_HEADER_BYTES: u64 = 100_000;

/// A trained network, with the rules that it plays under.
#[derive(Clone, PartialEq)]
pub struct Model {
    pub(crate) rules: Rules,
    /// Not the same as `rules` if the model was exported for others.
    pub(crate) trained_for: Rules,
    /// The options that its training drew afresh, beside those of `trained_for`.
    pub(crate) varied: Vec<String>,
    pub(crate) training: Training,
    /// The name of the model that its training began with.
    pub(crate) parent: Option<String>,
    pub(crate) weights: Weights,
    /// The format that it was read from.
    pub(crate) version: u32,
}

/// Why bytes are no usable model.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// They are something else.
    #[error("this is not a laohu model; give a file that laohu's trainer wrote")]
    Foreign,
    /// They are cut off or altered, in the way given.
    #[error("this model file is cut off or altered ({0}); use another copy or checkpoint")]
    Damaged(String),
    /// A later release wrote them, in this version of the format.
    #[error("its format is version {0}, and this laohu reads up to version {max}; install a newer laohu", max = Model::VERSION)]
    Newer(u32),
    /// The network is beyond the limits on its size.
    #[error(
        "its network is too large; the limits are {MIN_WIDTH} to {MAX_WIDTH} wide and {MAX_HIDDEN_LAYERS} hidden layers"
    )]
    TooLarge,
}

impl From<ModelError> for Error {
    fn from(error: ModelError) -> Self {
        Self::Input(error.to_string())
    }
}

/// How a model came to be. No timing belongs here: it would differ between equal runs.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Training {
    pub seed: u64,
    pub iterations: u32,
    pub samples: u64,
    /// Those of the samples whose targets came from MCTS. Files before version 5 did not count them.
    #[serde(default)]
    pub searched_samples: u64,
    pub simulations: u64,
}

/// A field that is added needs a default, which is what the files without it mean.
#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    rules: Rules,
    #[serde(default)]
    trained_for: Option<Rules>,
    #[serde(default)]
    varied: Vec<String>,
    /// A [`Shape`], or that of an earlier version.
    network: serde_json::Value,
    #[serde(default)]
    discount: f64,
    #[serde(default)]
    capture_cost: f64,
    #[serde(default)]
    calibration: Calibration,
    /// Version 3 has this, version 2 `value_head`, and version 1 neither.
    #[serde(default, skip_serializing)]
    heads: Option<HeadsV3>,
    #[serde(default, skip_serializing)]
    value_head: ValueHeadV3,
    training: Training,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    parent: Option<String>,
    crc32: u32,
}

impl Model {
    pub(crate) const VERSION: u32 = 5;

    pub(crate) const fn new(rules: Rules, training: Training, weights: Weights) -> Self {
        Self {
            rules,
            trained_for: rules,
            varied: Vec::new(),
            training,
            parent: None,
            weights,
            version: Self::VERSION,
        }
    }

    /// Reads a `.safetensors` file that laohu wrote.
    ///
    /// # Errors
    /// If the bytes are no model, are damaged, or come from a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        let text = header_text(bytes)?;
        let header = Header::parse(&text)?;
        let read = |sizes| read_matrices(bytes, sizes, &text, header.crc32);
        let network = header.network.to_string();
        let scale = ValueScale {
            discount: header.discount as f32,
            capture_cost: header.capture_cost as f32,
            calibration: header.calibration,
        };
        let weights = match header.version {
            ..=3 => {
                let shape: ShapeV3 = serde_json::from_str(&network).map_err(damaged)?;
                let value = header.heads.map_or(header.value_head, |heads| heads.value);
                shape.weights(value, read(shape.matrices().ok_or(ModelError::TooLarge)?)?)
            }
            4 => {
                let shape: ShapeV4 = serde_json::from_str(&network).map_err(damaged)?;
                shape.weights(scale, read(shape.matrices().ok_or(ModelError::TooLarge)?)?)
            }
            _ => {
                let shape: Shape = serde_json::from_str(&network).map_err(damaged)?;
                let sizes = shape.is_within_limits().then(|| shape.matrices().collect());
                Some(Weights { matrices: read(sizes.ok_or(ModelError::TooLarge)?)?, shape, scale })
            }
        };
        let Header { version, rules, trained_for, varied, training, parent, .. } = header;
        let weights = weights.filter(Weights::is_sound);
        let weights = weights.ok_or_else(|| damaged("some of its numbers are out of range"))?;
        Ok(Self {
            rules,
            trained_for: trained_for.unwrap_or(rules),
            varied,
            training,
            parent,
            weights,
            version,
        })
    }

    /// The rules that it plays under, unless others are asked for.
    pub const fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>> {
        let (types, data): (Vec<Dtype>, Vec<Vec<u8>>) =
            self.weights.matrices.iter().map(encode).unzip();
        let mut header = Header {
            version: Self::VERSION,
            rules: self.rules,
            trained_for: Some(self.trained_for),
            varied: self.varied.clone(),
            network: serde_json::json!(self.weights.shape),
            discount: self.weights.scale.discount.into(),
            capture_cost: self.weights.scale.capture_cost.into(),
            calibration: self.weights.scale.calibration,
            heads: None,
            value_head: ValueHeadV3::default(),
            training: self.training.clone(),
            parent: self.parent.as_deref().map(|path| without_folders(path).to_owned()),
            crc32: 0,
        };
        header.crc32 = checksum(&serde_json::json!(header).to_string(), &data);
        let metadata = [(HEADER_KEY.to_owned(), serde_json::json!(header).to_string())];
        let tensors = self.weights.shape.matrices().zip(types).zip(&data);
        let views = tensors.map(|(((name, rows, columns), kind), bytes)| {
            Ok((name, TensorView::new(kind, vec![rows, columns], bytes)?))
        });
        views
            .collect::<Result<Vec<_>, _>>()
            .and_then(|views| safetensors::serialize(views, Some(metadata.into_iter().collect())))
            .map_err(|cause| failure!("cannot encode the model: {cause}"))
    }

    /// Whether its training met these rules.
    pub fn covers(&self, rules: &Rules) -> bool {
        self.coverage().includes(rules)
    }

    pub(crate) fn coverage(&self) -> Coverage<'_> {
        Coverage { trained_for: &self.trained_for, varied: &self.varied }
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Model");
        fields.field("rules", &self.rules).field("network", &self.weights.shape);
        fields.finish_non_exhaustive()
    }
}

impl Header {
    /// The version comes first, since a later release may have changed all the rest.
    fn parse(text: &str) -> Result<Self, ModelError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        match serde_json::from_str::<Versioned>(text).map_err(damaged)?.version {
            0 => Err(damaged("its version is 0")),
            1..=Model::VERSION => serde_json::from_str(text).map_err(damaged),
            later => Err(ModelError::Newer(later)),
        }
    }
}

/// The tensors with these names, rows and columns, if they and the header's `text` have this checksum.
fn read_matrices(
    bytes: &[u8],
    sizes: Vec<(String, usize, usize)>,
    text: &str,
    crc32: u32,
) -> Result<Vec<Matrix>, ModelError> {
    let tensors =
        SafeTensors::deserialize(bytes).map_err(|_| damaged("its tensors cannot be read"))?;
    let (mut matrices, mut data) = (Vec::new(), Vec::new());
    for (name, rows, columns) in sizes {
        let tensor = tensors.tensor(&name).map_err(damaged)?;
        let values = decode(&tensor).filter(|_| tensor.shape() == [rows, columns]);
        let values =
            values.ok_or_else(|| damaged(format!("{name} is not {rows} × {columns} floats")))?;
        matrices.push(Matrix { rows, columns, values });
        data.push(tensor.data());
    }
    let unsigned = text.replace(&format!(r#""crc32":{}"#, crc32), r#""crc32":0"#);
    if checksum(&unsigned, &data) != crc32 {
        return Err(damaged("its checksum does not match"));
    }
    Ok(matrices)
}

/// As float16 if that loses nothing.
fn encode(Matrix { values, .. }: &Matrix) -> (Dtype, Vec<u8>) {
    let halves = values.iter().map(|&value| f16::from_f32(value));
    match halves.clone().map(f16::to_f32).eq(values.iter().copied()) {
        true => (Dtype::F16, halves.flat_map(f16::to_le_bytes).collect()),
        false => (Dtype::F32, values.iter().flat_map(|value| value.to_le_bytes()).collect()),
    }
}

fn decode(tensor: &TensorView<'_>) -> Option<Vec<f32>> {
    let half = |bytes: &[u8; 2]| f16::from_le_bytes(*bytes).to_f32();
    match tensor.dtype() {
        Dtype::F16 => Some(tensor.data().as_chunks().0.iter().map(half).collect()),
        Dtype::F32 => {
            Some(tensor.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
        }
        _ => None,
    }
}

fn header_text(bytes: &[u8]) -> Result<String, ModelError> {
    let length = bytes.first_chunk().map(|length| u64::from_le_bytes(*length));
    length.filter(|&length| length <= MAX_HEADER_BYTES).ok_or(ModelError::Foreign)?;
    bytes.get(8).filter(|&&first| first == b'{').ok_or(ModelError::Foreign)?;
    let (_, metadata) = SafeTensors::read_metadata(bytes)
        .map_err(|_| damaged("its header does not match its size"))?;
    let text = metadata.metadata().as_ref().and_then(|all| all.get(HEADER_KEY));
    text.cloned().ok_or(ModelError::Foreign)
}

/// Of the header as it is stored, with its `crc32` as 0, and then each tensor's bytes.
fn checksum(header: &str, tensors: &[impl AsRef<[u8]>]) -> u32 {
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(header.as_bytes());
    tensors.iter().for_each(|bytes| checksum.update(bytes.as_ref()));
    checksum.finalize()
}

fn damaged(cause: impl fmt::Display) -> ModelError {
    ModelError::Damaged(cause.to_string())
}
