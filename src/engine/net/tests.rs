use super::features::{RULES, STACKS, STAGE, THREATENED};
use super::math::exp;
use super::*;
use crate::engine::game::tests::{position, random_games};
use crate::engine::game::{Position, Rules, Value};
use crate::engine::random::{Purpose, stream};

const VERSION_1: &[u8] = include_bytes!("../../../tests/data/v1/model.safetensors");

fn model(width: usize, blocks: usize) -> Model {
    model_with(width, blocks, Activation::Relu)
}

pub const ACTIVATIONS: [Activation; 3] = [Activation::Relu, Activation::Leaky, Activation::Squared];

/// Those without a ReLU also have policy layers.
pub fn model_with(width: usize, blocks: usize, activation: Activation) -> Model {
    let features = if width % 16 == 8 { Features::Canonical } else { Features::Absolute };
    let block = [false, true].map(|is_residual| HiddenLayer { width, activation, is_residual });
    let policy_layer = HiddenLayer { width: 40, activation: Activation::Relu, is_residual: false };
    let policy_layers = vec![policy_layer; if activation == Activation::Relu { 0 } else { 2 }];
    let shape =
        Shape { features, width, activation, trunk_layers: block.repeat(blocks), policy_layers };
    let mut weights = Weights::random(&shape, 0.2, 0.0, &mut stream(1, Purpose::Weights, 0));
    // Many of a new network's weights are zero or alike, which would hide their faults.
    let mut random = stream(2, Purpose::Weights, 0);
    for value in weights.matrices.iter_mut().flat_map(|matrix| &mut matrix.values) {
        *value = 0.6 * *value + rand::RngExt::random_range(&mut random, -0.1..0.1);
    }
    Model::new(Rules::TWO_TIGERS, Training::default(), weights)
}

fn positions(rules: Rules) -> Vec<Position> {
    random_games(rules, 12).flat_map(|game| game.positions().to_vec()).collect()
}

/// The largest and the mean difference from burn, of the value and of any move's probability.
fn errors(inference: Inference, weights: &Weights, rules: Rules) -> [[f32; 2]; 2] {
    let positions = positions(rules);
    let [mut exact, mut fast] =
        [Inference::BURN.network(weights), inference.network(weights)].map(|each| each.evaluator());
    let mut differences = [Vec::new(), Vec::new()];
    let pairs = exact.evaluate(&positions, &rules).iter().zip(fast.evaluate(&positions, &rules));
    for (position, (exact, fast)) in positions.iter().zip(pairs) {
        let policy = |prediction: &Prediction| {
            let weights: Vec<f32> =
                position.moves(&rules).iter().map(|&m| prediction.logit(m).exp()).collect();
            weights.iter().map(|weight| weight / weights.iter().sum::<f32>()).collect::<Vec<_>>()
        };
        differences[0].push((exact.value().0 - fast.value().0).abs());
        differences[1].push(
            policy(exact).iter().zip(policy(fast)).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max),
        );
    }
    differences.map(|all| {
        [all.iter().copied().fold(0.0, f32::max), all.iter().sum::<f32>() / all.len() as f32]
    })
}

/// The presets, and between them every option that the network is told of.
fn rule_sets() -> impl Iterator<Item = Rules> {
    let changed = [
        "two-tigers-home,children=5,resign_below=1,must_capture=true",
        "two-tigers,children=18,resign_below=14,retreat=never,jump_stacks=false",
        "three-tigers,children=9,retreat=not-home,home_capacity=5,must_capture=true",
    ];
    Rules::PRESETS
        .into_iter()
        .map(|(_, rules)| rules)
        .chain(changed.map(|name| name.parse().unwrap()))
}

fn tuned() -> impl Iterator<Item = Inference> {
    Inference::available().filter(|inference| matches!(inference, Inference::Int16(_)))
}

#[test]
fn the_float_pass_gives_burns_numbers() {
    let shipped = Rules::PRESETS.map(|(_, rules)| Model::shipped(&rules).unwrap());
    let each_activation = ACTIVATIONS.map(|activation| model_with(40, 1, activation));
    for model in shipped.into_iter().chain(each_activation).chain([model(8, 0), model(128, 3)]) {
        let errors = errors(Inference::Float32, &model.weights, model.rules);
        assert!(errors.iter().all(|&[most, _]| most < 1e-4), "{model:?}: {errors:?}");
    }
}

#[test]
fn every_path_agrees_with_burn_for_any_shape() {
    for (inference, activation) in tuned().flat_map(|way| ACTIVATIONS.map(|each| (way, each))) {
        for (width, blocks) in [(8, 0), (40, 1), (128, 2), (200, 3), (320, 1)] {
            let errors = errors(
                inference,
                &model_with(width, blocks, activation).weights,
                Rules::THREE_TIGERS,
            );
            let is_close = errors.iter().all(|&[most, mean]| most < 0.02 && mean < 0.002);
            assert!(is_close, "{}, {activation:?}, {width}: {errors:?}", inference.name());
        }
    }
}

#[test]
fn every_path_agrees_with_burn_on_the_shipped_models() {
    for inference in tuned() {
        for (name, rules) in Rules::PRESETS {
            let errors = errors(inference, &Model::shipped(&rules).unwrap().weights, rules);
            println!("{}, {name}: {errors:?}", inference.name());
            assert!(errors.iter().all(|&[most, mean]| most < 0.05 && mean < 0.005));
        }
    }
}

#[test]
fn every_set_of_instructions_gives_the_same_bits() {
    // Equal weights make every sum and every product as large as it can be.
    let mut extreme = model(64, 1).weights;
    extreme.matrices.iter_mut().for_each(|matrix| matrix.values.fill(0.01));
    let positions = positions(Rules::TWO_TIGERS);
    for weights in [
        extreme,
        model(320, 1).weights,
        model_with(72, 1, Activation::Leaky).weights,
        Model::shipped(&Rules::TWO_TIGERS).unwrap().weights,
    ] {
        let outputs = |inference: Inference| {
            let mut evaluator = inference.network(&weights).evaluator();
            evaluator.evaluate(&positions, &Rules::TWO_TIGERS).to_vec()
        };
        assert!(tuned().map(outputs).is_sorted_by(|a, b| a == b));
    }
}

#[test]
fn an_evaluation_does_not_depend_on_its_batch() {
    let positions = &positions(Rules::TWO_TIGERS)[..37];
    let mut evaluator = Inference::fastest().network(&model(64, 1).weights).evaluator();
    let together = evaluator.evaluate(positions, &Rules::TWO_TIGERS).to_vec();
    for (position, expected) in positions.iter().zip(together) {
        let alone = evaluator.evaluate(&[*position], &Rules::TWO_TIGERS)[0];
        assert!(alone == expected, "{position}");
    }
    assert!(evaluator.evaluate(&[], &Rules::TWO_TIGERS).is_empty());
}

#[test]
fn values_from_what_a_move_changes_are_the_bits_of_a_whole_pass() {
    for (inference, rules) in tuned().flat_map(|way| rule_sets().map(move |rules| (way, rules))) {
        let mut evaluator =
            inference.network(&model_with(72, 0, Activation::Leaky).weights).evaluator();
        for parent in positions(rules).into_iter().step_by(5) {
            let after: Vec<_> =
                parent.moves(&rules).iter().map(|&legal| parent.after(legal, &rules)).collect();
            let mut values = vec![Value::DRAW; after.len()];
            evaluator.values_after(&parent, &after, &rules, &mut values);
            assert!(
                evaluator.evaluate(&after, &rules).iter().map(Prediction::value).eq(values),
                "{parent}"
            );
        }
    }
}

#[test]
fn a_mirror_image_gets_the_same_value_and_the_mirrored_policy() {
    let (rules, weights) = (Rules::THREE_TIGERS, model(40, 0).weights);
    for inference in Inference::available() {
        let mut evaluator = inference.network(&weights).evaluator();
        for at in positions(rules).into_iter().filter(|at| at.tigers() != at.tigers().mirrored()) {
            let [said, mirrored] = evaluator.evaluate(&[at, at.mirrored()], &rules) else {
                panic!()
            };
            assert_eq!(said.value(), mirrored.value());
            assert!(
                at.moves(&rules).iter().all(|&m| said.logit(m) == mirrored.logit(m.mirrored()))
            );
        }
    }
}

#[test]
fn a_model_is_rounded_to_half_its_size_with_nearly_the_same_values() {
    let whole = model(136, 0);
    let rounded = Model { weights: whole.weights.clone().rounded(), ..whole.clone() };
    let [large, small] = [&whole, &rounded].map(|model| model.to_bytes().unwrap());
    assert!(small.len() < large.len() * 51 / 100 && Model::from_bytes(&small).unwrap() == rounded);
    let [exact, near] = [whole, rounded].map(|model| {
        let mut evaluator = Inference::Float32.network(&model.weights).evaluator();
        evaluator.evaluate(&positions(model.rules), &model.rules).to_vec()
    });
    assert!(exact.iter().zip(near).all(|(a, b)| (a.value().0 - b.value().0).abs() < 0.01));
}

#[test]
fn the_shipped_models_cover_all_rules_and_others_only_those_that_they_met() {
    for rules in rule_sets() {
        assert!(Model::shipped(&rules).unwrap().covers(&rules), "{rules}");
    }
    let plain = model(8, 0);
    let varied = Model { varied: vec!["must_capture".into()], ..plain.clone() };
    for (change, covered) in [
        ("children=12", [true, true]),
        ("first=tigers", [true, true]),
        ("must_capture=true", [false, true]),
        ("children=10", [false, false]),
        ("children=16", [false, false]),
    ] {
        let rules = Rules::TWO_TIGERS.with(&[change]).unwrap();
        assert_eq!(
            [&plain, &varied].map(|model| model.coverage().caveat("it", &rules).is_none()),
            covered,
            "{change}"
        );
    }
}

#[test]
fn chances_add_up_and_follow_the_value() {
    let all = Vec::from_iter(
        (-100..=100_i8).map(|step| Calibration::UNMEASURED.chances(Value(f32::from(step) / 100.0))),
    );
    assert!(all.iter().all(
        |each| each.draw >= 0.0 && (each.tigers + each.draw + each.children - 1.0).abs() < 1e-6
    ));
    assert!(all.is_sorted_by(|a, b| a.children <= b.children && a.tigers >= b.tigers));
    assert_eq!([all[0].tigers, all[100].draw, all[200].children], [1.0; 3]);
}

#[test]
fn features_describe_the_board() {
    let at = position("...../...../T..../1..../.3T.. t");
    let active = Features::Canonical.active(&at, &Rules::TWO_TIGERS).to_vec();
    // Four children on dark points, and the tigers to move, make it odd.
    let buckets = [(2, [1, 2, 5]), (10, [1, 5, 10])]
        .map(|(tiger, points)| points.map(|point| 25 * (25 + tiger) + point));
    let others = [THREATENED + 1, THREATENED + 5, STACKS + 1, STACKS + 6, STAGE + 26 + 4];
    // Homes hold three, and the one at b1 is full.
    let rules = [RULES + 6 + 2, RULES + 11 + 1];
    let expected = [buckets.as_flattened(), &others, &rules].concat();
    assert_eq!(Vec::from_iter(active.iter().copied().map(usize::from)), expected);
    assert_eq!(Features::Canonical.active(&at.mirrored(), &Rules::TWO_TIGERS)[..], active);
}

#[test]
fn exp_is_close_to_the_true_one() {
    for x in (0..4000).map(|step| -0.01 * step as f32) {
        assert!((exp(x) / x.exp() - 1.0).abs() < 1e-5, "{x}");
    }
    assert!(exp(f32::NEG_INFINITY) > 0.0);
}

/// The checksum is of the stored text, so it holds although today's header has more fields.
#[test]
fn a_version_1_model_is_read_although_the_header_and_the_rules_have_gained_fields() {
    let has = |bytes: &[u8], field: &str| String::from_utf8_lossy(&bytes[..2000]).contains(field);
    let mut model = Model::from_bytes(VERSION_1).unwrap();
    assert_eq!(
        (model.version, model.weights.shape.features, model.rules),
        (1, Features::Absolute, Rules::TWO_TIGERS)
    );
    model.rules.must_capture = true;
    let again = model.to_bytes().unwrap();
    for field in ["features", "discount", "activation", "trained_for", "must_capture"] {
        assert!(!has(VERSION_1, field) && has(&again, field), "{field}");
    }
    assert_eq!(Model::from_bytes(&again).unwrap(), Model { version: Model::VERSION, ..model });
}

#[test]
fn a_model_round_trips_to_the_same_bytes() {
    let model = model(16, 1);
    let bytes = model.to_bytes().unwrap();
    assert_eq!(Model::from_bytes(&bytes).unwrap(), model);
    assert_eq!(model.to_bytes().unwrap(), bytes);
}

#[test]
fn a_cut_off_or_altered_model_is_never_misread() {
    let model = model(8, 0);
    let bytes = model.to_bytes().unwrap();
    for place in (0..700).chain((700..bytes.len()).step_by(97)) {
        assert!(Model::from_bytes(&bytes[..place]).is_err());
        let mut altered = bytes.clone();
        altered[place] ^= 1;
        assert!(Model::from_bytes(&altered).ok().is_none_or(|read| read == model), "{place}");
    }
}

#[test]
fn foreign_newer_and_enormous_models_are_refused_as_such() {
    let bytes = model(100, 1).to_bytes().unwrap();
    let edited = |old: &str, new: &str| {
        let at = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
        [&bytes[..at], new.as_bytes(), &bytes[at + old.len()..]].concat()
    };
    for (bytes, reason) in [
        (b"<!DOCTYPE html>".to_vec(), "not a laohu model"),
        (edited("laohu", "other"), "not a laohu model"),
        (edited(r#"version\":5"#, r#"version\":6"#), "newer laohu"),
        (edited(r#"\"width\":100"#, r#"\"width\":  7"#), "the limits are"),
    ] {
        let error = Model::from_bytes(&bytes).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn a_value_is_the_childrens_chance_less_the_tigers() {
    // Odds of 1 : 2 : 7, for the tigers, a draw and the children.
    assert!((value_of([0.5_f32.ln(), 3.5_f32.ln()]).0 - 0.6).abs() < 1e-4);
    assert_eq!(value_of([f32::NAN, f32::INFINITY]), Value(1.0));
}
