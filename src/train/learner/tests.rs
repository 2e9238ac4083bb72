use burn::tensor::Device;

use super::*;
use crate::engine::game::tests::random_games;
use crate::engine::game::{MAX_MOVES, Rules, Value};
use crate::engine::net::tests::{ACTIVATIONS, model_with};
use crate::engine::net::{Inference, Prediction};
use crate::tensors::to_matrix;
use crate::train::sample::Policy;

const RULES: Rules = Rules::TWO_TIGERS;

/// Those that the trainer makes, and those that it may be asked to train on from. The width is no
/// multiple of the sparse layer's strip.
fn networks() -> impl Iterator<Item = Weights> {
    let deep = ACTIVATIONS.map(|activation| model_with(80, 1, activation));
    deep.into_iter().chain([model_with(72, 0, ACTIVATIONS[0])]).map(|model| model.weights)
}

/// Two in three have a policy.
fn samples() -> Vec<Sample> {
    let (game, mut shares) = (random_games(RULES, 1).next().unwrap(), [0.0; MAX_MOVES]);
    shares[..2].copy_from_slice(&[0.7, 0.3]);
    let sample = |(index, &position): (usize, _)| Sample {
        position,
        value: Value(0.3 * index as f32 - 0.8),
        policy: (index % 3 > 0).then(|| Policy::new(&shares)),
        variant: None,
    };
    game.positions().iter().step_by(3).take(6).enumerate().map(sample).collect()
}

fn prediction(weights: &Weights, sample: &Sample) -> Prediction {
    Inference::BURN.network(weights).evaluator().evaluate(&[sample.position], &RULES)[0]
}

/// The loss as the manual gives it, from the dense reference network and without autodiff.
fn plain_loss(weights: &Weights, samples: &[&Sample]) -> f64 {
    let loss = |sample: &Sample| {
        let said = prediction(weights, sample);
        let moves =
            || sample.policy_target(&RULES).map(|(m, p)| (f64::from(said.logit(m)), f64::from(p)));
        let total: f64 = moves().map(|(logit, _)| logit.exp()).sum();
        let policy: f64 = moves().map(|(logit, share)| share * (total.ln() - logit)).sum();
        // With one logit far down, the value gives the other away.
        let odds = |side: usize| {
            let mut alone = weights.clone();
            let bias = &mut alone.matrices.last_mut().unwrap().values;
            bias.iter_mut().skip(1 - side).step_by(2).for_each(|bias| *bias = -50.0);
            let chance = f64::from(prediction(&alone, sample).value().0.abs());
            chance / (1.0 - chance)
        };
        let (odds, target) = ([odds(0), odds(1)], f64::from(sample.value.0));
        policy / 8.0 + (1.0 + odds[0] + odds[1]).ln()
            - target.abs() * odds[usize::from(target > 0.0)].ln()
    };
    samples.iter().copied().map(loss).sum::<f64>() / samples.len() as f64
}

#[test]
fn the_loss_is_the_plain_one_and_its_gradients_agree_with_finite_differences() {
    let owned = samples();
    let samples = Vec::from_iter(&owned);
    for weights in networks() {
        let (shape, matrices) = (&weights.shape, weights.matrices.clone());
        let tensors =
            Vec::from_iter(matrices.into_iter().map(|each| to_tensor(each, &Device::flex())));
        let (found, losses) =
            gradients(shape, &tensors, &samples, 6, &Config::recipe(&[]).unwrap());
        assert_eq!((losses.policies, losses.values), (4, 6));
        assert!(
            ((losses.policy / 8.0 + losses.value) / 6.0 - plain_loss(&weights, &samples)).abs()
                < 1e-4
        );

        let found = found.into_iter().map(|gradient| to_matrix(gradient.unwrap()));
        for (index, gradient) in found.enumerate() {
            // Along the gradient itself, so that every entry counts.
            let length = gradient.values.iter().map(|entry| entry * entry).sum::<f32>().sqrt();
            let moved = |step: f32| {
                let mut moved = weights.clone();
                let entries = moved.matrices[index].values.iter_mut().zip(&gradient.values);
                entries.for_each(|(weight, entry)| *weight += step * entry / length);
                plain_loss(&moved, &samples)
            };
            // Beside a ReLU's corner, only a step away from the corner measures the slope.
            let measured = [[4e-3, -4e-3], [1e-3, 0.0], [0.0, -1e-3]]
                .map(|[up, down]| (moved(up) - moved(down)) as f32 / (up - down));
            assert!(
                length > 0.001 && measured.iter().any(|slope| (slope / length - 1.0).abs() < 0.03),
                "{shape}, matrix {index}: {measured:?} {length}"
            );
        }
    }
}
