//! Rewrites what the runtime lacks, or runs otherwise than ONNX specifies, in operators that it runs rightly.

use crate::Result;
use crate::engine::error::require;
use crate::storage::onnx::{Attribute, BOOL, FLOAT, Graph, Model, Node, Tensor};

/// From this version on, a softmax is over one axis, and no longer over all from that axis on.
const SOFTMAX_OF_ONE_AXIS: i64 = 13;

pub fn rewrite(model: &mut Model) -> Result<()> {
    let standard = model.opset_import.iter().find(|set| is_standard(&set.domain));
    let opset = standard.map_or(i64::MAX, |set| set.version);
    rewrite_graph(&mut model.graph, opset)
}

fn is_standard(domain: &str) -> bool {
    ["", "ai.onnx"].contains(&domain)
}

fn rewrite_graph(graph: &mut Graph, opset: i64) -> Result<()> {
    for mut node in std::mem::take(&mut graph.node) {
        for branch in node.attribute.iter_mut().filter_map(|each| each.graph.as_mut()) {
            rewrite_graph(branch, opset)?;
        }
        let nodes = replacement(node, opset, &mut graph.initializer)?;
        graph.node.extend(nodes);
    }
    Ok(())
}

fn replacement(mut node: Node, opset: i64, constants: &mut Vec<Tensor>) -> Result<Vec<Node>> {
    let (Some(input), Some(output)) = (node.input.first().cloned(), node.output.first().cloned())
    else {
        return Ok(vec![node]);
    };
    let [first, second, third] = &[1, 2, 3].map(|step| format!("{output}, step {step}"));
    let (input, output) = (input.as_str(), output.as_str());
    Ok(match node.op_type.as_str() {
        _ if !is_standard(&node.domain) => vec![node],
        "Dropout" => vec![Node::new("Identity", &[input], output)],
        "Mish" => vec![
            Node::new("Softplus", &[input], first),
            Node::new("Tanh", &[first], second),
            Node::new("Mul", &[input, second], output),
        ],
        // The runtime would only cut the number to a whole one.
        "Cast" if int(&node, "to") == Some(BOOL.into()) => {
            let zero = Tensor { data_type: FLOAT, float_data: vec![0.0], ..Tensor::default() };
            constants.push(Tensor { name: second.clone(), ..zero });
            vec![
                with_int(Node::new("Cast", &[input], first), "to", FLOAT.into()),
                Node::new("Equal", &[first, second], third),
                Node::new("Not", &[third], output),
            ]
        }
        operator @ ("Softmax" | "LogSoftmax") if opset < SOFTMAX_OF_ONE_AXIS => vec![
            with_int(
                Node::new("Flatten", &[input], first),
                "axis",
                int(&node, "axis").unwrap_or(1),
            ),
            Node::new(operator, &[first], second),
            Node::new("Shape", &[input], third),
            Node::new("Reshape", &[second, third], output),
        ],
        "Conv" | "ConvInteger" | "ConvTranspose" | "MaxPool" | "AveragePool" => {
            spell_out_window(&mut node, constants)?;
            vec![node]
        }
        _ => vec![node],
    })
}

/// Gives a convolution or a pooling the sizes that ONNX lets it leave out.
fn spell_out_window(node: &mut Node, constants: &[Tensor]) -> Result<()> {
    let weights = constants.iter().find(|each| Some(&each.name) == node.input.get(1));
    let of_weights = weights.and_then(|weights| Some(weights.dims.get(2..)?.to_vec()));
    let kernel = ints(node, "kernel_shape").or(of_weights).unwrap_or_default();
    let operator = node.op_type.clone();
    require!(
        !kernel.is_empty(),
        "one {operator} has no kernel_shape, and its weights are no initializer that would give one; state it"
    );
    let [strides, dilations] =
        ["strides", "dilations"].map(|name| ints(node, name).unwrap_or(vec![1; kernel.len()]));
    // The runtime would put an odd row of padding after the board, and not before it.
    if find(node, "auto_pad").is_some_and(|each| each.string() == "SAME_LOWER") {
        require!(
            operator != "ConvTranspose" && strides.iter().all(|&stride| stride == 1),
            "one {operator} has auto_pad SAME_LOWER, which laohu runs only in a Conv or a pooling with strides of 1; \
             state its pads"
        );
        let totals = kernel.iter().zip(dilations).map(|(size, gap)| gap.saturating_mul(size - 1));
        let before = totals.clone().map(|total| total - total / 2);
        node.attribute.retain(|each| each.name != "auto_pad");
        set_ints(node, "pads", before.chain(totals.map(|total| total / 2)).collect());
    }
    set_ints(node, "strides", strides);
    set_ints(node, "kernel_shape", kernel);
    Ok(())
}

fn find<'a>(node: &'a Node, name: &str) -> Option<&'a Attribute> {
    node.attribute.iter().find(|each| each.name == name)
}

fn int(node: &Node, name: &str) -> Option<i64> {
    find(node, name)?.int
}

fn ints(node: &Node, name: &str) -> Option<Vec<i64>> {
    find(node, name).map(|each| each.ints.clone())
}

pub fn with_int(mut node: Node, name: &str, int: i64) -> Node {
    node.attribute.push(Attribute { name: name.into(), int: Some(int), ..Attribute::default() });
    node
}

fn set_ints(node: &mut Node, name: &str, ints: Vec<i64>) {
    node.attribute.retain(|each| each.name != name);
    node.attribute.push(Attribute { name: name.into(), ints, ..Attribute::default() });
}
