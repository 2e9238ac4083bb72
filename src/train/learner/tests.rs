use burn::tensor::Device;

use super::*;
use crate::arena::backend::Backend;
use crate::arena::backend::tensors::to_matrix;
use crate::engine::game::tests::random_games;
use crate::engine::game::{MAX_MOVES, Value};
use crate::engine::net::{Activation, Heads, Matrix, OUTPUTS, Prediction, ValueHead};
use crate::train::checkpoint::Checkpoint;
use crate::train::replay::{Example, Sample};

/// Each with its number of value heads.
const HEADS: [(Heads, usize); 4] = [
    (Heads { value: ValueHead::SoftmaxDifference, has_practical: false }, 0),
    (Heads { value: ValueHead::Tanh, has_practical: true }, 0),
    (Heads { value: ValueHead::WinLoss, has_practical: true }, 0),
    (Heads { value: ValueHead::WinLoss, has_practical: true }, 6),
];

/// A width that is no multiple of the sparse layer's strip, and later layers that are not near zero.
fn network(activation: &str, (heads, value_heads): (Heads, usize)) -> (Config, Weights) {
    let activation = format!("network.activation={activation}");
    let changes = ["learner.batch=6", "network.width=72", "network.features=pairs", &activation];
    let mut config = Config::load("smoke", &changes).unwrap();
    (config.network.value_heads, config.network.policy_layers) = (value_heads, value_heads.min(1));
    let mut weights = Weights::random(&config.network, &mut stream(1, Purpose::Weights, 0));
    let later = weights.matrices[4..].iter_mut().flat_map(|matrix| &mut matrix.values);
    later.for_each(|value| *value *= 5.0);
    (config, Weights { heads, ..weights })
}

fn samples(config: &Config, heads: Heads) -> Vec<Sample> {
    let game = random_games(config.rules, 1).next().unwrap();
    let sample = |(index, &position): (usize, _)| {
        let (value, mut policy) = (Value(0.3 * index as f32 - 0.8), [0.0; MAX_MOVES]);
        policy[..2].copy_from_slice(&[0.7, 0.3]);
        if heads.has_practical && index % 3 == 0 {
            return Sample::practical(position, value);
        }
        Sample::new(position, value, &policy)
    };
    game.positions().iter().step_by(3).take(6).enumerate().map(sample).collect()
}

fn tensors(weights: &Weights) -> Vec<Tensor<2>> {
    weights.matrices.iter().map(|each| to_tensor(each.clone(), &Device::flex())).collect()
}

fn predictions(weights: &Weights, examples: &[Example<'_>]) -> Vec<Prediction> {
    let positions: Vec<_> = examples.iter().map(Example::position).collect();
    Backend::Burn.network(weights).evaluator().evaluate(&positions).to_vec()
}

/// The loss as the manual gives it, without autodiff. Each emphasis stays where `before` puts it.
fn plain_loss(
    weights: &Weights,
    before: &Weights,
    examples: &[Example<'_>],
    config: &Config,
) -> f64 {
    let both = predictions(weights, examples).into_iter().zip(predictions(before, examples));
    let loss = |(example, (said, before)): (&Example<'_>, (Prediction, Prediction))| {
        let cross_entropy = |Value(said)| {
            let [said, target] = [said, example.sample.value.0].map(|v| (1.0 + f64::from(v)) / 2.0);
            -f64::from(config.learner.value_weight)
                * (target * said.ln() + (1.0 - target) * (1.0 - said).ln())
        };
        if example.sample.is_practical() {
            return 0.4 * cross_entropy(said.practical().unwrap());
        }
        let moves =
            || example.policy(&config.rules).map(|(m, p)| (f64::from(said.logit(m)), f64::from(p)));
        let total: f64 = moves().map(|(logit, _)| logit.exp()).sum();
        let policy: f64 = moves().map(|(logit, share)| share * (total.ln() - logit)).sum();
        if let Some(layer) = weights.value_layer() {
            // With one logit far down, the value gives the other away.
            let odds = |side: usize| {
                let mut alone = weights.clone();
                let bias = alone.matrices.last_mut().unwrap();
                (1 - side..layer.shape.outputs)
                    .step_by(2)
                    .for_each(|column| bias.values[column] = -50.0);
                let chance = f64::from(predictions(&alone, &[*example])[0].value().0.abs());
                chance / (1.0 - chance)
            };
            let (odds, target) = ([odds(0), odds(1)], f64::from(example.sample.value.0));
            let error = (1.0 + odds[0] + odds[1]).ln()
                - target.abs() * odds[usize::from(target > 0.0)].ln();
            return policy + f64::from(config.learner.value_weight) * error;
        }
        policy + cross_entropy(said.value()) * 0.6 / (0.1 + f64::from(before.value().0.abs()))
    };
    examples.iter().zip(both).map(loss).sum::<f64>() / examples.len() as f64
}

#[test]
fn gradients_agree_with_finite_differences() {
    for ((activation, _), heads) in
        Activation::NAMES.into_iter().flat_map(|a| HEADS.map(|h| (a, h)))
    {
        let (config, weights) = network(activation, heads);
        let samples = samples(&config, weights.heads);
        let examples: Vec<_> =
            samples.iter().map(|sample| Example { sample, mirrored: true }).collect();
        let (found, _) =
            gradients(&weights, &tensors(&weights), Shard::Searched(&examples), 6, &config);
        for (index, Matrix { values: gradient, .. }) in
            found.into_iter().map(|gradient| to_matrix(gradient.unwrap())).enumerate()
        {
            // Along the gradient itself, so that every entry counts.
            let length = gradient.iter().map(|entry| entry * entry).sum::<f32>().sqrt();
            let moved = |step: f32| {
                let mut moved = weights.clone();
                let entries = moved.matrices[index].values.iter_mut().zip(&gradient);
                entries.for_each(|(weight, entry)| *weight += step * entry / length);
                plain_loss(&moved, &weights, &examples, &config)
            };
            // Beside a ReLU's corner, only a step away from the corner measures the slope.
            let measured = [[2e-3, -2e-3], [5e-4, 0.0], [0.0, -5e-4]]
                .map(|[up, down]| (moved(up) - moved(down)) as f32 / (up - down));
            assert!(
                length > 0.01 && measured.iter().any(|slope| (slope / length - 1.0).abs() < 0.03),
                "{activation}, {heads:?}, matrix {index}: {measured:?} {length}"
            );
        }
    }
}

#[test]
fn the_module_gives_the_references_numbers() {
    for (activation, _) in Activation::NAMES {
        let (config, weights) = network(activation, HEADS[2]);
        let samples = samples(&config, weights.heads);
        let examples: Vec<_> =
            samples.iter().map(|sample| Example { sample, mirrored: false }).collect();
        let active = samples.iter().map(|sample| weights.shape.features.active(&sample.position));
        let module = PolicyValueNet::tracking(&weights.shape, &tensors(&weights));
        let outputs = to_matrix(module.outputs(module.trunk(active.collect()))).values;
        for (row, expected) in outputs.chunks(OUTPUTS).zip(predictions(&weights, &examples)) {
            let found = Prediction::from_outputs(row, weights.heads);
            assert!(
                found.0.iter().zip(expected.0).all(|(a, b)| (a - b).abs() < 1e-4),
                "{activation}"
            );
        }
    }
}

#[test]
fn muon_waits_for_its_turn_and_then_moves_weak_and_strong_directions_alike() {
    let square = |values: [f32; 4]| Matrix { rows: 2, columns: 2, values: values.into() };
    let tensor = |values| to_tensor(square(values), &Device::flex());
    let mut moments = Moments::muon(&square([0.0; 4])).onto(&Device::flex());
    let mut step = |gradient, muon_stride| {
        let step = Step { learning_rate: 1.0, weight_decay: 0.0, muon_stride };
        to_matrix(moments.step(tensor([0.0; 4]), tensor(gradient), step)).values
    };
    assert_eq!(step([0.0, 7.0, -0.3, 0.0], 0), [0.0; 4]);
    let moved = step([0.0; 4], 2);
    let size = 2.0 * 0.2 * 2_f32.sqrt();
    assert!([-moved[1], moved[2]].iter().all(|each| (each / size - 1.0).abs() < 0.35), "{moved:?}");
}

#[test]
fn a_stored_optimiser_goes_on_from_its_moments() {
    let states: [&[u8]; 2] = [
        include_bytes!("../../../tests/data/v1/run/checkpoints/000001.state"),
        include_bytes!("../../../tests/data/v2/run/checkpoints/000001.state"),
    ];
    for bytes in states {
        let Checkpoint { config, state, .. } = Checkpoint::from_bytes(bytes).unwrap();
        let mut forgetful = state.clone();
        forgetful.learner.moments = Learner::new(state.learner.weights.clone(), &config).moments;
        let [resumed, forgetful] = [state, forgetful].map(|mut state| {
            state.learn(&config, Vec::new(), &Stop::default()).unwrap();
            state.learner.weights.matrices
        });
        assert!(resumed.iter().zip(&forgetful).all(|(a, b)| a != b));
    }
}
