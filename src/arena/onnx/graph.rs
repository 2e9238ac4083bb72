//! The graph in the runtime: what it must take and give, and one batch through it.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use rten::{DataType, Dimension, ModelMetadata, NodeId, RunOptions, ThreadPool, Value, ValueType};
use rten_tensor::Layout;

use super::loading;
use crate::Result;
use crate::engine::error::{bad_input, require};
use crate::engine::game::board::POINTS;
use crate::engine::game::{ACTIONS, Position, Side};
use crate::engine::net::Prediction;
use crate::storage::onnx::ValueInfo;

/// Each one's name, and its numbers for a position.
const INPUTS: [(&str, usize); 2] = [("board", POINTS), ("tigers_to_move", 1)];
const OUTPUTS: [(&str, usize); 2] = [("policy", ACTIONS), ("value", 1)];
const CONTRACT: &str = "a player takes board [N, 25] and tigers_to_move [N, 1], and gives policy [N, 125] \
    and value [N, 1], all float32";
const MOST_FIXED_ROWS: usize = 65_536;
/// The size of batch for which its memory is checked.
const USUAL_ROWS: usize = 64;

pub struct Graph {
    model: rten::Model,
    inputs: [NodeId; 2],
    outputs: [NodeId; 2],
    /// The one size of batch that it takes, unless N is free.
    fixed_rows: Option<usize>,
}

impl Graph {
    /// Its weights may be in other files in `folder`.
    pub fn load(bytes: &[u8], folder: Option<&Path>) -> Result<Self> {
        let mut model = loading::decode(bytes, folder)?;
        let plain = Self::new(loading::load(&model, false)?)?;
        if !loading::can_optimise() {
            return Ok(plain);
        }
        let rows = plain.fixed_rows.or(Some(USUAL_ROWS));
        let inputs = INPUTS.map(|(name, columns)| ValueInfo::batch(name, rows, columns));
        loading::require_small_tensors(&mut model, inputs.into())?;
        Self::new(loading::load(&model, true)?)
    }

    fn new(model: rten::Model) -> Result<Self> {
        let inputs = find(&model, "input", model.input_ids(), INPUTS)?;
        let outputs = find(&model, "output", model.output_ids(), OUTPUTS)?;
        if let Some(&other) = model.input_ids().iter().find(|id| !inputs.contains(id)) {
            return Err(bad_input!("it also needs the input {}; {CONTRACT}", name(&model, other)));
        }
        let mut fixed_rows = None;
        for (id, (name, columns)) in inputs.into_iter().zip(INPUTS) {
            fixed_rows = fixed_rows.or(rows_of_input(&model, id, name, columns)?);
        }
        Ok(Self { model, inputs, outputs, fixed_rows })
    }

    pub fn metadata(&self) -> &ModelMetadata {
        self.model.metadata()
    }

    pub fn predict(
        &self,
        positions: &[Position],
        pool: &Arc<ThreadPool>,
    ) -> Result<Vec<Prediction>> {
        let (mut predictions, rows) =
            (Vec::new(), self.fixed_rows.unwrap_or(positions.len().max(1)));
        for batch in positions.chunks(rows) {
            let [logits, values] =
                self.run(&Vec::from_iter(batch.iter().cycle().take(rows)), pool)?;
            for ((position, logits), value) in batch.iter().zip(logits.chunks(ACTIONS)).zip(values)
            {
                // A logit may be −∞, which is how networks rule a move out.
                require!(
                    value.is_finite() && !logits.iter().any(|logit| logit.is_nan()),
                    "its {} for `{position}` is not a number; its training may have diverged",
                    if value.is_finite() { "policy" } else { "value" }
                );
                predictions.push(Prediction::new(logits, value));
            }
        }
        Ok(predictions)
    }

    /// The numbers of each output.
    fn run(&self, positions: &[&Position], pool: &Arc<ThreadPool>) -> Result<[Vec<f32>; 2]> {
        let rows = positions.len();
        let boards = positions.iter().flat_map(|at| at.cells().map(f32::from)).collect();
        let movers = positions.iter().map(|at| f32::from(at.to_move() == Side::Tigers)).collect();
        let input = |index: usize, numbers: Vec<f32>| {
            let tensor = Value::from_shape([rows, INPUTS[index].1], numbers);
            Ok((self.inputs[index], tensor.map_err(|cause| bad_input!("{cause}"))?.into()))
        };
        let inputs = [input(0, boards), input(1, movers)].into_iter().collect::<Result<_>>()?;
        let options = RunOptions::default().with_thread_pool(Some(pool.clone()));
        let [policy, value] = (self.model.run_n(inputs, self.outputs, Some(options)))
            .map_err(|cause| bad_input!("it fails on a batch of {rows} ({cause}); {CONTRACT}"))?;
        Ok([numbers(policy, rows, OUTPUTS[0])?, numbers(value, rows, OUTPUTS[1])?])
    }
}

fn name(model: &rten::Model, id: NodeId) -> &str {
    model.node_info(id).and_then(|node| node.name()).unwrap_or_default()
}

fn find(
    model: &rten::Model,
    kind: &str,
    ids: &[NodeId],
    wanted: [(&str, usize); 2],
) -> Result<[NodeId; 2]> {
    let [first, second] = wanted.map(|(wanted, _)| {
        ids.iter().copied().find(|&id| name(model, id) == wanted).ok_or_else(|| {
            let names = ids.iter().map(|&id| name(model, id)).join(", ");
            bad_input!(
                "it has no {kind} called {wanted}, and its {kind}s are [{names}]; {CONTRACT}"
            )
        })
    });
    Ok([first?, second?])
}

/// Checks what the graph declares of an input, and returns its number of rows if that is fixed.
fn rows_of_input(
    model: &rten::Model,
    id: NodeId,
    name: &str,
    columns: usize,
) -> Result<Option<usize>> {
    let Some(input) = model.node_info(id) else { return Ok(None) };
    require!(
        input.dtype().is_none_or(|kind| kind == ValueType::Tensor(DataType::Float)),
        "its input {name} takes whole numbers; {CONTRACT}"
    );
    let Some(shape) = input.shape() else { return Ok(None) };
    let fits = |size: &Dimension| !matches!(size, &Dimension::Fixed(other) if other != columns);
    match &shape[..] {
        [Dimension::Symbolic(_), size] if fits(size) => Ok(None),
        [Dimension::Fixed(rows @ 1..=MOST_FIXED_ROWS), size] if fits(size) => Ok(Some(*rows)),
        _ => {
            let mut sizes = shape.iter().map(|size| match size {
                Dimension::Fixed(size) => size.to_string(),
                Dimension::Symbolic(_) => "N".into(),
            });
            Err(bad_input!("its input {name} has the shape [{}]; {CONTRACT}", sizes.join(", ")))
        }
    }
}

/// An axis of size 1 may be left out, as `squeeze()` does.
fn numbers(output: Value, rows: usize, (name, columns): (&str, usize)) -> Result<Vec<f32>> {
    let Value::FloatTensor(tensor) = output else {
        return Err(bad_input!("its output {name} is not float32; {CONTRACT}"));
    };
    let shape = tensor.shape();
    let squeezed =
        |sizes: &[usize]| Vec::from_iter(sizes.iter().copied().filter(|&size| size != 1));
    require!(
        squeezed(shape) == squeezed(&[rows, columns]),
        "its output {name} has the shape {shape:?} for a batch of {rows}; {CONTRACT}"
    );
    Ok(tensor.into_data())
}
