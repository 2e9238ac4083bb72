//! The network as an ONNX graph, which derives the features from the raw board itself.

use crate::engine::game::board::{Direction, POINTS, Point};
use crate::engine::game::{ACTIONS, Bitboard, Move, Rules};
use crate::engine::net::features::{COUNTS, FeatureSet, Planes, STAGES, VALUE_HEADS};
use crate::engine::net::{Activation, Features, Layer, Matrix, Model, Weights};
use crate::storage::onnx::{self, Graph, Node, OperatorSet, Property, Tensor, ValueInfo};

/// Old enough for every runtime in use.
const IR_VERSION: i64 = 7;
pub const OPSET: i64 = 13;

pub fn build(model: &Model) -> onnx::Model {
    let mut builder = Builder(Graph {
        name: "laohu".into(),
        input: vec![
            ValueInfo::batch("board", None, POINTS),
            ValueInfo::batch("tigers_to_move", None, 1),
        ],
        output: vec![ValueInfo::batch("policy", None, ACTIONS), ValueInfo::batch("value", None, 1)],
        ..Graph::default()
    });
    builder.network(&model.weights, &model.rules);
    let scale = model.weights.scale;
    let properties = [
        ("rules", model.rules.to_string()),
        ("rules_json", serde_json::json!(model.rules).to_string()),
        ("trained_for", model.trained_for.to_string()),
        ("discount", scale.discount.to_string()),
        ("capture_cost", scale.capture_cost.to_string()),
        ("calibration", serde_json::json!(scale.calibration).to_string()),
    ];
    onnx::Model {
        ir_version: IR_VERSION,
        producer_name: "laohu".into(),
        producer_version: env!("CARGO_PKG_VERSION").into(),
        graph: builder.0,
        opset_import: vec![OperatorSet { domain: String::new(), version: OPSET }],
        metadata_props: properties.map(|(key, value)| Property { key: key.into(), value }).into(),
    }
}

/// The tensors that stand for a position's [`Planes`], and whether the position is odd.
struct PlaneTensors {
    tigers: String,
    children: String,
    threatened: String,
    tiger_room: String,
    stacks: String,
    stage: String,
    is_odd: String,
}

/// A tensor, its number of columns, and the weight of each in a sum.
type Term<'a> = (&'a str, usize, &'a dyn Fn(usize) -> usize);

/// Each method adds to the graph, and returns the name of what it made. Nothing is joined or broadcast
/// along the batch, since OpenCV cannot do that for a free size.
struct Builder(Graph);

impl Builder {
    fn network(&mut self, weights: &Weights, rules: &Rules) {
        let (layers, features) = (weights.layers(), weights.shape.features);
        let is_mirrored = (features == Features::Canonical).then(|| self.is_mirrored());
        let mirrored_point = |point| Point(point as u8).mirrored().index();
        let board = self.mirrored_if(is_mirrored.as_deref(), "board", POINTS, mirrored_point);
        let planes = self.planes(&board);
        let sums = self.input_layer(&layers.input, &planes, features, rules);
        let first = self.activated(sums, layers.input.shape.activation);
        let trunk = self.chain(first, &layers.trunk);

        let last = self.chain(trunk.clone(), &layers.policy_hidden);
        let both_sides = self.layer(&last, &layers.policy);
        let side =
            self.affine("tigers_to_move", 1, 2, |_, side| [1.0, -1.0][side], |side| side as f32);
        let shown = self.selected(&both_sides, &side, 2, ACTIONS);
        let policy =
            self.mirrored_if(is_mirrored.as_deref(), &shown, ACTIONS, Move::mirrored_action);
        self.node("Identity", &[&policy], "policy".into());

        let (all_heads, head) = (self.layer(&trunk, &layers.value), self.value_head(&planes));
        let wins = self.selected(&all_heads, &head, VALUE_HEADS, 2);
        // A win for the tigers, a draw and a win for the children.
        let logits = self.linear(&wins, 2, 3, |side, result| f32::from(2 * side == result));
        let shares = self.op("Softmax", &[&logits]);
        let value = self.linear(&shares, 3, 1, |result, _| result as f32 - 1.0);
        self.node("Identity", &[&value], "value".into());
    }

    /// 1 where the tigers' bitboard is greater than its mirror image. float32 holds those numbers exactly.
    fn is_mirrored(&mut self) -> String {
        let tigers = self.tigers("board");
        let bit = |point: Point| Bitboard::of(point).0 as f32;
        let lead = |point, _| bit(Point(point as u8)) - bit(Point(point as u8).mirrored());
        let difference = self.linear(&tigers, POINTS, 1, lead);
        self.clipped(&difference)
    }

    /// The columns of `input`, swapped with their `image` in the rows where a flag is 1.
    fn mirrored_if(
        &mut self,
        flag: Option<&str>,
        input: &str,
        columns: usize,
        image: fn(usize) -> usize,
    ) -> String {
        let Some(flag) = flag else { return input.to_owned() };
        let swap = |from, to| f32::from(image(from) == to) - f32::from(from == to);
        let change = self.linear(input, columns, columns, swap);
        let change = self.times(&change, flag, columns);
        self.op("Add", &[input, &change])
    }

    fn tigers(&mut self, board: &str) -> String {
        let negated = self.op("Neg", &[board]);
        self.clipped(&negated)
    }

    fn planes(&mut self, board: &str) -> PlaneTensors {
        let one = self.scalar(1.0);
        let (tigers, children) = (self.tigers(board), self.clipped(board));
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

        // Column 5 × layer + file asks whether that home holds more than layer + 1.
        let in_home = |point, column| f32::from(point == column % 5);
        let surplus = self.affine(board, POINTS, 20, in_home, |column| -1.0 - (column / 5) as f32);
        let stacks = self.clipped(&surplus);

        let (counts, is_odd) = (self.op("Relu", &[board]), self.is_odd(board));
        let stage = self.one_hot(STAGES, &[(&counts, POINTS, &|_| 1), (&is_odd, 1, &|_| COUNTS)]);
        PlaneTensors { tigers, children, threatened, tiger_room, stacks, stage, is_odd }
    }

    fn is_odd(&mut self, board: &str) -> String {
        // A tiger is −1 on the board, which is as odd as 1. Dark points have odd numbers.
        let (pieces, sums) = (self.op("Abs", &[board]), COUNTS + 4);
        let sum = self
            .one_hot(sums, &[(&pieces, POINTS, &|point| point % 2), ("tigers_to_move", 1, &|_| 1)]);
        self.linear(&sum, sums, 1, |sum, _| (sum % 2) as f32)
    }

    fn value_head(&mut self, planes: &PlaneTensors) -> String {
        let threats = self.linear(&planes.threatened, POINTS, 1, |_, _| 1.0);
        let has_threat = self.clipped(&threats);
        let stage: Term<'_> = (&planes.stage, STAGES, &|stage| 4 * stage);
        self.one_hot(VALUE_HEADS, &[stage, (&has_threat, 1, &|_| 2), ("tigers_to_move", 1, &|_| 1)])
    }

    /// A 1 at the sum of the terms, among `size` numbers from 0.
    fn one_hot(&mut self, size: usize, terms: &[Term<'_>]) -> String {
        let parts = terms.iter().enumerate().map(|(place, &(tensor, columns, weight))| {
            let target = |number: usize| if place == 0 { -(number as f32) } else { 0.0 };
            self.affine(tensor, columns, size, |column, _| weight(column) as f32, target)
        });
        let parts = parts.collect();
        let excess = self.sum(parts);
        self.is_zero(&excess)
    }

    /// For whole numbers.
    fn is_zero(&mut self, numbers: &str) -> String {
        let (one, distance) = (self.scalar(1.0), self.op("Abs", &[numbers]));
        let nearness = self.op("Sub", &[&one, &distance]);
        self.op("Relu", &[&nearness])
    }

    fn chain(&mut self, mut latest: String, layers: &[Layer<'_>]) -> String {
        let mut earlier = String::new();
        for layer in layers {
            let mut sums = self.layer(&latest, layer);
            if layer.shape.is_residual {
                sums = self.op("Add", &[&sums, &earlier]);
            }
            (earlier, latest) = (latest, self.activated(sums, layer.shape.activation));
        }
        latest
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

    /// Under one rule set, each feature outside the buckets is constant or repeats a bit of a plane. So
    /// each such bit gets the sum of the rows that it switches on.
    fn input_layer(
        &mut self,
        Layer { weight, bias, .. }: &Layer<'_>,
        planes: &PlaneTensors,
        features: Features,
        rules: &Rules,
    ) -> String {
        const PAIRS: usize = POINTS * POINTS;
        let (width, constant) = (weight.columns, features.of(&Planes::default(), rules));
        let rows_beyond = |set: &FeatureSet, other: &FeatureSet| {
            let (mut listed, mut sums) = (Default::default(), vec![0.0; width]);
            set.list_singles_beyond(other, &mut listed);
            for row in listed.into_iter().map(|feature| weight.row(feature.into())) {
                sums.iter_mut().zip(row).for_each(|(sum, term)| *sum += term);
            }
            sums
        };
        type Plane = fn(&mut Planes) -> &mut u64;
        let each_plane: [(&str, usize, Plane); 7] = [
            (&planes.tigers, POINTS, |planes| &mut planes.tigers),
            (&planes.children, POINTS, |planes| &mut planes.children),
            (&planes.threatened, POINTS, |planes| &mut planes.threatened),
            (&planes.tiger_room, POINTS, |planes| &mut planes.tiger_room),
            (&planes.stacks, 20, |planes| &mut planes.stacks),
            (&planes.stage, STAGES, |planes| &mut planes.stage),
            ("tigers_to_move", 1, |planes| &mut planes.tigers_to_move),
        ];
        let mut parts = Vec::from(each_plane.map(|(tensor, bits, plane)| {
            let rows = Vec::from_iter((0..bits).map(|bit| {
                let mut alone = Planes::default();
                *plane(&mut alone) = 1 << bit;
                rows_beyond(&features.of(&alone, rules), &constant)
            }));
            self.linear(tensor, bits, width, |bit, unit| rows[bit][unit])
        }));

        let of_tiger = |point, pair| f32::from(pair / POINTS == point);
        let of_child = |point, pair| f32::from(pair % POINTS == point);
        let tigers = self.linear(&planes.tigers, POINTS, PAIRS, of_tiger);
        let own_point = |pair| of_child(pair / POINTS, pair);
        let others = self.affine(&planes.children, POINTS, PAIRS, of_child, own_point);
        let pairs = self.op("Mul", &[&tigers, &others]);
        let odd = self.times(&pairs, &planes.is_odd, PAIRS);
        let (even, always) =
            (self.op("Sub", &[&pairs, &odd]), rows_beyond(&constant, &FeatureSet::default()));
        let bias = |unit: usize| bias.values[unit] + always[unit];
        parts.push(self.affine(&even, PAIRS, width, |pair, unit| weight.row(pair)[unit], bias));
        parts.push(self.linear(&odd, PAIRS, width, |pair, unit| weight.row(PAIRS + pair)[unit]));
        self.sum(parts)
    }

    /// Of so many `groups` of `size` columns each, the one that a one-hot `choice` names.
    fn selected(&mut self, all: &str, choice: &str, groups: usize, size: usize) -> String {
        let columns = groups * size;
        let mask =
            self.linear(choice, groups, columns, |group, column| f32::from(column / size == group));
        let own = self.op("Mul", &[all, &mask]);
        self.linear(&own, columns, size, |column, place| f32::from(column % size == place))
    }

    /// Each row of `input`, times that row's one `factor`.
    fn times(&mut self, input: &str, factor: &str, columns: usize) -> String {
        let spread = self.linear(factor, 1, columns, |_, _| 1.0);
        self.op("Mul", &[input, &spread])
    }

    fn sum(&mut self, parts: Vec<String>) -> String {
        parts.into_iter().reduce(|sum, part| self.op("Add", &[&sum, &part])).unwrap_or_default()
    }

    fn layer(&mut self, input: &str, Layer { weight, bias, .. }: &Layer<'_>) -> String {
        let entry = |input: usize, output: usize| weight.row(output)[input];
        self.affine(input, weight.columns, weight.rows, entry, |output| bias.values[output])
    }

    /// For each point, how many points of `set` are sent to it by `shift`.
    fn moved(&mut self, set: &str, shift: impl Fn(Bitboard) -> Bitboard) -> String {
        let is_sent = |from, to| shift(Bitboard::of(Point(from as u8))).contains(Point(to as u8));
        self.linear(set, POINTS, POINTS, |from, to| f32::from(is_sent(from, to)))
    }

    /// The points of `set` whose count is above zero.
    fn among(&mut self, counts: &str, set: &str) -> String {
        let any = self.clipped(counts);
        self.op("Mul", &[&any, set])
    }

    fn linear(
        &mut self,
        input: &str,
        rows: usize,
        columns: usize,
        weight: impl Fn(usize, usize) -> f32,
    ) -> String {
        self.affine(input, rows, columns, weight, |_| 0.0)
    }

    fn affine(
        &mut self,
        input: &str,
        rows: usize,
        columns: usize,
        weight: impl Fn(usize, usize) -> f32,
        bias: impl Fn(usize) -> f32,
    ) -> String {
        let weight = self.constant(&[rows, columns], Matrix::from_fn(rows, columns, weight).values);
        let bias = self.constant(&[columns], (0..columns).map(bias).collect());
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
            ..Tensor::default()
        });
        name
    }

    fn op(&mut self, operator: &str, inputs: &[&str]) -> String {
        self.node(operator, inputs, format!("{operator}_{}", self.0.node.len()))
    }

    fn node(&mut self, operator: &str, inputs: &[&str], output: String) -> String {
        self.0.node.push(Node::new(operator, inputs, &output));
        output
    }
}
