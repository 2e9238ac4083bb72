//! The network as an ONNX graph, which derives the features from the raw board itself.

use std::ops::Range;

use super::onnx::{self, Attribute, Graph, Node, OperatorSet, Tensor, ValueInfo};
use crate::game::board::{self, Direction, POINTS, Points};
use crate::game::{ACTIONS, MAX_CHILDREN};
use crate::net::{Matrix, OUTPUTS, Weights};

/// Old enough for every runtime in use.
const IR_VERSION: i64 = 7;
pub const OPSET: i64 = 13;

pub fn build(weights: &Weights) -> onnx::Model {
    let mut builder = Builder(Graph {
        name: "laohu".into(),
        input: vec![ValueInfo::batch("board", POINTS), ValueInfo::batch("tigers_to_move", 1)],
        output: vec![ValueInfo::batch("policy", ACTIONS), ValueInfo::batch("value", 1)],
        ..Graph::default()
    });
    let features = builder.features();
    builder.network(&features, weights);
    let opset_import = vec![OperatorSet { version: OPSET }];
    onnx::Model {
        ir_version: IR_VERSION,
        producer_name: "laohu".into(),
        graph: builder.0,
        opset_import,
    }
}

/// Each method adds to the graph, and returns the name of what it made.
struct Builder(Graph);

impl Builder {
    /// In the order of [`crate::net::features`].
    fn features(&mut self) -> String {
        let one = self.scalar(1.0);
        let negated = self.op("Neg", &["board"]);
        let (tigers, children) = (self.clipped(&negated), self.clipped("board"));
        let occupied = self.op("Add", &[&tigers, &children]);
        let vacant = self.op("Sub", &[&one, &occupied]);

        let mut exposed = self.scalar(0.0);
        for way in Direction::ALL {
            let tiger_behind = self.moved(&tigers, |set| way.shift(set));
            let room_ahead = self.moved(&vacant, |set| way.opposite().shift(set));
            let both = self.op("Mul", &[&tiger_behind, &room_ahead]);
            exposed = self.op("Add", &[&exposed, &both]);
        }
        let threatened = self.among(&exposed, &children);
        let near_a_tiger = self.moved(&tigers, board::neighbours);
        let tiger_room = self.among(&near_a_tiger, &vacant);

        // Column 5 × level + file asks whether that home holds more than level + 1.
        let surplus = self.affine(
            "board",
            POINTS,
            0..20,
            |point, column| f32::from(point == column % 5),
            |column| -1.0 - (column / 5) as f32,
        );
        let stacks = self.clipped(&surplus);

        let counts = self.op("Relu", &["board"]);
        let excess = self.affine(
            &counts,
            POINTS,
            0..usize::from(MAX_CHILDREN) + 1,
            |_, _| 1.0,
            |count| -(count as f32),
        );
        let distance = self.op("Abs", &[&excess]);
        let nearness = self.op("Sub", &[&one, &distance]);
        let child_count = self.op("Relu", &[&nearness]);

        let groups =
            [&tigers, &children, &threatened, &tiger_room, &stacks, "tigers_to_move", &child_count];
        let axis = Attribute { name: "axis".into(), i: 1, kind: onnx::INT_ATTRIBUTE };
        self.node("Concat", &groups, "features".into(), vec![axis])
    }

    fn network(&mut self, features: &str, weights: &Weights) {
        let (layers, width) = (weights.layers(), weights.shape.width);
        let last = layers.len() - 1;
        let input = self.layer(features, &layers[0], 0..width);
        let mut trunk = self.op("Relu", &[&input]);
        for [first, second] in layers[1..last].as_chunks().0 {
            let hidden = self.layer(&trunk, first, 0..width);
            let hidden = self.op("Relu", &[&hidden]);
            let change = self.layer(&hidden, second, 0..width);
            let sum = self.op("Add", &[&change, &trunk]);
            trunk = self.op("Relu", &[&sum]);
        }
        let policy = self.layer(&trunk, &layers[last], 0..ACTIONS);
        self.node("Identity", &[&policy], "policy".into(), Vec::new());
        let result = self.layer(&trunk, &layers[last], ACTIONS..OUTPUTS);
        let chances = self.op("Softmax", &[&result]);
        let worth = self.constant(&[3, 1], vec![-1.0, 0.0, 1.0]);
        self.node("MatMul", &[&chances, &worth], "value".into(), Vec::new());
    }

    /// Some of a layer's outputs.
    fn layer(
        &mut self,
        input: &str,
        [weight, bias]: &[Matrix; 2],
        columns: Range<usize>,
    ) -> String {
        let entry = |row: usize, column: usize| weight.values[row * weight.columns + column];
        self.affine(input, weight.rows, columns, entry, |column| bias.values[column])
    }

    /// For each point, how many points of `set` are sent to it by `shift`.
    fn moved(&mut self, set: &str, shift: impl Fn(Points) -> Points) -> String {
        self.affine(set, POINTS, 0..POINTS, |from, to| (shift(1 << from) >> to & 1) as f32, |_| 0.0)
    }

    /// The points of `set` whose count is above zero.
    fn among(&mut self, counts: &str, set: &str) -> String {
        let any = self.clipped(counts);
        self.op("Mul", &[&any, set])
    }

    fn affine(
        &mut self,
        input: &str,
        rows: usize,
        columns: Range<usize>,
        weight: impl Fn(usize, usize) -> f32,
        bias: impl Fn(usize) -> f32,
    ) -> String {
        let entries = (0..rows).flat_map(|row| columns.clone().map(move |column| (row, column)));
        let weight = self.constant(
            &[rows, columns.len()],
            entries.map(|(row, column)| weight(row, column)).collect(),
        );
        let bias = self.constant(&[columns.len()], columns.map(bias).collect());
        self.op("Gemm", &[input, &weight, &bias])
    }

    fn clipped(&mut self, input: &str) -> String {
        let (zero, one) = (self.scalar(0.0), self.scalar(1.0));
        self.op("Clip", &[input, &zero, &one])
    }

    fn scalar(&mut self, value: f32) -> String {
        self.constant(&[], vec![value])
    }

    fn constant(&mut self, shape: &[usize], float_data: Vec<f32>) -> String {
        let name = format!("constant_{}", self.0.initializer.len());
        let dims = shape.iter().map(|&size| size as i64).collect();
        self.0.initializer.push(Tensor {
            dims,
            data_type: onnx::FLOAT,
            float_data,
            name: name.clone(),
        });
        name
    }

    fn op(&mut self, operator: &str, inputs: &[&str]) -> String {
        self.node(operator, inputs, format!("{operator}_{}", self.0.node.len()), Vec::new())
    }

    fn node(
        &mut self,
        operator: &str,
        inputs: &[&str],
        output: String,
        attribute: Vec<Attribute>,
    ) -> String {
        let input = inputs.iter().map(|&name| name.to_owned()).collect();
        self.0.node.push(Node {
            input,
            output: vec![output.clone()],
            op_type: operator.into(),
            attribute,
        });
        output
    }
}
