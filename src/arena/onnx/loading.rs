//! From an ONNX file's bytes to a model that the runtime can run safely.

use std::path::{Component, Path};
use std::process;
use std::sync::OnceLock;

use positioned_io::ReadAt;
use prost::Message;
use rten::{LoadErrorKind, ModelOptions, Value};

use super::rewriting::{rewrite, with_int};
use crate::Result;
use crate::arena::MAX_NETWORK_BYTES;
use crate::engine::error::{bad_input, require};
use crate::storage::onnx::{FLOAT, Graph, Model, Node, Tensor, ValueInfo};

/// For any one tensor.
const MOST_GIGABYTES: f32 = 1.0;

/// Weights in other files are looked for in `folder`, and refused without one.
pub fn decode(bytes: &[u8], folder: Option<&Path>) -> Result<Model> {
    let mut model = Model::decode(bytes).map_err(no_graph)?;
    read_external_data(&mut model.graph, folder, &mut MAX_NETWORK_BYTES.clone())?;
    rewrite(&mut model)?;
    Ok(model)
}

fn no_graph(cause: impl std::fmt::Display) -> crate::Error {
    bad_input!("this is no ONNX graph, or it is cut off ({cause}); export it again")
}

fn read_external_data(graph: &mut Graph, folder: Option<&Path>, room: &mut u64) -> Result<()> {
    let mut tensors = Vec::from_iter(&mut graph.initializer);
    for attribute in graph.node.iter_mut().flat_map(|node| &mut node.attribute) {
        tensors.extend(&mut attribute.tensor);
        attribute
            .graph
            .iter_mut()
            .try_for_each(|branch| read_external_data(branch, folder, room))?;
    }
    for tensor in tensors.into_iter().filter(|tensor| !tensor.external_data.is_empty()) {
        let data = external_data(tensor, folder, room).map_err(|cause| {
            bad_input!(
                "its weights are in another file, which cannot be used here ({cause}); save it as one file, \
                 as torch.onnx.export does with external_data=False"
            )
        })?;
        (tensor.raw_data, tensor.external_data) = (Some(data), Vec::new());
    }
    Ok(())
}

fn external_data(tensor: &Tensor, folder: Option<&Path>, room: &mut u64) -> Result<Vec<u8>> {
    let entry =
        |key| tensor.external_data.iter().find(|each| each.key == key).map(|each| &each.value);
    let number = |key| entry(key).and_then(|text| text.parse::<u64>().ok());
    let name = entry("location").cloned().unwrap_or_default();
    let folder =
        folder.ok_or_else(|| bad_input!("a study or a sweep carries only the graph's own"))?;
    let is_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    require!(Path::new(&name).components().all(is_inside), "{name} is outside the graph's folder");
    let path = folder.join(&name);
    require!(path.is_file(), "{} is missing", path.display());
    let unreadable = |cause| bad_input!("{name}: {cause}");
    let file = std::fs::File::open(path).map_err(unreadable)?;
    let offset = number("offset").unwrap_or(0);
    let rest = file.metadata().map_err(unreadable)?.len().saturating_sub(offset);
    let length = number("length").unwrap_or(rest);
    require!(length <= *room, "they pass the limit of {} MB", MAX_NETWORK_BYTES / 1_000_000);
    *room -= length;
    let mut data = vec![0; length as usize];
    file.read_exact_at(offset, &mut data).map_err(unreadable)?;
    Ok(data)
}

/// Optimising a graph takes the runtime's global threads, which a forked process has lost.
pub fn can_optimise() -> bool {
    static FIRST_PROCESS: OnceLock<u32> = OnceLock::new();
    *FIRST_PROCESS.get_or_init(process::id) == process::id()
}

/// Optimising works out all that does not depend on the inputs, so it must follow [`require_small_tensors`].
pub fn load(model: &Model, is_optimised: bool) -> Result<rten::Model> {
    let mut options = ModelOptions::with_all_ops();
    options.enable_optimization(is_optimised).prepack_weights(is_optimised);
    options.load(model.encode_to_vec()).map_err(|cause| match cause.kind() {
        LoadErrorKind::OperatorInvalid => bad_input!(
            "laohu's runtime cannot run one of its operators ({cause}); write that step with others"
        ),
        _ => no_graph(cause),
    })
}

/// Refuses a graph that would make a huge tensor from these inputs, since running out of memory cannot be
/// caught. A copy gives only the sizes of its tensors, which the runtime infers without making them.
pub fn require_small_tensors(model: &mut Model, inputs: Vec<ValueInfo>) -> Result<()> {
    let Graph { node, initializer, .. } = model.graph.clone();
    let tensors = Vec::from_iter(node.iter().filter_map(|node| node.output.first().cloned()));
    let mut sizes = Graph { node, initializer, input: inputs, ..Graph::default() };
    for tensor in tensors.iter().filter(|name| !name.is_empty()) {
        let [shape, floats, size] =
            ["shape", "floats", "size"].map(|what| format!("{tensor}, {what}"));
        sizes.node.extend([
            Node::new("Shape", &[tensor], &shape),
            with_int(Node::new("Cast", &[&shape], &floats), "to", FLOAT.into()),
            Node::new("ReduceProd", &[&floats], &size),
        ]);
        sizes.output.push(ValueInfo { name: size, kind: None });
    }
    let whole = std::mem::replace(&mut model.graph, sizes);
    let copy = load(model, true);
    model.graph = whole;
    // Any other fault is for the graph itself to show.
    let Ok(copy) = copy else { return Ok(()) };
    let known = copy.output_ids().iter().flat_map(|&id| copy.run(Vec::new(), &[id], None));
    let sizes =
        known.flatten().filter_map(Value::into_tensor::<f32>).flat_map(|size| size.into_data());
    let gigabytes = 4.0 * sizes.fold(0.0, f32::max) / 1e9;
    require!(
        gigabytes <= MOST_GIGABYTES,
        "it would make a tensor of {gigabytes:.0} GB, and the limit is {MOST_GIGABYTES} GB"
    );
    Ok(())
}
