use std::collections::HashSet;
use std::sync::mpsc::channel;

use super::formulas::*;
use super::*;
use crate::game::tests::{game_at, position, random_games};
use crate::game::{ACTIONS, Position, Rules, Side};
use crate::net::{Prediction, OUTPUTS};
use crate::random::{Purpose, stream};

const OPENING: &str = "...../.T.T./...../...../33333 c";

/// A network made of a function.
struct Scripted<F>(F, Vec<Prediction>);

impl<F: FnMut(&Position) -> Prediction + Send> Evaluator for Scripted<F> {
    fn evaluate(&mut self, positions: &[Position]) -> &[Prediction] {
        self.1 = positions.iter().map(&mut self.0).collect();
        &self.1
    }
}

/// An even policy, and this value.
fn valued(value: f32) -> Prediction {
    let mut prediction = Prediction([0.0; OUTPUTS]);
    let chances = [(1.0 - value) / 2.0, 0.0, (1.0 + value) / 2.0];
    prediction.0[ACTIONS..].copy_from_slice(&chances.map(f32::ln));
    prediction
}

fn search_with(
    game: &Game,
    settings: &SearchSettings,
    noise: Option<&mut Random>,
    network: impl FnMut(&Position) -> Prediction + Send + 'static,
) -> SearchResult {
    let mut roots = [Root { game, moves: game.position().moves(game.rules()), noise }];
    let mut search = Search::new(Box::new(Scripted(network, Vec::new())));
    search.run(&mut roots, settings, &Stop::default()).unwrap().remove(0)
}

fn search(
    game: &Game,
    simulations: u32,
    network: impl FnMut(&Position) -> Prediction + Send + 'static,
) -> SearchResult {
    search_with(game, &SearchSettings::for_play(simulations), None, network)
}

#[test]
fn the_formulas_give_the_papers_values() {
    assert_eq!(mixed_value(0.5, 0.0, -1.0), 0.5);
    assert_eq!(mixed_value(1.0, 3.0, 0.0), 0.25);
    assert_eq!(visit_deficit(0.75, 1.0, 3.0), 0.5);
    let settings =
        SearchSettings { value_scale: 0.1, min_value_range: 0.05, ..SearchSettings::default() };
    assert!((sigma_slope(10.0, 0.5, &settings) - 12.0).abs() < 1e-4);
    assert!((sigma_slope(10.0, 0.0, &settings) - 120.0).abs() < 1e-3);
    assert_eq!([16, 8, 4, 2].map(|remaining| visits_per_phase(200, 16, remaining)), [3, 6, 12, 25]);
}

#[test]
fn tigers_who_move_twice_in_a_row_keep_their_own_view() {
    // Only two tigers on rank 5 are good for the tigers, which takes both placements.
    let network =
        |at: &Position| valued(if (at.tigers() >> 20).count_ones() == 2 { -0.9 } else { 0.2 });
    let found = search(&Game::new(Rules::TWO_TIGERS), 2000, network);
    assert!(found.chosen.to_string().ends_with('5') && found.value.0 < -0.5, "{found:?}");
}

#[test]
fn a_game_that_cycles_cannot_make_a_descent_endless() {
    // This policy only ever shuffles, and the search is blind to repetition.
    let shuffling = |_: &Position| {
        let mut prediction = valued(0.0);
        [2, 4 * 5 + 3, 4 * 16 + 2, 4 * 21 + 3]
            .iter()
            .for_each(|&action| prediction.0[action] = 50.0);
        prediction
    };
    let rules = Rules::TWO_TIGERS.with(&["max_plies=100000"]).unwrap();
    let settings = SearchSettings { sees_repetition: false, ..SearchSettings::for_play(6000) };
    let found =
        search_with(&Game::starting_at(rules, position(OPENING)), &settings, None, shuffling);
    assert_eq!(found.chosen.to_string(), "a1a2");
}

#[test]
fn a_broken_policy_still_gives_a_legal_move_and_finite_targets() {
    let game = game_at(OPENING);
    let mut on_illegal_moves = Prediction([f32::NEG_INFINITY; OUTPUTS]);
    on_illegal_moves.0[124] = 1e30;
    for broken in
        [on_illegal_moves, Prediction([f32::NAN; OUTPUTS]), Prediction([f32::INFINITY; OUTPUTS])]
    {
        let found = search(&game, 50, move |_| broken);
        assert!(game.legal_moves().contains(&found.chosen));
        assert!(found.value.0.is_finite());
        assert!((found.policy.iter().sum::<f32>() - 1.0).abs() < 1e-4);
    }
}

#[test]
fn gumbel_noise_is_fresh_and_samples_the_prior() {
    let game = game_at(OPENING);
    let (moves, shares) = (game.legal_moves(), [0.05, 0.5, 0.1, 0.3, 0.05_f32]);
    let mut prediction = valued(0.0);
    moves.iter().zip(shares).for_each(|(legal, share)| prediction.0[legal.action()] = share.ln());
    let (settings, mut random) = (SearchSettings::default(), stream(3, Purpose::SelfPlay, 0));
    let found: Vec<_> = (0..4000)
        .map(|_| search_with(&game, &settings, Some(&mut random), move |_| prediction))
        .collect();
    for (index, share) in shares.into_iter().enumerate() {
        let chosen = found.iter().filter(|found| found.chosen == moves[index]).count();
        assert!((chosen as f32 / 4000.0 - share).abs() < 0.03, "{}: {chosen}", moves[index]);
        assert!(found.iter().all(|found| (found.policy[index] - share).abs() < 1e-3));
    }
}

#[test]
fn untried_moves_take_the_parents_value_and_not_zero() {
    // The children are losing whatever they do, so an untried move is no better than the others.
    let settings = SearchSettings {
        simulations: 2,
        considered: 2,
        discount: 1.0,
        ..SearchSettings::default()
    };
    let found = search_with(&game_at(OPENING), &settings, None, |_| valued(-0.8));
    assert!(found.policy[..5].iter().all(|share| (share - 0.2).abs() < 0.01), "{:?}", found.policy);
}

#[test]
fn a_quick_win_beats_a_slow_one() {
    let game = game_at("TT11./11.../1..../.1.../..... c");
    let found = search(&game, 800, |_| valued(0.95));
    assert_eq!(found.chosen.to_string(), "b2b3");
    assert_eq!(
        game.position().after(found.chosen, game.rules()).winner(game.rules()),
        Some(Side::Children)
    );
    assert_eq!(found.value, Value(0.99));
}

#[test]
fn a_forced_loss_is_seen_through_a_blind_network() {
    // With six children the next capture ends the game, so the child on b5 must go.
    let found = search(&game_at("T1.../...../....T/...../1.13. c"), 400, |_| valued(0.0));
    assert!(found.chosen.to_string().starts_with("b5"), "{found:?}");
    // Two are under threat, and only one can go.
    let found = search(&game_at("T1.../1..../....T/...../1..3. c"), 400, |_| valued(0.0));
    assert!((found.value.0 + 0.99 * 0.99).abs() < 1e-4, "{found:?}");
}

#[test]
fn a_sharp_backup_does_not_hold_a_tried_blunder_against_its_side() {
    // All is level, except that a child on a2 or b2 is a blunder, and the policy does not know.
    let network = |at: &Position| valued(if at.children() & 0b11 << 5 != 0 { -0.9 } else { 0.0 });
    let value = |backup_sharpness| {
        let settings = SearchSettings { backup_sharpness, ..SearchSettings::for_play(64) };
        search_with(&game_at("...../.T.T./...../...../33333 t"), &settings, None, network).value.0
    };
    assert!(value(0.0) < -0.1 && value(100.0) > -0.02, "{} {}", value(0.0), value(100.0));
}

#[test]
fn winning_children_avoid_a_position_that_the_game_has_seen() {
    let mut game = game_at(OPENING);
    ["a1a2", "b4b5", "a2a1", "b5b4"].iter().for_each(|text| game.try_play(text).unwrap());
    let mut prediction = valued(0.8);
    prediction.0[2] = 3.0;
    let chosen = |sees_repetition| {
        let settings = SearchSettings { sees_repetition, ..SearchSettings::for_play(8) };
        search_with(&game, &settings, None, move |_| prediction).chosen.to_string()
    };
    assert_eq!(chosen(false), "a1a2");
    assert_ne!(chosen(true), "a1a2");
}

#[test]
fn each_simulation_is_counted_once_and_no_position_is_evaluated_twice() {
    let game = game_at(OPENING);
    let (sender, asked) = channel();
    let network = move |at: &Position| {
        sender.send(*at).unwrap();
        valued(0.0)
    };
    let mut search = Search::new(Box::new(Scripted(network, Vec::new())));
    for _ in 0..3 {
        let mut roots =
            [Root { game: &game, moves: game.position().moves(game.rules()), noise: None }];
        search.run(&mut roots, &SearchSettings::for_play(10), &Stop::default()).unwrap();
    }
    assert_eq!((search.simulations, search.evaluations, search.trees.len()), (30, 10, 1));
    let asked: Vec<Position> = asked.try_iter().collect();
    assert_eq!((asked.len(), asked.iter().collect::<HashSet<_>>().len()), (11, 11));
}

#[test]
fn what_the_cache_holds_or_has_dropped_never_changes_a_finding() {
    let network = |at: &Position| {
        Prediction(std::array::from_fn(|output| (at.key() % (1009 + output as u64)) as f32 / 400.0))
    };
    let settings = SearchSettings::for_play(100);
    let mut search = Search::new(Box::new(Scripted(network, Vec::new())));
    for played in random_games(Rules::THREE_TIGERS, 40) {
        let mut game = Game::new(*played.rules());
        for &next in played.moves() {
            let moves = game.position().moves(game.rules());
            let mut roots = [Root { game: &game, moves, noise: None }];
            let found = search.run(&mut roots, &settings, &Stop::default()).unwrap().remove(0);
            let afresh = search_with(&game, &settings, None, network);
            assert_eq!(
                (found.chosen, found.value, found.policy),
                (afresh.chosen, afresh.value, afresh.policy)
            );
            game.play_unchecked(next);
        }
    }
    assert!(search.evaluations > 2 * cache::CAPACITY as u64, "{}", search.evaluations);
}
