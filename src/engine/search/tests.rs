use std::collections::HashSet;
use std::sync::mpsc::channel;

use super::backup::Context;
use super::mcts::Mcts;
use super::*;
use crate::engine::game::tests::{game_at, position, random_games};
use crate::engine::game::{ACTIONS, Position, Rules, Side};
use crate::engine::net::{Evaluator, Prediction};

const OPENING: &str = "...../.T.T./...../...../33333 c";
/// b2b3 traps the tigers.
const WIN_IN_ONE: &str = "TT11./11.../1..../.1.../..... c";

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

/// Values and logits that vary from position to position without any sense.
fn arbitrary(at: &Position) -> Prediction {
    let logits: [f32; ACTIONS] =
        std::array::from_fn(|action| (at.key() % (1009 + action as u64)) as f32 / 400.0);
    Prediction::new(&logits, (at.key() % 101) as f32 / 60.0 - 0.8)
}

/// A player's settings, with lookahead and without.
fn both_ways(simulations: u32) -> [SearchSettings; 2] {
    [true, false].map(|lookahead| SearchSettings { simulations, lookahead, ..Default::default() })
}

fn scripted(
    settings: &SearchSettings,
    network: impl FnMut(&Position) -> Prediction + Send + 'static,
) -> BatchSearch {
    BatchSearch::new(Box::new(Scripted(network, Vec::new())), settings.clone())
}

fn run(search: &mut BatchSearch, turn: Turn<'_>) -> Choice {
    let (turns, budget) = ([turn], search.settings.simulations.into());
    search.begin(&turns);
    search.run(&turns, |done| done < budget);
    let result = search.result(0);
    result.choice(result.best().0)
}

fn search(
    game: &Game,
    settings: &SearchSettings,
    network: impl FnMut(&Position) -> Prediction + Send + 'static,
) -> Choice {
    run(&mut scripted(settings, network), Turn::new(game, 0))
}

fn after(text: &str, moves: &[&str]) -> Game {
    let mut game = game_at(text);
    moves.iter().for_each(|text| game.try_play(text).unwrap());
    game
}

fn visits(choice: &Choice) -> u32 {
    choice.candidates.iter().map(|each| each.visits).sum()
}

/// The children's result with best play within so many plies: 1, 0 or −1.
fn minimax(at: Position, plies: u32, rules: &Rules) -> i32 {
    let moves = at.moves(rules);
    let results = moves.iter().map(|&legal| minimax(at.after(legal, rules), plies - 1, rules));
    match (at.winner(rules), at.to_move()) {
        (Some(winner), _) => [-1, 1][winner as usize],
        _ if plies == 0 => 0,
        (_, Side::Tigers) => results.min().unwrap(),
        (_, Side::Children) => results.max().unwrap(),
    }
}

#[test]
fn with_enough_simulations_it_proves_what_minimax_finds_whatever_the_network_says() {
    let (rules, mut results) = (Rules::TWO_TIGERS.with(&["max_plies=3"]).unwrap(), HashSet::new());
    for played in random_games(Rules::TWO_TIGERS, 12) {
        for &at in played.positions().iter().rev().skip(1).take(4) {
            let expected = minimax(at, 3, &rules);
            let proof = [Proof::Win(Side::Tigers), Proof::Draw, Proof::Win(Side::Children)];
            for settings in both_ways(50_000) {
                let found = search(&Game::starting_at(rules, at), &settings, arbitrary);
                assert_eq!(found.proof, Some(proof[(expected + 1) as usize]), "{at}");
                assert_eq!(minimax(at.after(found.chosen, &rules), 2, &rules), expected, "{at}");
            }
            results.insert(expected);
        }
    }
    assert!(results.len() > 1);
}

#[test]
fn tigers_who_move_twice_in_a_row_keep_their_own_view() {
    // Only two tigers on rank 5 are good for the tigers, which takes both placements.
    let network =
        |at: &Position| valued(if (at.tigers().0 >> 20).count_ones() == 2 { -0.9 } else { 0.2 });
    let found = search(&Game::new(Rules::TWO_TIGERS), &both_ways(200)[0], network);
    assert!(found.chosen.to_string().ends_with('5') && found.value < Some(-0.5), "{found:?}");
}

#[test]
fn an_overestimate_that_only_goes_round_in_circles_sinks_towards_a_draw() {
    // The network thinks that the children win for as long as no child but the first has left home.
    let network = |at: &Position| valued(if at.children().0 >> 6 == 0 { 0.8 } else { -0.5 });
    let rules = Rules::TWO_TIGERS.with(&["max_plies=100000", "resign_below=1"]).unwrap();
    let game = Game::starting_at(rules, position("TT.../...../...../...../1.... c"));
    let [brief, long] = [10, 50_000].map(|sims| search(&game, &both_ways(sims)[0], network).value);
    assert!(brief > Some(0.7) && long < Some(0.1), "{brief:?} {long:?}");
}

#[test]
fn a_broken_network_still_gives_a_legal_move_and_finite_targets() {
    let game = game_at(OPENING);
    let all = |number: f32| Prediction::new(&[number; ACTIONS], number);
    let mut on_illegal_moves = all(f32::NEG_INFINITY);
    on_illegal_moves.logits[124] = 1e30;
    for broken in [on_illegal_moves, all(f32::NAN), all(f32::INFINITY)] {
        for settings in both_ways(50) {
            let mut search = scripted(&settings, move |_| broken);
            let found = run(&mut search, Turn::new(&game, 0));
            assert!(game.legal_moves().contains(&found.chosen));
            assert!(found.value.is_some_and(f32::is_finite));
            assert!((search.result(0).policy(0.001).iter().sum::<f32>() - 1.0).abs() < 1e-4);
        }
    }
}

#[test]
fn a_win_in_one_is_played_and_takes_the_whole_policy_whatever_the_network_thinks() {
    let (game, mut blind) = (game_at(WIN_IN_ONE), valued(0.95));
    let winning = game.legal_moves().iter().position(|legal| legal.to_string() == "b2b3").unwrap();
    blind.logits[game.legal_moves()[winning].action()] = -50.0;
    for settings in [1, 800].into_iter().flat_map(both_ways) {
        let mut search = scripted(&settings, move |_| blind);
        let found = run(&mut search, Turn::new(&game, 0));
        assert_eq!(found.chosen.to_string(), "b2b3");
        assert_eq!(found.value, Some(ValueScale::USUAL.discount));
        assert!(search.result(0).policy(10.0)[winning] > 0.9999);
    }
}

#[test]
fn a_forced_loss_is_seen_through_a_blind_network() {
    for settings in both_ways(400) {
        // With six children the next capture ends the game, so the child on b5 must go.
        let found = search(&game_at("T1.../...../....T/...../1.13. c"), &settings, |_| valued(0.0));
        assert!(found.chosen.to_string().starts_with("b5"), "{found:?}");
        // A proven loss takes no more simulations.
        let others = found.candidates.iter().filter(|it| !it.legal.to_string().starts_with("b5"));
        assert_eq!(others.map(|each| each.visits).max(), Some(1));
        // Two are under threat, and only one can go.
        let found = search(&game_at("T1.../1..../....T/...../1..3. c"), &settings, |_| valued(0.0));
        assert_eq!(found.proof, Some(Proof::Win(Side::Tigers)));
        assert!((found.value.unwrap() + ValueScale::USUAL.discount.powi(2)).abs() < 1e-4);
    }
}

#[test]
fn a_blunder_that_was_tried_is_not_held_against_its_side() {
    // No side is ahead, except that a child on a2 or b2 is a blunder, and the policy does not know.
    let network = |at: &Position| valued(if at.children().0 & 0b11 << 5 != 0 { -0.9 } else { 0.0 });
    for settings in both_ways(1000) {
        let found = search(&game_at("...../.T.T./...../...../33333 t"), &settings, network);
        assert!(found.value > Some(-0.05), "{found:?}");
    }
}

#[test]
fn winning_children_avoid_a_position_that_the_game_has_had_unless_only_that_keeps_the_win() {
    let game = after(OPENING, &["a1a2", "b4b5", "a2a1", "b5b4"]);
    let chosen = |otherwise: f32, repetition_penalty| {
        let network = move |at: &Position| {
            valued(if at.children().0 & 1 << 5 != 0 { 0.8 } else { otherwise })
        };
        let settings = SearchSettings { repetition_penalty, ..both_ways(8)[0].clone() };
        search(&game, &settings, network).chosen.to_string()
    };
    assert_eq!([chosen(0.75, 0.0), chosen(0.1, 0.25)], ["a1a2"; 2]);
    assert_ne!(chosen(0.75, 0.25), "a1a2");
}

#[test]
fn tigers_with_contempt_avoid_a_move_that_allows_a_repetition() {
    // After b5b4, a1a2 would bring the first position about for the third time.
    let moves = ["b4b5", "a2a1", "b5b4", "a1a2", "b4b5", "a2a1"];
    let game = after("...../.T.T./...../1..../23333 t", &moves);
    let chosen = |contempt| {
        let network = |at: &Position| valued(if at.tigers().0 & 1 << 16 != 0 { 0.0 } else { 0.01 });
        let settings = SearchSettings { contempt, ..both_ways(64)[0].clone() };
        search(&game, &settings, network).chosen.to_string()
    };
    assert_eq!(chosen(0.0), "b5b4");
    assert_ne!(chosen(0.05), "b5b4");
}

#[test]
fn each_simulation_is_counted_once_and_transpositions_share_one_evaluation() {
    let (sender, asked) = channel();
    let network = move |at: &Position| {
        sender.send(*at).unwrap();
        arbitrary(at)
    };
    let found = search(&game_at(OPENING), &both_ways(3000)[1], network);
    assert_eq!((found.effort, visits(&found)), (3000, 3000));
    let asked: Vec<Position> = asked.try_iter().collect();
    assert!(asked.len() > 500 && asked.len() == HashSet::<_>::from_iter(&asked).len());
}

#[test]
fn games_that_are_searched_side_by_side_get_what_each_gets_alone() {
    let games = Vec::from_iter(random_games(Rules::THREE_TIGERS, 5).map(|game| game.up_to(9)));
    let turns = Vec::from_iter(games.iter().zip(0..).map(|(game, slot)| Turn::new(game, slot)));
    for settings in both_ways(100) {
        let mut together = scripted(&settings, arbitrary);
        together.begin(&turns);
        together.run(&turns, |done| done < 100);
        for (slot, game) in games.iter().enumerate() {
            let result = together.result(slot);
            assert_eq!(result.choice(result.best().0), search(game, &settings, arbitrary));
        }
    }
}

#[test]
fn a_move_that_is_not_allowed_is_not_played_even_if_it_wins() {
    let game = game_at(WIN_IN_ONE);
    let allowed = game.legal_moves().into_iter().filter(|legal| legal.to_string() != "b2b3");
    let turn = Turn { allowed: Some(allowed.collect()), ..Turn::new(&game, 0) };
    let found = run(&mut scripted(&both_ways(100)[0], arbitrary), turn);
    assert_eq!(found.candidates.len(), game.legal_moves().len() - 1);
    assert!(found.chosen.to_string() != "b2b3" && visits(&found) == 100);
}

#[test]
fn a_kept_graph_has_its_visits_and_sees_the_repetitions_that_have_arisen_since() {
    let mut search = scripted(&both_ways(2000)[0], |_| valued(0.8));
    let round = ["a1a2", "b4b5", "a2a1", "b5b4"];
    let moves = [round, round].concat();
    run(&mut search, Turn::new(&after(OPENING, &moves[..3]), 0));
    search.settings.simulations = 0;
    let found = run(&mut search, Turn::new(&after(OPENING, &moves[..7]), 0));
    assert_eq!((found.chosen.to_string(), visits(&found)), ("b5b4".into(), 2000));
    assert_eq!(found.candidates[0].proof, Some(Proof::Draw));
}

#[test]
fn a_graph_is_not_kept_for_another_game_or_under_other_rules() {
    let start = position("...../.T.T./.1.../...../33233 c");
    let mut search = scripted(&both_ways(100)[0], arbitrary);
    for (rules, start) in [
        ("two-tigers", position(OPENING)),
        ("two-tigers", start),
        ("two-tigers,must_capture=true,retreat=never", start),
    ] {
        let game = Game::starting_at(rules.parse().unwrap(), start);
        assert_eq!(visits(&run(&mut search, Turn::new(&game, 0))), 100);
    }
}

#[test]
fn a_graph_that_is_full_is_pruned_and_the_search_goes_on() {
    let game = game_at("...../....1/1..1./..T1./.1T11 t");
    let network = Inference::fastest().network(&Model::shipped(game.rules()).unwrap().weights);
    let (mut search, settings) = (Mcts::default(), &both_ways(MAX_SIMULATIONS)[0]);
    let (context, mut evaluator) = (Context { game: &game, settings }, network.evaluator());
    search.begin(&game, None, settings);
    let sizes = Vec::from_iter((1..=100).map(|step| {
        search.advance(&mut *evaluator, context, |done| done < 10_000 * step);
        search.graph.nodes.len()
    }));
    assert!(!sizes.is_sorted() && sizes.iter().all(|&size| size <= MAX_NODES + 10), "{sizes:?}");
    assert_eq!(SearchResult { search: &search, settings }.best().0.to_string(), "c2e2");
}

#[test]
fn a_graph_that_fills_up_early_in_a_move_keeps_what_the_last_move_found() {
    let mut game = game_at(OPENING);
    let network = Inference::fastest().network(&Model::shipped(game.rules()).unwrap().weights);
    let (mut search, settings) = (Mcts::default(), &both_ways(MAX_SIMULATIONS)[0]);
    let mut evaluator = network.evaluator();
    search.begin(&game, None, settings);
    while search.graph.nodes.len() < MAX_NODES {
        let one_more = search.simulations + 1;
        search.advance(&mut *evaluator, Context { game: &game, settings }, |done| done < one_more);
    }
    game.play(SearchResult { search: &search, settings }.best().0).unwrap();
    search.begin(&game, None, settings);
    search.advance(&mut *evaluator, Context { game: &game, settings }, |done| done < 1);
    let kept = search.graph.nodes.len();
    assert!((MAX_NODES / 8..=MAX_NODES / 2 + 10).contains(&kept), "{kept}");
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
