//! A model as the integers that a search runs it in, which is a third of its size. It travels only
//! inside a page, beside the engine that reads it, and so has no version.

use std::sync::Arc;

use super::panels::PANEL;
use super::scales::{Scales, nearest};
use super::{Instructions, Int8Network};
use crate::engine::game::Rules;
use crate::engine::net::{Matrix, Meaning, Model, Network, Shape, Weights};

const MAGIC: &[u8] = b"LAOHUINT";

pub struct RoundedModel {
    pub rules: Rules,
    /// Each is a whole number of steps, so rounding them again gives the same integers.
    pub weights: Weights,
    scales: Scales,
}

/// How a matrix is stored: as multiples of its columns' scales in so many bytes, or in float32.
enum Storage {
    Integers { bytes: usize, scales: Vec<f32> },
    Floats,
}

impl Storage {
    fn of(index: usize, columns: usize, scales: &Scales) -> Self {
        let (layer, is_bias) = (index / 2, index % 2 == 1);
        match layer.checked_sub(1).map(|dense| scales.dense.get(dense)) {
            None => Self::Integers { bytes: 2, scales: vec![scales.input; columns] },
            Some(Some(scales)) if !is_bias => {
                Self::Integers { bytes: 1, scales: scales[..columns].to_vec() }
            }
            Some(None) if !is_bias => {
                Self::Integers { bytes: 2, scales: vec![scales.heads; columns] }
            }
            Some(_) => Self::Floats,
        }
    }
}

impl RoundedModel {
    /// A line of JSON, the scales, and then each matrix.
    pub fn encode(Model { rules, weights, .. }: &Model) -> Vec<u8> {
        let Meaning { discount, capture_cost, calibration } = weights.meaning;
        let header = serde_json::json!([rules, weights.shape, discount, capture_cost, calibration]);
        let (mut all, scales) =
            ([MAGIC, format!("{header}\n").as_bytes()].concat(), Scales::of(weights));
        all.extend(
            [&scales.input, &scales.heads]
                .into_iter()
                .chain(scales.dense.iter().flatten())
                .flat_map(|scale| scale.to_le_bytes()),
        );
        for (index, Matrix { columns, values, .. }) in weights.matrices.iter().enumerate() {
            match Storage::of(index, *columns, &scales) {
                Storage::Floats => all.extend(values.iter().flat_map(|value| value.to_le_bytes())),
                // All low bytes and then all high ones, since those are much alike and compress well.
                Storage::Integers { bytes, scales } => {
                    let steps = values
                        .iter()
                        .zip(scales.iter().cycle())
                        .map(|(value, scale)| nearest(value / scale));
                    (0..bytes).for_each(|byte| {
                        all.extend(steps.clone().map(|steps| (steps >> (8 * byte)) as u8))
                    });
                }
            }
        }
        all
    }

    /// Gives nothing for any other bytes.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let mut rest = bytes.strip_prefix(MAGIC)?;
        let header = rest.split_off(..=rest.iter().position(|&byte| byte == b'\n')?)?;
        let (rules, shape, discount, cost, calibration): (Rules, Shape, f64, f64, _) =
            serde_json::from_str(str::from_utf8(header).ok()?).ok()?;
        let layers = shape.is_within_limits().then(|| shape.layers())?;
        let &[input, heads] = &floats(&mut rest, 2)?[..] else { return None };
        let dense = layers[1..]
            .iter()
            .map(|layer| floats(&mut rest, layer.outputs.next_multiple_of(PANEL)));
        let scales = Scales { input, heads, dense: dense.collect::<Option<_>>()? };
        let mut matrices = Vec::new();
        for (index, (_, rows, columns)) in shape.matrices().enumerate() {
            let count = rows * columns;
            let values = match Storage::of(index, columns, &scales) {
                Storage::Floats => floats(&mut rest, count)?,
                Storage::Integers { bytes, scales } => {
                    let (low, high) = rest.split_off(..bytes * count)?.split_at(count);
                    let steps = |place: usize| match high.get(place) {
                        Some(&high) => i16::from_le_bytes([low[place], high]),
                        None => low[place].cast_signed().into(),
                    };
                    (0..count)
                        .map(|place| f32::from(steps(place)) * scales[place % columns])
                        .collect()
                }
            };
            matrices.push(Matrix { rows, columns, values });
        }
        Some(Self {
            rules,
            weights: Weights {
                shape,
                meaning: Meaning {
                    discount: discount as f32,
                    capture_cost: cost as f32,
                    calibration,
                },
                matrices,
            },
            scales,
        })
    }

    /// It gives the same bits as the model that this was made from.
    pub fn network(&self) -> Arc<dyn Network> {
        let instructions = Instructions::detect().next().unwrap_or(Instructions(None));
        Arc::new(Int8Network::with_scales(&self.weights, &self.scales, instructions))
    }
}

fn floats(rest: &mut &[u8], count: usize) -> Option<Vec<f32>> {
    Some(
        rest.split_off(..4 * count)?
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(f32::from_le_bytes)
            .collect(),
    )
}
