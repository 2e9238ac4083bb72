use super::*;
use crate::engine::game::{Rules, tests::random_games};
use crate::engine::net::{Activation, Features, Matrix};
use crate::tensors::{to_matrix, to_tensor};

#[test]
fn the_dense_layers_give_the_sparse_ones_outputs_and_gradients() {
    let game = random_games(Rules::TWO_TIGERS, 1).next().unwrap();
    let (positions, chosen) = (&game.positions()[4..7], vec![0, 4, 2, 2, 1, 3]);
    let (features, activation) = (Features::Canonical, Activation::Leaky);
    let [sparse, dense] = [false, true].map(|is_dense| {
        let tensors = [(features.count(), 72), (1, 72), (5, 72), (1, 5)].map(|(rows, columns)| {
            let values = (0..rows * columns).map(|index| (index as f32).sin()).collect();
            to_tensor(Matrix { rows, columns, values }, &Device::flex()).autodiff().require_grad()
        });
        let [weight, bias, heads, heads_bias] = tensors.clone();
        let active =
            Vec::from_iter(positions.iter().map(|at| features.active(at, &Rules::TWO_TIGERS)));
        let outputs = if is_dense {
            heads::dense(
                input::dense(&active, weight, bias, activation),
                heads,
                heads_bias,
                chosen.clone(),
            )
        } else {
            chosen_outputs(
                input_layer(active, weight, bias, activation),
                heads,
                heads_bias,
                chosen.clone(),
            )
        };
        let mut gradients = outputs.clone().square().sum().backward();
        let all =
            tensors.iter().map(|each| each.grad_remove(&mut gradients).unwrap()).chain([outputs]);
        Vec::from_iter(all.flat_map(|each| to_matrix(each).values))
    });
    assert!(
        sparse.len() == dense.len()
            && sparse.iter().zip(dense).all(|(a, b)| (a - b).abs() < 1e-3 * (1.0 + a.abs()))
    );
}
