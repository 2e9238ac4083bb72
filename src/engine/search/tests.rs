use std::collections::HashSet;
use std::sync::mpsc::channel;

use super::formulas::*;
use super::halving::{Halving, Visit};
use super::*;
use crate::Stop;
use crate::engine::game::Value;
use crate::engine::game::tests::{game_at, position, random_games};
use crate::engine::game::{ACTIONS, Position, Rules, Side};
use crate::engine::net::{Evaluator, Meaning, Prediction};
use crate::engine::random::Random;
use crate::engine::random::{Purpose, stream};

const OPENING: &str = "...../.T.T./...../...../33333 c";

/// A network made of a function.
struct Scripted<F>(F, Vec<Prediction>);

impl<F: FnMut(&Position) -> Prediction + Send> Evaluator for Scripted<F> {
    fn evaluate(&mut self, positions: &[Position], _: &Rules) -> &[Prediction] {
        self.1 = positions.iter().map(&mut self.0).collect();
        &self.1
    }
}

/// An even policy, and this value.
fn valued(value: f32) -> Prediction {
    Prediction::new(&[0.0; ACTIONS], value)
}

fn scripted(network: impl FnMut(&Position) -> Prediction + Send + 'static) -> BatchSearch {
    BatchSearch::new(Box::new(Scripted(network, Vec::new())))
}

fn run(
    search: &mut BatchSearch,
    turn: SearchRequest<'_>,
    settings: &SearchSettings,
) -> SearchResult {
    search.run(&mut [turn], settings, &Stop::default());
    search.result(0)
}

/// Values and logits that vary from position to position without any sense.
fn arbitrary(at: &Position) -> Prediction {
    let logits: [f32; ACTIONS] =
        std::array::from_fn(|action| (at.key() % (1009 + action as u64)) as f32 / 400.0);
    Prediction::new(&logits, (at.key() % 101) as f32 / 60.0 - 0.8)
}

fn search_with(
    game: &Game,
    settings: &SearchSettings,
    noise: Option<&mut Random>,
    network: impl FnMut(&Position) -> Prediction + Send + 'static,
) -> SearchResult {
    let noise = noise.map(|random| (random, 1.0));
    run(&mut scripted(network), SearchRequest { noise, ..SearchRequest::plain(game) }, settings)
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
}

#[test]
fn halving_gives_each_phase_an_equal_part() {
    let (mut halving, mut visits) = (Halving::new(200, 16), [0; 16]);
    let mut kept = Vec::new();
    for _ in 0..194 {
        match halving.next() {
            Visit::Next(place) => visits[place] += 1,
            Visit::KeepBest(count) => {
                kept.push(count);
                visits[0] += 1;
            }
        }
    }
    assert_eq!(kept, [8, 4, 2]);
    assert_eq!(
        [visits[15], visits[7], visits[3], visits[1]],
        [3, 3 + 6, 3 + 6 + 12, 3 + 6 + 12 + 25]
    );
}

#[test]
fn tigers_who_move_twice_in_a_row_keep_their_own_view() {
    // Only two tigers on rank 5 are good for the tigers, which takes both placements.
    let network =
        |at: &Position| valued(if (at.tigers().0 >> 20).count_ones() == 2 { -0.9 } else { 0.2 });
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
    let all = |number: f32| Prediction::new(&[number; ACTIONS], number);
    let mut on_illegal_moves = all(f32::NEG_INFINITY);
    on_illegal_moves.0[124] = 1e30;
    for broken in [on_illegal_moves, all(f32::NAN), all(f32::INFINITY)] {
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
        capture_cost: 0.0,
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
    assert_eq!(found.value, Value(Meaning::USUAL.discount));
}

#[test]
fn a_forced_loss_is_seen_through_a_blind_network() {
    // With six children the next capture ends the game, so the child on b5 must go.
    let found = search(&game_at("T1.../...../....T/...../1.13. c"), 400, |_| valued(0.0));
    assert!(found.chosen.to_string().starts_with("b5"), "{found:?}");
    // Two are under threat, and only one can go.
    let found = search(&game_at("T1.../1..../....T/...../1..3. c"), 400, |_| valued(0.0));
    assert!((found.value.0 + Meaning::USUAL.discount.powi(2)).abs() < 1e-4, "{found:?}");
}

#[test]
fn a_sharp_backup_does_not_hold_a_tried_blunder_against_its_side() {
    // All is level, except that a child on a2 or b2 is a blunder, and the policy does not know.
    let network = |at: &Position| valued(if at.children().0 & 0b11 << 5 != 0 { -0.9 } else { 0.0 });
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
fn children_would_rather_repeat_once_than_throw_a_win_away() {
    let mut game = game_at(OPENING);
    ["a1a2", "b4b5", "a2a1", "b5b4"].iter().for_each(|text| game.try_play(text).unwrap());
    // Only a child on a2 keeps the win.
    let network = |at: &Position| valued(if at.children().0 & 1 << 5 != 0 { 0.8 } else { 0.1 });
    let chosen = |repeated_share| {
        let settings =
            SearchSettings { repeated_share, considered: 5, ..SearchSettings::for_play(5) };
        search_with(&game, &settings, None, network).chosen.to_string()
    };
    assert_eq!(chosen(0.4), "a1a2");
    assert_ne!(chosen(0.0), "a1a2");
}

#[test]
fn tigers_with_contempt_see_a_repetition_that_the_policy_hides() {
    // After b5b4, a1a2 would bring the first position about for the third time.
    let mut game = game_at("...../.T.T./...../1..../23333 t");
    let round = ["b4b5", "a2a1", "b5b4", "a1a2"];
    round.iter().chain(&round[..2]).for_each(|text| game.try_play(text).unwrap());
    let mut prediction = valued(0.0);
    (prediction.0[2], prediction.0[4 * 21 + 3]) = (-30.0, 2.0);
    let chosen = |contempt| {
        let settings = SearchSettings { contempt, ..SearchSettings::for_play(64) };
        search_with(&game, &settings, None, move |_| prediction).chosen.to_string()
    };
    assert_eq!(chosen(0.0), "b5b4");
    assert_ne!(chosen(0.05), "b5b4");
}

#[test]
fn the_steepest_preference_for_good_values_overflows_nothing() {
    let settings = SearchSettings { value_scale: 10.0, ..SearchSettings::for_play(400) };
    for played in random_games(Rules::TWO_TIGERS, 4) {
        for &at in played.positions().iter().rev().skip(1).step_by(4) {
            let found =
                search_with(&Game::starting_at(*played.rules(), at), &settings, None, arbitrary);
            assert!((found.policy.iter().sum::<f32>() - 1.0).abs() < 1e-4, "{at}");
        }
    }
}

#[test]
fn each_simulation_is_counted_once_and_no_position_is_evaluated_twice() {
    let game = game_at(OPENING);
    let (sender, asked) = channel();
    let network = move |at: &Position| {
        sender.send(*at).unwrap();
        valued(0.0)
    };
    let mut search = scripted(network);
    for _ in 0..3 {
        let settings = SearchSettings { keeps_tree: false, ..SearchSettings::for_play(10) };
        run(&mut search, SearchRequest::plain(&game), &settings);
    }
    assert_eq!((search.simulations, search.evaluations), (30, 10));
    let asked: Vec<Position> = asked.try_iter().collect();
    assert_eq!((asked.len(), asked.iter().collect::<HashSet<_>>().len()), (11, 11));
}

#[test]
fn what_the_cache_holds_or_has_dropped_never_changes_a_result() {
    for keeps_tree in [false, true] {
        let settings = SearchSettings { keeps_tree, ..SearchSettings::for_play(100) };
        let mut search = scripted(arbitrary);
        for played in random_games(Rules::THREE_TIGERS, 40) {
            let (mut game, mut fresh) = (Game::new(*played.rules()), scripted(arbitrary));
            for &next in played.moves() {
                let [found, afresh] = [&mut search, &mut fresh]
                    .map(|each| run(each, SearchRequest::plain(&game), &settings));
                assert_eq!(
                    (found.chosen, found.value, found.policy),
                    (afresh.chosen, afresh.value, afresh.policy)
                );
                game.play_unchecked(next);
            }
        }
        assert!(search.evaluations > 2 * cache::CAPACITY as u64, "{}", search.evaluations);
    }
}

#[test]
fn a_win_in_one_is_played_with_any_search_whatever_the_policy_thinks() {
    let rules = Rules::preset("two-tigers-home").unwrap();
    let game = Game::starting_at(rules, position("TT11./11.../1..../.1.../...1. c"));
    let mut blind = valued(0.9);
    blind.0[4 * 6 + 2] = -50.0;
    for simulations in [1, 2, 64] {
        assert_eq!(search(&game, simulations, move |_| blind).chosen.to_string(), "b2b3");
    }
}

#[test]
fn a_proven_loss_takes_no_more_simulations_and_gives_way_to_an_untried_move() {
    // Only the child on b5 can save the game, and the policy would rather move any other.
    let game = game_at("T1.../...../....T/...../1.13. c");
    let mut search = scripted(|_| {
        let mut prediction = valued(0.0);
        prediction.0[4 * 21..4 * 22].fill(-30.0);
        prediction.0[4 * 20] = 9.0;
        prediction
    });
    let settings = SearchSettings { considered: 2, ..SearchSettings::for_play(100) };
    assert!(
        run(&mut search, SearchRequest::plain(&game), &settings)
            .chosen
            .to_string()
            .starts_with("b5")
    );
    let others = search
        .choice(0)
        .candidates
        .into_iter()
        .filter(|each| !each.legal.to_string().starts_with("b5"));
    // One visit opens the move, and the next finds the capture.
    assert_eq!(others.map(|each| each.visits).max(), Some(2));
}

#[test]
fn an_estimate_that_every_move_refutes_does_not_blunt_a_sharp_backup() {
    // The network rates the children's turn far too high. Of its two moves, only c1c2 holds.
    let network = |at: &Position| {
        let mut prediction = match at.children().0 >> 5 {
            0 => valued(0.95),
            away if away & 0b100 != 0 => valued(0.0),
            _ => valued(-0.6),
        };
        [2, 4 * 2 + 2].iter().for_each(|&action| prediction.0[action] = 30.0);
        prediction
    };
    let settings =
        SearchSettings { backup_sharpness: 100.0, considered: 2, ..SearchSettings::for_play(14) };
    let game = game_at("...../.T.T./...../...../33333 t");
    let value = search_with(&game, &settings, None, network).value.0;
    assert!((-0.05..0.3).contains(&value), "{value}");
}

#[test]
fn only_a_search_that_is_to_see_the_move_limit_sees_it() {
    let game =
        Game::starting_at(Rules::TWO_TIGERS.with(&["max_plies=3"]).unwrap(), position(OPENING));
    let value = |sees_move_limit| {
        let turn = SearchRequest { sees_move_limit, ..SearchRequest::plain(&game) };
        run(&mut scripted(|_| valued(0.8)), turn, &SearchSettings::for_play(2000)).value.0
    };
    assert!(value(true).abs() < 0.05 && value(false) > 0.7);
}

#[test]
fn a_kept_tree_has_its_visits_and_sees_the_repetitions_that_have_arisen_since() {
    // The tiger goes to and fro. The children play a1a2, then b1b2, and then back.
    let mut search = scripted(|at| {
        let childs_move =
            [2, 4 + 2, 4 * 6 + 3][(at.children().0 >> 5).count_ones().min(2) as usize];
        let mut prediction = valued(0.8);
        [childs_move, 4 * 16 + 2, 4 * 21 + 3].iter().for_each(|&action| prediction.0[action] = 9.0);
        prediction
    });
    let mut game = game_at("...../.T.T./...../...../33333 t");
    let settings =
        SearchSettings { repeated_share: 0.0, contempt: 0.0, ..SearchSettings::for_play(400) };
    run(&mut search, SearchRequest::plain(&game), &settings);
    ["b4b5", "a1a2", "b5b4", "b1b2", "b4b5"].iter().for_each(|text| game.try_play(text).unwrap());
    search.begin(&mut [SearchRequest::plain(&game)], &settings);
    let again =
        search.choice(0).candidates.into_iter().find(|each| each.legal.to_string() == "b2b1");
    assert!(again.is_some_and(|each| each.visits > 0 && each.value == Some(0.0)), "{again:?}");

    search.begin(&mut [SearchRequest::plain(&game_at(OPENING))], &settings);
    assert!(search.choice(0).candidates.iter().all(|each| each.visits == 0));
}

#[test]
fn a_search_that_is_stopped_answers_with_what_it_has() {
    let game = game_at("...../....1/1..1./..T1./.1T11 t");
    let mut search = Search::new(&Model::shipped(game.rules()).unwrap());
    search.begin(&game, 1_000_000);
    assert!(game.legal_moves().contains(&search.choice().unwrap().chosen));
    (0..3000).for_each(|_| _ = search.step());
    assert_eq!(search.choice().unwrap().chosen.to_string(), "c2e2");
}

#[test]
fn the_improved_policy_is_all_on_a_proven_win_however_unlikely() {
    let game = game_at("TT11./11.../1..../.1.../..... c");
    let moves = game.position().moves(game.rules());
    let winning = moves.iter().position(|legal| legal.to_string() == "b2b3").unwrap();
    let mut logits = [0.0; ACTIONS];
    logits[moves[winning].action()] = -30.0;
    let found = search(&game, 8, move |_| Prediction::new(&logits, 0.9));
    assert_eq!((found.chosen, found.policy[winning]), (moves[winning], 1.0));
}

#[test]
fn a_tree_is_not_kept_under_other_rules() {
    let (mut search, start) = (scripted(arbitrary), position("...../.T.T./.1.../...../33233 c"));
    for rules in ["two-tigers", "two-tigers,must_capture=true,retreat=never"] {
        let game = Game::starting_at(rules.parse().unwrap(), start);
        run(&mut search, SearchRequest::plain(&game), &SearchSettings::for_play(100));
        assert_eq!(search.choice(0).candidates.iter().map(|each| each.visits).sum::<u32>(), 100);
    }
}
