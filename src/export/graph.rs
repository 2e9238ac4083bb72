//! The network as an ONNX graph, which derives the features from the raw board itself.

use std::ops::Range;

use super::onnx::{self, Graph, Node, OperatorSet, Property, Tensor, ValueInfo};
use crate::engine::game::board::{Direction, POINTS, Point};
use crate::engine::game::{ACTIONS, Bitboard};
use crate::engine::net::features::PHASES;
use crate::engine::net::{Activation, Features, Layer, Model, Weights, features};

/// Old enough for every runtime in use.
const IR_VERSION: i64 = 7;
pub const OPSET: i64 = 13;

pub fn build(model: &Model) -> onnx::Model {
    let mut builder = Builder(Graph {
        name: "laohu".into(),
        input: vec![ValueInfo::batch("board", POINTS), ValueInfo::batch("tigers_to_move", 1)],
        output: vec![ValueInfo::batch("policy", ACTIONS), ValueInfo::batch("value", 1)],
        ..Graph::default()
    });
    builder.network(&model.weights.folded_for(&model.rules));
    let meaning = model.weights.meaning;
    let properties = [
        ("rules", model.rules.to_string()),
        ("rules_json", serde_json::json!(model.rules).to_string()),
        ("trained_for", model.trained_for.to_string()),
        ("discount", meaning.discount.to_string()),
        ("capture_cost", meaning.capture_cost.to_string()),
        ("calibration", serde_json::json!(meaning.calibration).to_string()),
    ];
    onnx::Model {
        ir_version: IR_VERSION,
        producer_name: "laohu".into(),
        producer_version: env!("CARGO_PKG_VERSION").into(),
        graph: builder.0,
        opset_import: vec![OperatorSet { version: OPSET }],
        metadata_props: properties.map(|(key, value)| Property { key: key.into(), value }).into(),
    }
}

/// A tensor of features, and the numbers that they have in [`features`].
type Group = (String, Range<usize>);

/// Each method adds to the graph, and returns the name of what it made.
struct Builder(Graph);

impl Builder {
    fn features(&mut self, set: Features) -> Vec<Group> {
        let one = self.scalar(1.0);
        let negated = self.op("Neg", &["board"]);
        let (tigers, children) = (self.clipped(&negated), self.clipped("board"));
        let occupied = self.op("Add", &[&tigers, &children]);
        let vacant = self.op("Sub", &[&one, &occupied]);

        let mut exposed = self.scalar(0.0);
        for way in Direction::ALL {
            let tiger_behind = self.moved(&tigers, |set| set.shifted(way));
            let room_ahead = self.moved(&vacant, |set| set.reached_by(way));
            let both = self.op("Mul", &[&tiger_behind, &room_ahead]);
            exposed = self.op("Add", &[&exposed, &both]);
        }
        let threatened = self.among(&exposed, &children);
        let near_a_tiger = self.moved(&tigers, Bitboard::neighbours);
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
        let child_count = self.one_hot_sum(&counts, |_| true, features::COUNTS);

        let mut groups = vec![
            (tigers.clone(), features::TIGERS..features::CHILDREN),
            (children.clone(), features::CHILDREN..features::THREATENED),
            (threatened, features::THREATENED..features::TIGER_ROOM),
            (tiger_room, features::TIGER_ROOM..features::STACKS),
            (stacks, features::STACKS..features::TIGERS_TO_MOVE),
            ("tigers_to_move".into(), features::TIGERS_TO_MOVE..features::CHILD_COUNT),
            (child_count.clone(), features::CHILD_COUNT..features::ODD_CHILD_COUNT),
        ];
        if set == Features::Pairs {
            groups.extend(self.pair_features(&tigers, &children, &child_count));
        }
        groups
    }

    fn pair_features(&mut self, tigers: &str, children: &str, child_count: &str) -> [Group; 3] {
        const PAIRS: usize = POINTS * POINTS;
        let is_odd = self.is_odd();
        let mut spread = |count| self.affine(&is_odd, 1, 0..count, |_, _| 1.0, |_| 0.0);
        let (odd_by_count, odd_by_pair) = (spread(features::COUNTS), spread(PAIRS));

        let of_tiger = |point, pair| f32::from(pair / POINTS == point);
        let of_child = |point, pair| f32::from(pair % POINTS == point);
        let tigers = self.affine(tigers, POINTS, 0..PAIRS, of_tiger, |_| 0.0);
        let children = self.affine(children, POINTS, 0..PAIRS, of_child, |_| 0.0);
        let pairs = self.op("Mul", &[&tigers, &children]);
        let odd_pairs = self.op("Mul", &[&pairs, &odd_by_pair]);
        let first_odd = features::PAIRS + PAIRS;
        [
            (
                self.op("Mul", &[child_count, &odd_by_count]),
                features::ODD_CHILD_COUNT..features::PAIRS,
            ),
            (self.op("Sub", &[&pairs, &odd_pairs]), features::PAIRS..first_odd),
            (odd_pairs, first_odd..first_odd + PAIRS),
        ]
    }

    fn is_odd(&mut self) -> String {
        // A tiger is −1 on the board, which is as odd as 1. Dark points have odd numbers.
        let pieces = self.op("Abs", &["board"]);
        let sums = features::COUNTS + 3;
        let on_dark = self.one_hot_sum(&pieces, |point| point % 2 == 1, sums);
        let is_odd = self.affine(&on_dark, sums, 0..1, |sum, _| (sum % 2) as f32, |_| 0.0);
        let difference = self.op("Sub", &[&is_odd, "tigers_to_move"]);
        self.op("Abs", &[&difference])
    }

    /// A 1 at the sum of the counted points, among `size` numbers from 0.
    fn one_hot_sum(&mut self, cells: &str, counts: impl Fn(usize) -> bool, size: usize) -> String {
        let excess = self.affine(
            cells,
            POINTS,
            0..size,
            |point, _| f32::from(counts(point)),
            |sum| -(sum as f32),
        );
        self.is_zero(&excess)
    }

    /// For whole numbers.
    fn is_zero(&mut self, numbers: &str) -> String {
        let (one, distance) = (self.scalar(1.0), self.op("Abs", &[numbers]));
        let nearness = self.op("Sub", &[&one, &distance]);
        self.op("Relu", &[&nearness])
    }

    fn network(&mut self, weights: &Weights) {
        let layers = weights.layers();
        let Some((last, hidden)) = layers.split_last() else { return };
        let [mut earlier, mut latest, mut trunk] = <[String; 3]>::default();
        for (index, layer) in hidden.iter().enumerate() {
            let mut sums = match index {
                0 => self.input_layer(layer, weights.shape.features),
                _ => self.layer(&latest, layer),
            };
            if layer.shape.is_residual {
                sums = self.op("Add", &[&sums, &earlier]);
            }
            (earlier, latest) = (latest, self.activated(sums, layer.shape.activation));
            if index < weights.shape.trunk_depth() {
                trunk.clone_from(&latest);
            }
        }
        let policy = self.layer(&latest, last);
        self.node("Identity", &[&policy], "policy".into());
        let logits = self.value_heads(&trunk, &weights.value_layer());
        let shares = self.op("Softmax", &[&logits]);
        let value = self.affine(&shares, 3, 0..1, |share, _| share as f32 - 1.0, |_| 0.0);
        self.node("Identity", &[&value], "value".into());
    }

    fn activated(&mut self, sums: String, activation: Option<Activation>) -> String {
        match activation {
            None => sums,
            Some(Activation::Relu) => self.op("Relu", &[&sums]),
            Some(Activation::Leaky) => {
                let slope = self.scalar(Activation::LEAKY_SLOPE);
                let leak = self.op("Mul", &[&sums, &slope]);
                self.op("Max", &[&sums, &leak])
            }
            Some(Activation::Squared) => {
                let clipped = self.clipped(&sums);
                self.op("Mul", &[&clipped, &clipped])
            }
        }
    }

    /// A product for each group of features, summed. OpenCV cannot join groups of a free size.
    fn input_layer(&mut self, Layer { weight, bias, .. }: &Layer<'_>, set: Features) -> String {
        let mut sums = String::new();
        for (group, rows) in self.features(set) {
            let entry = |row: usize, column: usize| weight.row(rows.start + row)[column];
            let bias = |column: usize| if rows.start == 0 { bias.values[column] } else { 0.0 };
            let part = self.affine(&group, rows.len(), 0..weight.columns, entry, bias);
            sums = if rows.start == 0 { part } else { self.op("Add", &[&sums, &part]) };
        }
        sums
    }

    /// The logits of a win for the tigers, a draw and a win for the children, from the head of each
    /// position's phase.
    fn value_heads(&mut self, trunk: &str, layer: &Layer<'_>) -> String {
        let (counts, is_odd) = (self.op("Relu", &["board"]), self.is_odd());
        let mut excess =
            self.affine(&counts, POINTS, 0..PHASES, |_, _| 4.0, |phase| -(phase as f32));
        for (flag, weight) in [(is_odd.as_str(), 2.0), ("tigers_to_move", 1.0)] {
            let term = self.affine(flag, 1, 0..PHASES, |_, _| weight, |_| 0.0);
            excess = self.op("Add", &[&excess, &term]);
        }
        let (phases, columns) = (self.is_zero(&excess), layer.shape.outputs);
        let serves = |phase: usize, column: usize| f32::from(phase == column / 2);
        let chosen = self.affine(&phases, PHASES, 0..columns, serves, |_| 0.0);
        let all = self.layer(trunk, layer);
        let own = self.op("Mul", &[&all, &chosen]);
        self.affine(
            &own,
            columns,
            0..3,
            |column, output| f32::from(2 * (column % 2) == output),
            |_| 0.0,
        )
    }

    fn layer(&mut self, input: &str, Layer { weight, bias, .. }: &Layer<'_>) -> String {
        let entry = |row: usize, column: usize| weight.row(row)[column];
        self.affine(input, weight.rows, 0..weight.columns, entry, |column| bias.values[column])
    }

    /// For each point, how many points of `set` are sent to it by `shift`.
    fn moved(&mut self, set: &str, shift: impl Fn(Bitboard) -> Bitboard) -> String {
        let is_sent = |from, to| shift(Bitboard::of(Point(from as u8))).contains(Point(to as u8));
        self.affine(set, POINTS, 0..POINTS, |from, to| f32::from(is_sent(from, to)), |_| 0.0)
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
        self.node(operator, inputs, format!("{operator}_{}", self.0.node.len()))
    }

    fn node(&mut self, operator: &str, inputs: &[&str], output: String) -> String {
        let input = inputs.iter().map(|&name| name.to_owned()).collect();
        self.0.node.push(Node { input, output: vec![output.clone()], op_type: operator.into() });
        output
    }
}
